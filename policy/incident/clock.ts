import { type Instant, MINUTE } from "../../physics/time.ts";
import { abortBy } from "../procedure/sequence.ts";
import { due, type Timer } from "./context.ts";
import { liveSequence } from "./incident.ts";

/** Processes differ by a few seconds, and that is no step. */
const TOLERANCE = MINUTE;

/** Whether something that has happened lies in the future, as it does once the clock has gone back. */
export const isInFuture = (at: Instant | undefined, now: Instant): boolean =>
  at !== undefined && at > now + TOLERANCE;

/** The clock has gone back, so what time alone had settled is open again, such as the abort window. */
export const correctClock: Timer = ({ incident, now }) => {
  const sequence = liveSequence(incident);
  const pastTimes = [
    incident.escalation?.at,
    ...(sequence?.commands.map(({ since }) => since) ?? []),
    sequence?.pastAbort ? abortBy(sequence) : undefined,
  ];
  return pastTimes.some((at) => isInFuture(at, now)) ? due(now, { type: "ClockCorrected" }) : undefined;
};
