import type { IncidentContext, InputResult } from "../incident/context.ts";
import type { NewEvent } from "../incident/events.ts";
import { liveSequence } from "../incident/incident.ts";
import type { InputOf } from "../incident/inputs.ts";
import { deferToNextPass } from "../schedule/contact-changes.ts";
import { recordFlown } from "./burns.ts";
import { repeatUndo } from "./by-hand.ts";
import { mustWithdraw } from "./commands.ts";
import { changeStatus } from "./events.ts";
import { awaitsTimeTag, type Command, isInFlight, type Sequence } from "./sequence.ts";
import { burnOf } from "./steps.ts";
import { peopleInvolved, stoppableSequence, stopSequence } from "./stopping.ts";

// What follows from a ground system's word about a command.

function recordDone(
  context: IncidentContext,
  sequence: Sequence,
  command: Command,
  deliveredMps: number | undefined,
): NewEvent[] {
  const reason = "on the ground system's word";
  const burn = burnOf(command);
  if (!burn) return awaitsTimeTag(command, context.now) ? [] : [changeStatus(command, "done", { reason })];
  // Before its time, a burn can only have been loaded.
  if (context.now < burn.startAt) return [];
  const page = sequence.stopped && peopleInvolved(context, sequence);
  return recordFlown(command, burn, { deltaVMps: deliveredMps }, { reason, page });
}

/** A burn that is reported as failed may be on board all the same, so telemetry is still watched for it. */
function recordFailure(
  context: IncidentContext,
  sequence: Sequence,
  command: Command,
  reason: string,
): NewEvent[] {
  const page = peopleInvolved(context, sequence);
  if (command.undoes) return [changeStatus(command, "offered", { reason, page })];
  if (!burnOf(command)) return [changeStatus(command, "failed", { reason })];
  if (command.faulted) return [];
  const fault: NewEvent = { type: "CommandFaulted", commandId: command.id, reason };
  return stoppableSequence(context)
    ? [
        fault,
        stopSequence(context, sequence, {
          cause: "failed",
          reason: "the ground system reports that the burn failed",
        }),
      ]
    : [{ ...fault, page }];
}

export function applyDelivery(context: IncidentContext, input: InputOf<"applyDelivery">): InputResult {
  const { commandId, status, reason } = input;
  const sequence = liveSequence(context.incident);
  const command = sequence?.commands.find(({ id }) => id === commandId);
  if (!sequence || !command || !isInFlight(command) || command.status === status) return [];
  const page = peopleInvolved(context, sequence);
  const sent =
    command.status === "sent" ? [] : [changeStatus(command, "sent"), ...repeatUndo(context, command)];

  if (status === "done") return [...sent, ...recordDone(context, sequence, command, input.deliveredMps)];
  if (status === "failed")
    return [...sent, ...recordFailure(context, sequence, command, reason ?? "no reason given")];
  // Nothing takes back that a command has left.
  if (status === "sent" || command.status === "sent") return sent;
  switch (status) {
    case "held":
      return !reason || reason === command.held ? [] : [{ type: "CommandHeld", commandId, reason, page }];
    case "unknown":
      return [changeStatus(command, status, { reason, page })];
    case "not_sent": {
      // An undo is never given up. If the link cannot send it, a person must.
      if (command.undoes) return [changeStatus(command, "offered", { reason, page })];
      const isWanted = !input.isVetoed && !mustWithdraw(context.incident, command, context.now);
      const deferral = isWanted ? deferToNextPass(context, sequence, command, reason) : undefined;
      return [deferral ?? changeStatus(command, status, { reason })];
    }
  }
}
