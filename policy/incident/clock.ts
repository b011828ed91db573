import { type Instant, MINUTE } from "../../physics/time.ts";
import { isCalm } from "../conjunction/assessment.ts";
import { abortBy } from "../procedure/sequence.ts";
import { onCallNow } from "../rota/cover.ts";
import { due, type Timer } from "./context.ts";
import { governingAssessment, type Incident, liveSequence } from "./incident.ts";

/** Processes differ by a few seconds, and that is no step. */
const TOLERANCE = MINUTE;

/** The times of things that an incident takes to have happened. */
function listPastTimes(incident: Incident): (Instant | undefined)[] {
  const { approach, closedAt, escalation } = incident;
  // A fault that is still there is found again, and gets a new incident.
  if (closedAt !== undefined)
    return approach ? [Math.min(closedAt, governingAssessment(incident)?.tca ?? closedAt)] : [];
  const sequence = liveSequence(incident);
  return [
    approach?.planning?.at,
    escalation?.at,
    ...(sequence?.commands.map(({ since }) => since) ?? []),
    sequence?.pastAbort ? abortBy(sequence) : undefined,
  ];
}

/** The clock has gone back, so what time alone had settled is open again: a closed approach, its options, the abort window. */
export const correctClock: Timer = ({ incident, fleet, now }) => {
  if (!listPastTimes(incident).some((at) => at !== undefined && at > now + TOLERANCE)) return undefined;
  const warning = governingAssessment(incident);
  const dangerReturns = incident.closedAt !== undefined && incident.announced && warning && !isCalm(warning);
  return due(now, { type: "ClockCorrected", page: dangerReturns ? onCallNow(fleet, now) : undefined });
};
