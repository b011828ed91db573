import type { Instant } from "../../physics/time.ts";
import type { EventOf } from "../incident/events.ts";
import type { Command, Sequence } from "./sequence.ts";

export type SequenceEvent = EventOf<
  | "Upheld"
  | "CommandMoved"
  | "CommandHeld"
  | "CommandFaulted"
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
  switch (event.type) {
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

/** Any step may have gone, from the first moment at which it could. Telemetry counts from then. */
function restored(sequence: Sequence): Sequence {
  const commands = sequence.commands.map((one) => ({
    ...one,
    intendedAt: one.intendedAt ?? Math.max(sequence.authorisedAt, one.sendAt),
  }));
  return { ...sequence, commands, restored: true };
}

/** An undo is due at once, so it does not wait for the wrong time at which it was owed. */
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
