import { chargedMps } from "../../../physics/avoidance/burn.ts";
import { type Instant, iso } from "../../../physics/time.ts";
import { faultOf } from "../../../policy/anomaly/fault.ts";
import type { Proposal } from "../../../policy/authority/proposal.ts";
import { burnsOf } from "../../../policy/authority/proposal.ts";
import { approachOf, governingAssessment } from "../../../policy/conjunction/approach.ts";
import { formatSpeed, formatUtc } from "../../../policy/figures.ts";
import { type Incident, liveSequence } from "../../../policy/incident/incident.ts";
import { plannedBurnOf } from "../../../policy/planned-burn/planned-burn.ts";
import { mayBeOnBoard, type Sequence, stepsOf } from "../../../policy/procedure/sequence.ts";
import type { StoredEvent } from "../../ports/logs.ts";
import { stepName } from "../card/step.ts";
import {
  actionPhrase,
  flownPhrase,
  manoeuvreNoun,
  manoeuvrePhrase,
  otherPhrase,
  pcPhrase,
  riskPhrase,
  tierPhrase,
  topicOf,
} from "../phrases.ts";
import { capitalise, defuseText, people, type TextPart } from "../text.ts";
import { PROVIDER_SCREENING_REPLIES } from "../thread/provider-screening-replies.ts";
import { by, byOrOverHttp, type Transition } from "../thread/reply.ts";

/** One heading of an incident's summary. */
interface Section {
  label: string;
  lines: TextPart[][];
}

/** A thread that went round many times keeps its first decision and its last few. */
const MOST_DECISIONS = 8;

export const flownMps = (events: StoredEvent[]): number =>
  events.reduce((sum, event) => sum + (event.type === "BurnFlown" ? chargedMps([event.burn]) : 0), 0);

export const modelCostUsd = (events: StoredEvent[]): number =>
  events.reduce((sum, event) => sum + ("costUsd" in event ? event.costUsd : 0), 0);

/** With its year, since a record is read long afterwards. */
export const dated = (at: Instant): string => `${iso(at).slice(0, 19).replace("T", " ")} UTC`;

function describeWhatHappened(incident: Incident): string {
  const approach = approachOf(incident);
  const fault = faultOf(incident);
  const warning = governingAssessment(incident);
  const request = plannedBurnOf(incident)?.request;
  if (request)
    return `${defuseText(request.name, 200)}: ${manoeuvrePhrase(request.burns)}. It came ${request.source}, ${dated(incident.openedAt)}.`;
  if (!approach || !warning) {
    const records = fault?.finding?.records.join(", ");
    const what =
      fault?.finding?.title ?? defuseText(fault?.alerts[0]?.summary ?? fault?.runbook?.title ?? "", 300);
    const runbook =
      fault?.runbook && what !== fault.runbook.title ? ` (runbook “${fault.runbook.title}”)` : "";
    return `${capitalise(what)}${runbook}${records ? `, traced to ${records}` : ""}. Opened ${dated(incident.openedAt)}.`;
  }
  const worst = approach.warnings.reduce((a, b) => (b.risk.pc > a.risk.pc ? b : a));
  const count = approach.warnings.length;
  const messages = count > 1 ? `The worst of ${count} messages gave` : "Its one message gave";
  return `${otherPhrase(warning)}, closest approach ${dated(warning.tca)}. ${messages} ${riskPhrase(worst.risk, worst)}.`;
}

/** What was known when the action was authorised, and what it was meant to achieve. */
function describeGrounds(incident: Incident, { option }: Proposal): string {
  const warning = governingAssessment(incident);
  const request = plannedBurnOf(incident)?.request;
  if (request) return `Why: the team planned it, as ${defuseText(request.id, 80)}.`;
  if (!warning)
    return `Why: ${[topicOf(incident), ...(faultOf(incident)?.finding?.lines ?? [])].join("\n• ")}`;
  const aim = option
    ? `, and the ${manoeuvreNoun(option.burns)} would give ${riskPhrase(option.outcome, warning)}`
    : "";
  return `Why: ${warning.messageId} gave ${riskPhrase(warning.risk, warning)}${aim}.`;
}

function describeAuthorisation(incident: Incident): TextPart[] | undefined {
  const { offer, sequence } = incident;
  if (!offer || !sequence) return undefined;
  const { proposal, approvedBy } = sequence;
  const burns = burnsOf(proposal);
  const action = burns
    ? `${burns.length === 1 && !burns[0].isDrag ? "a burn of " : ""}${manoeuvrePhrase(burns)}`
    : actionPhrase(proposal);
  const reasons = `\n${describeGrounds(incident, proposal)}\n${tierPhrase(offer.verdict)}`;
  return approvedBy.length > 0
    ? [...people(approvedBy), ` authorised ${action}.${reasons}`]
    : [`Gonogo authorised ${action}, on standing authority.${reasons}`];
}

