import type { Button } from "@slack/types";
import { z } from "zod";
import { formatUtc } from "../../../policy/figures.ts";
import type { RuleEvent } from "../../../policy/flight-rules/events.ts";
import { CLEARS_AFTER_MIN } from "../../../policy/flight-rules/excursions.ts";
import { titleOf } from "../../../policy/flight-rules/findings.ts";
import { describeRule } from "../../../policy/flight-rules/rule.ts";
import {
  inForce,
  listWaiting,
  type RuleEntry,
  type RuleSet,
  type RuleState,
} from "../../../policy/flight-rules/rule-set.ts";
import { type ButtonStyle, buttonRow, buttonWith } from "../card/buttons.ts";
import {
  firstFew,
  footnote,
  type Message,
  markup,
  messageOf,
  paragraph,
  plain,
  richText,
  type TextPart,
  toMarkup,
} from "../text.ts";

export type RuleButtonId = "rule_write" | "rule_approve" | "rule_reject" | "rule_publish" | "rule_retire";

/** What a rule's button or form is about. A new draft may begin from a rule, an incident or a kept suggestion. */
const ruleTarget = z.object({
  vehicle: z.string(),
  ruleId: z.string().optional(),
  incidentId: z.string().optional(),
  suggestionId: z.string().optional(),
  model: z.string().optional(),
});

export type RuleTarget = z.infer<typeof ruleTarget>;

export const readRuleTarget = (value: string | undefined): RuleTarget =>
  ruleTarget.parse(JSON.parse(value ?? "null"));

export const ruleButton = (id: RuleButtonId, label: string, about: RuleTarget, look?: ButtonStyle): Button =>
  buttonWith(id, label, about, look);

const MOST_LISTED = 20;

const HEADLINE: Partial<Record<RuleState, string>> = {
  ready_for_human_review: "needs a review",
  approved: "approved, not yet in force",
  published: "in force",
};

function buttonsFor({ id, state }: RuleEntry, vehicle: string): Button[] {
  const about = { vehicle, ruleId: id };
  const revise = ruleButton("rule_write", "Revise…", about);
  const reject = ruleButton("rule_reject", "Reject…", about);
  const publishing =
    "It will watch live telemetry, and replace any rule of this name. A published version cannot be changed.";
  switch (state) {
    case "ready_for_human_review":
      return [ruleButton("rule_approve", "Approve", about, { style: "primary" }), reject, revise];
    case "approved": {
      const confirm = { title: "Publish this rule?", text: publishing, yes: "Publish" };
      return [ruleButton("rule_publish", "Publish", about, { style: "primary", confirm }), reject, revise];
    }
    case "published": {
      const confirm = { title: "Retire this rule?", text: "It will stop watching for good.", yes: "Retire" };
      return [revise, ruleButton("rule_retire", "Retire", about, { style: "danger", confirm })];
    }
    default:
      return [revise];
  }
}

function standing(
  { state, firing, blind, rejected, simulated }: RuleEntry,
  noTelemetry: boolean,
): string | undefined {
  if (rejected) return rejected.reason === simulated?.reason ? undefined : `Rejected: ${rejected.reason}`;
  if (state === "retired") return undefined;
  if (noTelemetry)
    return "⚠ The manual link brings no telemetry, so this rule cannot watch anything. Set telemetry.kind in the vehicle's file.";
  if (state !== "published") return undefined;
  if (blind) return `⚠ It cannot see: ${blind}.`;
  return firing && `🟠 It fired at ${formatUtc(firing.at)}, and that excursion is not over.`;
}

function signatures({ origin, approvedBy, published, rejected }: RuleEntry): TextPart[] {
  const signed = (did: string, user: string | undefined): TextPart[] =>
    user ? [` ${did} by `, { user }, "."] : [];
  return [
    "Written by ",
    { user: origin.by },
    origin.model ? `, from a draft by the model ${origin.model}.` : ".",
    ...signed("Approved", approvedBy),
    ...signed("Published", published?.by),
    ...signed("Rejected", rejected?.by),
  ];
}

/** A rule's card as it should look now. */
export function ruleCard(
  entry: RuleEntry,
  { vehicle, noTelemetry }: { vehicle: string; noTelemetry: boolean },
): Message {
  const { id, state, checked, simulated, published, trial, origin } = entry;
  const headline = `${vehicle}: flight rule ${HEADLINE[state] ?? state}`;
  const name = checked ? checked.rule.name + (published ? `, version ${published.version}` : "") : id;
  const words = checked ? describeRule(checked) : "It did not pass the schema check.";
  const lines = [
    checked && `Why: ${checked.rule.rationale}`,
    simulated &&
      (simulated.allowedMin === undefined
        ? `❌ It failed on ${trial.anomaly}. ${simulated.reason}`
        : `✅ It passed on ${trial.anomaly}, and stays quiet on healthy telemetry. ${simulated.reason}`),
    simulated?.method,
    standing(entry, noTelemetry),
  ];
  return {
    text: toMarkup([`${headline}. ${name}: ${words}`]),
    blocks: [
      { type: "header", text: plain(`📘 ${headline}`, 150) },
      richText([{ bold: name }, `\n${words}`]),
      ...lines.flatMap((line) => (line ? [paragraph(line)] : [])),
      ...buttonRow(...buttonsFor(entry, vehicle)),
      { type: "context", elements: [markup(toMarkup(signatures(entry)))] },
      footnote(origin.fromIncident ? `${id} · from ${origin.fromIncident}` : id),
    ],
  };
}

/** What a rule's thread says of an event. An edit notifies nobody, so each person's step is a reply. */
export function ruleReply(event: RuleEvent): Message | undefined {
  const step = (did: string, user: string, rest: string) =>
    messageOf([{ bold: did }, " by ", { user }, rest]);
  switch (event.type) {
    case "RuleApproved":
      return step("Approved", event.by, ". It does nothing until it is published.");
    case "RuleRejected":
      return event.by ? step("Rejected", event.by, `: ${event.reason}`) : undefined;
    case "RulePublished":
      return step("Published", event.by, ` as version ${event.ruleVersion}.`);
    case "RuleRetired":
      return step("Retired", event.by, event.replacedBy ? `: ${event.replacedBy} replaces it.` : ".");
    case "RuleFired":
      return messageOf([`Fired at ${formatUtc(event.sample.at)}. The decision has a card of its own.`]);
    case "RuleCleared":
      return messageOf([`Ready to fire again: its condition has been false for ${CLEARS_AFTER_MIN} min.`]);
    default:
      return undefined;
  }
}

/** The answer to `/gonogo rule`. */
export function ruleSetMessage(ruleSet: RuleSet): Message {
  const { vehicle } = ruleSet;
  const lines = [
    ...inForce(ruleSet).map((entry) => `${titleOf(entry)}: ${describeRule(entry.checked)}`),
    ...listWaiting(ruleSet).map(
      ({ id, checked, state }) => `${id}, “${checked?.rule.name}”: ${HEADLINE[state]}.`,
    ),
  ];
  return messageOf(
    [
      { bold: `${vehicle} has ${lines.length > 0 ? "these" : "no"} flight rules.` },
      ...firstFew(lines, MOST_LISTED).map((line) => `\n${line}`),
    ],
    ...buttonRow(ruleButton("rule_write", "Write a rule…", { vehicle })),
  );
}
