import { type Instant, SECOND } from "../../physics/time.ts";
import type { EventOf } from "../incident/events.ts";
import { nextContact } from "../schedule/contacts.ts";
import { abortBy, activeCommands, type Command, isUnsent, type Sequence, type Visit } from "./sequence.ts";

export type SequenceEvent = EventOf<
  | "Upheld"
  | "StepReached"
  | "CheckUnreadable"
  | "StepAnswered"
  | "CommandMoved"
  | "CommandHeld"
  | "CommandFaulted"
  | "CommandDeferred"
  | "PassesChanged"
  | "CommandLoaded"
  | "CommandOverdue"
  | "BurnMismatched"
  | "AbortWindowClosed"
  | "Restored"
  | "ClockCorrected"
  | "Stopped"
  | "Ended"
>;

/** What an event changes in an authorised sequence. */
export function evolveSequence(sequence: Sequence, event: SequenceEvent): Partial<Sequence> {
  const changed = (id: string, change: (command: Command) => Partial<Command>) => ({
    commands: sequence.commands.map((one) => (one.id === id ? { ...one, ...change(one) } : one)),
  });
  const { visits = [] } = sequence;
  const stepNamed = (name: string) => sequence.proposal.plan.steps.find((step) => step.name === name);
  const visited = (name: string, change: (visit: Visit) => Partial<Visit>) => ({
    visits: visits.map((one) => (one.step === name ? { ...one, ...change(one) } : one)),
  });
  switch (event.type) {
    case "StepReached": {
      const { step, at, until } = event;
      const command = sequence.commands.find(({ name, undoes }) => name === step && !undoes);
      if (command)
        return followNextCommand(
          { ...sequence, ...changed(command.id, () => ({ sendAt: at, notAfter: until })) },
          at,
        );
      const asked = stepNamed(step)?.kind === "question";
      return { visits: [...visits, { step, since: at, until, asked, answeredBy: [] }] };
    }
    case "CheckUnreadable":
      return visited(event.step, () => ({ asked: true }));
    case "StepAnswered":
      return visited(event.step, (visit) => {
        const step = stepNamed(event.step);
        const answeredBy = event.by ? [...visit.answeredBy, event.by] : visit.answeredBy;
        const isShort = step?.kind === "question" && answeredBy.length < step.approvers;
        return { answeredBy, outcome: isShort ? undefined : event.holds };
      });
    case "Upheld":
      return { proposal: { ...sequence.proposal, option: event.option } };
    // What is handed back unsent, or held on the ground, can be stopped again.
    case "CommandMoved":
      return {
        ...changed(event.commandId, (before) => moved(before, event)),
        ...(event.status === "offered" && { pastAbort: false }),
      };
    case "CommandHeld":
      return { ...changed(event.commandId, () => ({ held: event.reason, chased: true })), pastAbort: false };
    case "CommandFaulted":
      return changed(event.commandId, () => ({ faulted: true, chased: true }));
    case "CommandDeferred": {
      const { commands } = changed(event.commandId, (before) => deferred(before, event));
      return followNextCommand({ ...sequence, commands, pastAbort: false }, event.at);
    }
    case "PassesChanged":
      return followNextCommand(withPasses(sequence, event), event.at);
    case "CommandLoaded":
      return changed(event.commandId, () => ({ loaded: true, chased: false }));
    case "CommandOverdue":
      return changed(event.commandId, () => ({ chased: true }));
    case "BurnMismatched":
      return changed(event.commandId, () => ({ mismatch: event.reported, chased: true }));
    case "AbortWindowClosed":
      return { pastAbort: true };
    case "Restored":
      return restored(sequence);
    case "ClockCorrected":
      return { commands: sequence.commands.map((one) => rewound(one, event.at)), pastAbort: false };
    case "Stopped": {
      const { cause, reason, by, undos } = event;
      return { stopped: { cause, reason, by }, commands: [...sequence.commands, ...undos] };
    }
    case "Ended":
      return { ended: true };
  }
}

/**
 * Moves the slot of an action that goes as soon as it can. Its next command may be reached late or miss its pass, and
 * must be clear of whatever is in its way by then.
 */
function followNextCommand(sequence: Sequence, now: Instant): Sequence {
  const { plan, remedy } = sequence.proposal;
  const next = activeCommands(sequence).find(isUnsent);
  if (!next || !remedy?.asap || sequence.stopped) return sequence;
  const from = nextContact(plan, Math.max(now, next.sendAt)) + plan.uplinkS * SECOND;
  const slot = { from, to: Math.max(plan.slot.to, from + (next.takesS + 1) * SECOND) };
  return { ...sequence, proposal: { ...sequence.proposal, plan: { ...plan, slot } } };
}

/** Any step may have gone, from the first moment at which it could. Telemetry counts from then. */
function restored(sequence: Sequence): Sequence {
  const commands = sequence.commands.map((one) => ({
    ...one,
    intendedAt: one.intendedAt ?? Math.max(sequence.authorisedAt, one.sendAt),
  }));
  return { ...sequence, commands, restored: true };
}

/** An undo is due at once, so it does not wait for the wrong time at which it was queued. */
const rewound = (command: Command, now: Instant): Command => ({
  ...command,
  since: Math.min(command.since, now),
  intendedAt: command.intendedAt && Math.min(command.intendedAt, now),
  sentAt: command.sentAt && Math.min(command.sentAt, now),
  sendAt: command.undoes ? Math.min(command.sendAt, now) : command.sendAt,
});

function moved(command: Command, { status, at, by }: EventOf<"CommandMoved">): Partial<Command> {
  return {
    status,
    since: at,
    chased: false,
    held: undefined,
    ...(status === "offered" && { claimedBy: undefined, intendedAt: undefined }),
    ...(status === "intended" && { claimedBy: by, intendedAt: at }),
    // Word of a sending can come long after it. Only the sender's own, given at once, dates it.
    ...(status === "sent" && {
      sentAt: (command.status === "intended" && by) || command.held ? at : command.intendedAt,
    }),
  };
}

const deferred = (
  { attempt = 1 }: Command,
  { sendAt, notAfter, at }: EventOf<"CommandDeferred">,
): Partial<Command> => ({
  status: "waiting",
  since: at,
  attempt: attempt + 1,
  sendAt,
  notAfter,
  chased: false,
  held: undefined,
  intendedAt: undefined,
});

/** Another contact may carry a stop that none could before, so the time to abort is worked out again. */
function withPasses(sequence: Sequence, { passes, timings, bookBy, at }: EventOf<"PassesChanged">): Sequence {
  const commands = sequence.commands.map((command) => {
    const { sendAt, notAfter } = timings.find(({ commandId }) => commandId === command.id) ?? command;
    return { ...command, passes, sendAt, notAfter };
  });
  const proposal = { ...sequence.proposal, plan: { ...sequence.proposal.plan, passes } };
  const changed = { ...sequence, proposal, commands, booked: { bookBy } };
  return { ...changed, pastAbort: sequence.pastAbort && (abortBy(changed) ?? 0) <= at };
}
