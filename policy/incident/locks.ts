import { changeStatus } from "../procedure/events.ts";
import { isUnsent, stepsOf } from "../procedure/sequence.ts";
import { peopleInvolved } from "../procedure/stopping.ts";
import { onCallNow } from "../rota/cover.ts";
import { due, type Timer } from "./context.ts";
import { liveSequence, openOffer } from "./incident.ts";

// While commanding is locked, nothing is authorised and nothing but an undo is sent.

/** What happened after a backup is lost, so a step that it shows as unsent may have gone since. */
export const markRestored: Timer = (context) => {
  const since = context.locks?.find(({ cause }) => cause === "restored")?.since;
  if (since === undefined || since === context.incident.restoredAt) return undefined;
  const sequence = liveSequence(context.incident);
  const doubtful = (sequence && !sequence.stopped ? stepsOf(sequence) : []).filter(
    (step) => isUnsent(step) || step.status === "intended",
  );
  const reason = "the store was restored from a backup";
  return due(
    context.now,
    { type: "Restored", since },
    ...doubtful.map((step) => changeStatus(step, "unknown", { reason })),
  );
};

/** An incident takes note of a lock that is in its way. Timers run before every input, so the note is never stale. */
export const applyLocks: Timer = (context) => {
  const { incident, fleet, now, locks = [] } = context;
  const sequence = liveSequence(incident);
  const reason = locks.map((lock) => lock.reason).join("; ") || undefined;
  const inTheWay = sequence || openOffer(incident)?.proposal.plan || incident.locked;
  if (!inTheWay || reason === incident.locked) return undefined;
  // A decision that is not yet due can wait: its own pages come in time, and its card will say why.
  const waiting = incident.escalation ? onCallNow(fleet, now) : undefined;
  return due(now, {
    type: "LockChanged",
    reason,
    page: sequence ? peopleInvolved(context, sequence) : waiting,
  });
};
