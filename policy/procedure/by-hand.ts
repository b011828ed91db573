import { formatUtcSeconds } from "../figures.ts";
import {
  due,
  earliest,
  type IncidentContext,
  type InputResult,
  refuse,
  type Timer,
} from "../incident/context.ts";
import type { NewEvent } from "../incident/events.ts";
import { awaitsPlanning, liveSequence } from "../incident/incident.ts";
import type { InputOf } from "../incident/inputs.ts";
import { REPLANNING, refuseWhileLocked } from "../incident/offers.ts";
import { recordFlown } from "./burns.ts";
import { releasableCommands } from "./commands.ts";
import { changeStatus } from "./events.ts";
import {
  activeCommands,
  awaitsTimeTag,
  type Command,
  mayBeOnBoard,
  mayFollow,
  type Sequence,
  undoOf,
} from "./sequence.ts";
import { burnOf } from "./steps.ts";
import { peopleInvolved } from "./stopping.ts";

// Steps that a person sends or vouches for: all of them on the manual link, and on any other when it fails.

const GONE = refuse("stale", "That step is over or was stopped. Do not send it. Check the card.");

function activeCommand({ incident }: IncidentContext, commandId: string): Command | undefined {
  const sequence = liveSequence(incident);
  return sequence && activeCommands(sequence).find(({ id }) => id === commandId);
}

/** Whether a person's word may complete this command. */
export const acceptsConfirmation = ({ status, chased, claimedBy }: Command, { manual }: Sequence): boolean =>
  status === "unknown" || (status === "sent" && (manual || !!claimedBy || !!chased));

export const offerStepToPerson: Timer = (context) => {
  const sequence = liveSequence(context.incident);
  // A restart can take the ground link away from a sequence that began with one.
  // After a restore, an undo could delete a newer burn that the backup knows nothing of, so a person sends it.
  if (!sequence || !(sequence.manual || context.manualLink || sequence.restored)) return undefined;
  const page = peopleInvolved(context, sequence);
  return earliest(
    releasableCommands(context.incident, context.now).map(({ command, at }) =>
      due(at, changeStatus(command, "offered", { page })),
    ),
  );
};

/** Unconfirmed means unknown. */
export const markUnconfirmed: Timer = (context) => {
  const sequence = liveSequence(context.incident);
  const claimed =
    sequence && activeCommands(sequence).find((one) => one.status === "intended" && one.claimedBy);
  if (claimed?.notAfter === undefined || !sequence) return undefined;
  const reason = "nobody confirmed it before its last time to send";
  return due(
    claimed.notAfter + 1,
    changeStatus(claimed, "unknown", { reason, page: peopleInvolved(context, sequence) }),
  );
};

/** One approver takes a step. Taking it again only shows it to them again. */
export function claimStep(context: IncidentContext, { by, commandId }: InputOf<"claim">): InputResult {
  const command = activeCommand(context, commandId);
  if (!command || (context.incident.sequence?.stopped && !command.undoes)) return GONE;
  if (!command.undoes && awaitsPlanning(context.incident)) return REPLANNING;
  if (!command.undoes && context.incident.locked) return refuseWhileLocked(context.incident.locked);
  if (command.status === "offered") return [changeStatus(command, "intended", { by })];
  if (command.status === "intended" && command.claimedBy === by) return [];
  return refuse(
    "already",
    "Do not send this step. It has been taken",
    command.claimedBy ? [command.claimedBy] : [],
  );
}

/** An undo that may have left before its step did must be sent again. */
export function repeatUndo(context: IncidentContext, step: Command): NewEvent[] {
  const { sequence } = context.incident;
  const undo = sequence && undoOf(sequence, step);
  if (!undo || !mayBeOnBoard(undo) || !mayFollow(step, undo)) return [];
  const reason = `the ${step.name} may have been sent after it`;
  return [changeStatus(undo, "offered", { reason, page: peopleInvolved(context, sequence) })];
}

/** A person says whether a command left. While they hold the step, only its claimant can. */
export function reportSending(
  context: IncidentContext,
  { by, commandId, sent }: InputOf<"reportSending">,
): InputResult {
  const command = activeCommand(context, commandId);
  if (!command) return GONE;
  if (command.status !== "intended" && command.status !== "unknown") {
    return refuse("already", "That has already been answered. Check the card.");
  }
  if (command.status === "intended" && command.claimedBy !== by && !command.chased) {
    return refuse("already", "This step has been taken", command.claimedBy ? [command.claimedBy] : []);
  }
  if (sent) return [changeStatus(command, "sent", { by }), ...repeatUndo(context, command)];
  const inTime = context.now <= (command.notAfter ?? context.now);
  const { stopped, restored } = context.incident.sequence ?? {};
  const stillWanted = command.undoes || (command.claimedBy && inTime && !stopped && !restored);
  const page =
    context.incident.sequence && stillWanted ? peopleInvolved(context, context.incident.sequence) : undefined;
  return [changeStatus(command, stillWanted ? "offered" : "not_sent", { by, page })];
}

/** A person says what telemetry shows. */
export function confirmStep(
  context: IncidentContext,
  { by, commandId, worked, deliveredMps }: InputOf<"confirm">,
): InputResult {
  const command = activeCommand(context, commandId);
  const sequence = liveSequence(context.incident);
  if (!command || !sequence || !acceptsConfirmation(command, sequence)) {
    return refuse("stale", "That step is not waiting for anyone's word. Check the card.");
  }
  const burn = burnOf(command);
  if (burn && context.now < burn.startAt) {
    return refuse("not_allowed", `The burn is not due until ${formatUtcSeconds(burn.startAt)}.`);
  }
  if (worked && awaitsTimeTag(command, context.now))
    return refuse(
      "not_allowed",
      `The vehicle does not turn until ${formatUtcSeconds(command.executeAt ?? 0)}.`,
    );
  if (!worked) return [changeStatus(command, command.undoes ? "offered" : "failed", { by })];
  return burn
    ? recordFlown(command, burn, { deltaVMps: deliveredMps }, { by })
    : [changeStatus(command, "done", { by })];
}