function describeDecision({ event, before, after }: Transition<StoredEvent>): TextPart[] | undefined {
  const what = before.offer ? actionPhrase(before.offer.proposal) : "any action";
  switch (event.type) {
    case "Authorised":
      return describeAuthorisation(after);
    case "Judged": {
      const newlyRefused = event.verdict.tier === "refused" && before.offer?.verdict.tier !== "refused";
      return newlyRefused ? [tierPhrase(event.verdict)] : undefined;
    }
    case "Rejected":
    case "Resolved":
      return [
        event.type === "Resolved" ? "Resolved" : `${capitalise(what)} was rejected`,
        ...byOrOverHttp(event.by),
        `: ${event.reason}`,
      ];
    case "Stopped":
      return event.cause === "aborted"
        ? ["Aborted", ...byOrOverHttp(event.by), `: ${event.reason}`]
        : [`Stopped: ${event.reason}`];
    case "Closed":
      return event.by ? ["Resolved", ...by(event.by), `: ${event.note}`] : undefined;
    case "ProviderScreeningCleared":
      return PROVIDER_SCREENING_REPLIES[event.type]({ event, before, after }).parts;
    case "ProviderScreeningWaived":
      return PROVIDER_SCREENING_REPLIES[event.type]({ event, before, after }).parts;
    case "Expired":
      return [`Nobody approved ${what} in time.`];
    default:
      return undefined;
  }
}

function decisions(turns: Transition<StoredEvent>[]): TextPart[][] {
  const all = turns.flatMap((turn): TextPart[][] => {
    const line = describeDecision(turn);
    return line ? [[`${formatUtc(turn.event.at)}: `, ...line]] : [];
  });
  const askedAt = turns.at(-1)?.after.askedAt;
  if (all.length === 0)
    return [
      [
        askedAt
          ? `None, though an action was put up for approval at ${formatUtc(askedAt)}.`
          : "None was asked for.",
      ],
    ];
  if (all.length <= MOST_DECISIONS) return all;
  return [
    ...all.slice(0, 1),
    [`…${all.length - MOST_DECISIONS} more, above…`],
    ...all.slice(1 - MOST_DECISIONS),
  ];
}

export function actionOutcome(sequence: Sequence | undefined): string {
  const sent = sequence ? stepsOf(sequence).filter(mayBeOnBoard) : [];
  if (!sequence || sent.length === 0) return "Nothing was sent.";
  if (!sequence.stopped)
    return `Done: ${sent.map((step) => (step.status === "failed" ? `${stepName(step)} did not work` : step.evidence.says)).join(", ")}.`;
  const fates = sent.map((step) => `${stepName(step)} ${step.undo ? "was undone" : "has no undo"}`);
  return `The action was stopped: ${fates.join(", ")}.`;
}

function describeOutcome(incident: Incident): string {
  const { sequence } = incident;
  const approach = approachOf(incident);
  const warning = governingAssessment(incident);
  if (liveSequence(incident))
    return sequence?.stopped ? "The action was stopped, but is still armed." : "The action is under way.";
  const { request, flown: [first, ...rest] = [] } = plannedBurnOf(incident) ?? {};
  if (first && !sequence?.stopped) return `Flown: ${flownPhrase([first, ...rest], request?.burns ?? [])}.`;
  if (!approach || !warning) return actionOutcome(sequence);
  const { flown, planning } = approach;
  const planned = sequence?.proposal.option?.outcome;
  if (!flown && planning?.cover)
    return `The burn of ${planning.cover.incidentId} cleared it: predicted ${riskPhrase(planning.cover.outcome)}.`;
  if (!flown && approach.predatesBurn)
    return "No burn was flown for it. Its messages predate another burn, so the risk was left unknown.";
  if (!flown)
    return `No burn was flown. The risk was last assessed as ${warning.level}, ${pcPhrase(warning.risk.pc, warning)}.`;
  return [
    `Flown: ${manoeuvrePhrase(flown.burns)}.`,
    planned && `Planned: ${riskPhrase(planned, warning)}.`,
    flown.predicted &&
      `Predicted from the ${manoeuvreNoun(flown.burns)} as flown: ${riskPhrase(flown.predicted, warning)}.`,
    approach.predatesBurn
      ? "No later tracking came to measure it."
      : `Measured: ${riskPhrase(warning.risk, warning)}.`,
  ]
    .filter(Boolean)
    .join("\n");
}

/** What a manager needs of an incident, computed from its events up to the last of these turns. */
export function summaryOf(turns: Transition<StoredEvent>[]): Section[] {
  const last = turns.at(-1);
  if (!last) return [];
  const events = turns.map(({ event }) => event);
  const judged = events.findLast((event) => event.type === "Judged");
  const asBuilt = turns.flatMap(({ after }) => after.offer?.proposal.plan?.asBuilt ?? []).at(-1);
  const [deltaVMps, costUsd] = [flownMps(events), modelCostUsd(events)];
  const cost = `${deltaVMps > 0 ? `${formatSpeed(deltaVMps)} of delta-v` : "No delta-v"}${costUsd > 0 ? `, and $${costUsd.toFixed(4)} of model use` : ""}.`;
  const versions = judged
    ? `Rules version ${judged.verdict.rulesVersion}, fleet ${judged.ruleInputs.fleetVersion}. `
    : "";
  return [
    {
      label: "What happened",
      lines: [[describeWhatHappened(last.after)], ...(asBuilt ? [[`${asBuilt}.`]] : [])],
    },
    { label: "Decisions", lines: decisions(turns) },
    {
      label: "Outcome",
      lines: [[last.after.closedAt === undefined ? "So far: " : "", describeOutcome(last.after)]],
    },
    { label: "Cost", lines: [[cost]] },
    {
      label: "Record",
      lines: [[`${versions}Head of the log at event ${last.event.version}: ${last.event.hash}`]],
    },
  ];
}

export const summaryParts = (sections: Section[]): TextPart[] =>
  sections.flatMap(({ label, lines }) => [
    "\n\n",
    { bold: label },
    ...lines.flatMap((line) => ["\n", ...line]),
  ]);
