import { type Instant, SECOND, type Span } from "../../physics/time.ts";
import type { Plan } from "../authority/proposal.ts";
import { due, type IncidentContext, type Timer } from "../incident/context.ts";
import type { NewEvent } from "../incident/events.ts";
import { awaitsPlanning, liveSequence, openOffer } from "../incident/incident.ts";
import { makeOffer } from "../incident/offers.ts";
import type { CommandTiming } from "../procedure/events.ts";
import {
  activeCommands,
  type Command,
  isUnsent,
  mayBeOnBoard,
  type Sequence,
  stepsOf,
} from "../procedure/sequence.ts";
import { commandSteps, startOf } from "../procedure/steps.ts";
import { peopleInvolved, stoppableSequence, stopSequence } from "../procedure/stopping.ts";
import { bookedPasses, describeLateContact, havePassesChanged } from "./bookings.ts";
import { fitToPasses, lastContact, sendingWindows } from "./contacts.ts";

// When a contact is missed, cancelled or added, an offer's deadline moves, and an approval lasts while another contact
// can carry the same commands.

/** A ground system that turns a command down in this many passes will not take it in the next. */
const MAX_ATTEMPTS = 3;

/** By when a step must be on board. One that is timed only when it is reached can wait for whichever pass is next. */
function arrivalLimit({ steps, deadline, uplinkS }: Plan, { name, executeAt }: Command): Instant | undefined {
  const step = commandSteps(steps).find((one) => one.name === name);
  if (step?.notAfter === undefined) return undefined;
  return executeAt ?? (step === startOf(steps) ? deadline : step.notAfter + uplinkS * SECOND);
}

/**
 * Puts a step that never left back to wait for the next pass, if there is one in time. People are paged once no
 * pass is left in reserve, or if it happens again.
 */
export function deferToNextPass(
  context: IncidentContext,
  sequence: Sequence,
  command: Command,
  reason: string | undefined,
): NewEvent | undefined {
  const { plan } = sequence.proposal;
  const { id: commandId, attempt = 1, intendedAt = context.now } = command;
  const limit = arrivalLimit(plan, command) === undefined ? undefined : command.notAfter;
  const [next, reserve] = sendingWindows(plan).filter(
    ({ from, to }) => intendedAt < from && context.now <= to && from <= (limit ?? Infinity),
  );
  if (!next || attempt >= MAX_ATTEMPTS) return undefined;
  const page = reserve && attempt === 1 ? undefined : peopleInvolved(context, sequence);
  const timing = { commandId, sendAt: next.from, notAfter: limit ?? next.to };
  return { type: "CommandDeferred", ...timing, reason, isLastPass: !reserve, page };
}

/** A step's times in other passes. With no pass for it, it waits for one to be booked for as long as it could go. */
function retime(plan: Plan, command: Command, now: Instant): CommandTiming & { isStranded: boolean } {
  const limit = arrivalLimit(plan, command);
  const { id: commandId, sendAt, notAfter = now, attempt, roomAfter } = command;
  const roomAt = commandSteps(plan.steps).find(({ name }) => name === roomAfter)?.executeAt ?? 0;
  // The pass in which it was missed is not tried again.
  const usable = sendingWindows(plan).filter(
    ({ from, to }) =>
      Math.max(now, roomAt) <= to &&
      from + plan.uplinkS * SECOND <= (limit ?? Infinity) &&
      (!attempt || command.since < from),
  );
  const [first] = usable;
  if (!first) {
    const lastAt = limit === undefined ? notAfter : limit - plan.uplinkS * SECOND;
    return { commandId, sendAt, notAfter: lastAt, isStranded: true };
  }
  if (limit === undefined) return { commandId, sendAt: first.from, notAfter: first.to, isStranded: false };
  // One with no time tag runs on arrival, so it is never sent sooner than was approved.
  const soonest = command.executeAt === undefined ? sendAt : Math.min(sendAt, (usable.at(-2) ?? first).from);
  const lastAt = lastContact(plan, limit);
  return { commandId, sendAt: soonest, notAfter: Math.max(lastAt, soonest), isStranded: lastAt < soonest };
}

/** When a waiting undo must leave to be of use, if no pass can carry it by then. */
function findStrandedUndo(sequence: Sequence, plan: Plan, now: Instant): Instant | undefined {
  const limits = activeCommands(sequence)
    .filter((undo) => undo.undoes && isUnsent(undo))
    .flatMap(({ undoes }) => sequence.commands.find(({ id }) => id === undoes)?.executeAt ?? []);
  const limit = Math.min(...limits.filter((at) => now < at));
  return limit < Infinity && lastContact(plan, limit) < now ? limit - plan.uplinkS * SECOND : undefined;
}

function changePasses(context: IncidentContext, sequence: Sequence, passes: Span[]): NewEvent[] {
  const { now } = context;
  const plan = { ...sequence.proposal.plan, passes };
  const steps = stepsOf(sequence);
  const retimed = steps
    .filter((step) => !sequence.stopped && isUnsent(step) && step.notAfter !== undefined)
    .map((step) => retime(plan, step, now));
  const stranded = retimed.find(({ isStranded }) => isStranded);
  const timings = retimed.map(({ isStranded: _, ...timing }) => timing);
  const page = peopleInvolved(context, sequence);
  // With nothing on board, a new plan for the passes that are left is better than waiting for a booking.
  if (stranded && !steps.some(mayBeOnBoard) && stoppableSequence(context)) {
    const reason = "no booked contact can carry its commands any more";
    return [{ ...stopSequence(context, sequence, { cause: "lapsed", reason }), page }];
  }
  const bookBy = stranded?.notAfter ?? findStrandedUndo(sequence, plan, now);
  const isNews = bookBy !== undefined && bookBy !== sequence.booked?.bookBy;
  return [{ type: "PassesChanged", passes, timings, bookBy, page: isNews ? page : undefined }];
}

/** Keeps an authorised sequence within the contacts that are booked now. */
export const followContacts: Timer = (context) => {
  const { vehicle, incident, now } = context;
  const sequence = liveSequence(incident);
  const passes = sequence && vehicle && bookedPasses(vehicle, now);
  if (!passes) return undefined;
  const { plan } = sequence.proposal;
  const isCurrent = plan.passes
    ? sequence.booked && !havePassesChanged(plan.passes, passes, now)
    : passes.some(({ from, to }) => from <= now && plan.slot.to <= to);
  return isCurrent ? undefined : due(now, ...changePasses(context, sequence, passes));
};

/** Moves an offer's deadline with the contacts that are booked, or takes its plan away if none can carry it. */
export const refitOffer: Timer = (context) => {
  const { incident, vehicle, now } = context;
  const proposal = openOffer(incident)?.proposal;
  const passes = proposal?.plan && vehicle && bookedPasses(vehicle, now);
  if (!passes || !proposal.plan || now >= proposal.plan.decideBy || awaitsPlanning(incident))
    return undefined;
  if (proposal.plan.passes && !havePassesChanged(proposal.plan.passes, passes, now)) return undefined;
  const plan = fitToPasses(proposal.plan, passes, now);
  if (plan === proposal.plan) return undefined;
  const bookBy = proposal.plan.deadline - proposal.plan.uplinkS * SECOND;
  const obstacle = plan ? undefined : describeLateContact(bookBy, now);
  return due(now, makeOffer(context, { ...proposal, plan, obstacle }));
};
