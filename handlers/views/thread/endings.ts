import { isUnknownAlert } from "../../../agent/facts/event.ts";
import { approachOf, governingAssessment } from "../../../policy/conjunction/approach.ts";
import { isCalm } from "../../../policy/conjunction/assessment.ts";
import type { Incident } from "../../../policy/incident/incident.ts";
import type { StoredEvent } from "../../ports/logs.ts";
import { buttonRow, buttonWith } from "../card/buttons.ts";
import { otherPhrase, passedUnmitigated, riskPhrase, topicOf } from "../phrases.ts";
import { actionOutcome, summaryOf, summaryParts } from "../record/summary.ts";
import { capitalise, type Message, messageOf, people, type TextPart, toMarkup } from "../text.ts";
import type { Transition } from "./reply.ts";

// How a thread says that a matter is settled.

function isCalmApproach(incident: Incident): boolean {
  const warning = governingAssessment(incident);
  return !!warning && isCalm(warning);
}

/** Somebody has decided, the danger has gone, or it is over. */
const settles = ({ event, before, after }: Transition): boolean =>
  ["Authorised", "Rejected", "Resolved", "Closed"].includes(event.type) ||
  (isCalmApproach(after) && !isCalmApproach(before));

/** Mentions whoever was woken in the reply that settles the matter, and empties `woken` so that they hear it once. */
export function tellWoken(turn: Transition, woken: Set<string>): TextPart[] {
  if (!settles(turn)) return [];
  const { event, after } = turn;
  const aware = [
    ...(event.page ?? []),
    ...(event.type === "Authorised" ? (after.sequence?.approvedBy ?? []) : []),
    "by" in event && event.by,
  ];
  // Somebody must check the vehicle, even if the pages ended with a rejection.
  const mustCheck = passedUnmitigated(after) && !governingAssessment(after)?.risk.assumed;
  const responsible = mustCheck ? [after.owner ?? [], after.declined?.by ?? []].flat() : [];
  const unaware = [...new Set([...woken, ...responsible])].filter((id) => !aware.includes(id));
  woken.clear();
  if (unaware.length === 0) return [];
  return [
    "\nFor ",
    ...people(unaware),
    mustCheck ? " to check." : `, who ${unaware.length > 1 ? "were" : "was"} paged.`,
  ];
}

/** How it ended, in a line. */
function describeEnding(incident: Incident): string {
  const approach = approachOf(incident);
  const warning = governingAssessment(incident);
  if (!approach || !warning) return `${capitalise(topicOf(incident))}. ${actionOutcome(incident.sequence)}`;
  const { flown, planning, predatesBurn } = approach;
  const other = otherPhrase(warning);
  const last = `${warning.level}, ${riskPhrase(warning.risk, warning)}`;
  if (flown && !predatesBurn) return `Manoeuvred to avoid ${other}: measured ${last}.`;
  if (flown)
    return `Manoeuvred to avoid ${other}${flown.predicted ? `: predicted ${riskPhrase(flown.predicted, warning)}` : ""}.`;
  if (planning?.cover) return `The burn of ${planning.cover.incidentId} cleared ${other}.`;
  if (passedUnmitigated(incident)) return `${other} passed with no burn.`;
  return `No burn was flown for ${other}: ${predatesBurn ? "the risk was left unknown" : `last ${last}`}.`;
}

/** The reply that ends an incident. A notification shows only its first words, so those give the vehicle and the outcome. */
export function summaryMessage(turns: Transition<StoredEvent>[], parts: TextPart[]): Message {
  const body = [...parts, ...summaryParts(summaryOf(turns))];
  const incident = turns.at(-1)?.after;
  if (!incident) return messageOf(body);
  const about = { incidentId: incident.id };
  const buttons = buttonRow(
    buttonWith("export", "Export", about),
    isUnknownAlert(incident) && buttonWith("draft_runbook", "Draft a runbook", about),
  );
  return {
    ...messageOf(body, ...buttons),
    text: toMarkup([`${incident.vehicle}: ${describeEnding(incident)} `, ...body]),
  };
}
