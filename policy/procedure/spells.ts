import { type Burn, burnEnd } from "../../physics/avoidance/burn.ts";
import { due, earliest, type Timer } from "../incident/context.ts";
import type { NewEvent } from "../incident/events.ts";
import { liveSequence } from "../incident/incident.ts";
import { changeStatus } from "./events.ts";
import { activeCommands, commandedSpell, type Sequence, stepsOf } from "./sequence.ts";

// A spell of drag lies between two time-tagged changes of attitude. Telemetry can show the attitude, and only later
// tracking shows what the air did.

/** Where the vehicle's file names no reading for an attitude, its time tag is all there is to go by. */
export const passTimeTag: Timer = ({ incident }) => {
  const sequence = liveSequence(incident);
  const reason = "by its time tag alone, since no reading is set to show it";
  return earliest(
    (sequence ? activeCommands(sequence) : []).map((command) =>
      command.evidence.kind === "time" && command.status === "sent"
        ? due(command.executeAt ?? command.since, changeStatus(command, "done", { reason }))
        : undefined,
    ),
  );
};

/** What a settled sequence flew of its spell, if anything. */
export function recordSpell(sequence: Sequence): NewEvent[] {
  const burn: Burn | undefined = commandedSpell(sequence);
  const start = stepsOf(sequence).find(({ spell }) => spell);
  if (!burn || !start) return [];
  const isSeen = start.evidence.kind === "reading" && start.status === "done" && start.since < burnEnd(burn);
  return [{ type: "BurnFlown", commandId: start.id, burn, unseen: !isSeen }];
}
