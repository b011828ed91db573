import type { Instant } from "../../../physics/time.ts";
import { formatSpeed, formatUtc } from "../../../policy/figures.ts";
import type { Vehicle } from "../../../policy/fleet/vehicle.ts";
import { liveSequence, type VehicleState } from "../../../policy/incident/incident.ts";
import { stepLine } from "../card/step.ts";
import { actionPhrase } from "../phrases.ts";
import { type Message, messageOf, type TextPart } from "../text.ts";

interface Belief {
  vehicle: Vehicle;
  state: VehicleState;
}

function describeVehicle(
  { vehicle: { name, propulsion }, state: { ledger, incidents } }: Belief,
  now: Instant,
): TextPart[] {
  const left = propulsion ? `, ${formatSpeed(propulsion.budgetMps - ledger.spentMps)} left` : "";
  const last =
    ledger.lastBurnEndAt === undefined
      ? "no burn on record"
      : `last burn ended ${formatUtc(ledger.lastBurnEndAt)}`;
  const sequences = incidents.flatMap((incident): TextPart[] => {
    const sequence = liveSequence(incident);
    if (!sequence) return [];
    return [
      `\n${incident.id}: ${actionPhrase(sequence.proposal)}, authorised ${formatUtc(sequence.authorisedAt)}`,
      ...sequence.commands.flatMap((command) => ["\n", ...stepLine(command, sequence, now)]),
    ];
  });
  return [
    "\n\n",
    { bold: name },
    `: ${formatSpeed(ledger.spentMps)} flown${left}; ${last}.`,
    ...(sequences.length > 0 ? sequences : [" No open sequence."]),
  ];
}

/** Each vehicle's state in a restored store, for an approver to compare with the ground system. */
export const restoreSummaryMessage = (
  states: Belief[],
  { code, wrongCode, now }: { code: string; wrongCode: boolean; now: Instant },
): Message =>
  messageOf([
    wrongCode ? "That is not the code for these figures, so commanding is still locked.\n" : "",
    { bold: "This is what the restored store believes." },
    " It knows nothing of what happened after its backup.",
    ...states.flatMap((belief) => describeVehicle(belief, now)),
    "\n\nCompare it with the ground system. No open sequence will go on: settle each on its card. Record any other burn with /gonogo burn. When it is right, unlock commanding with ",
    { bold: `/gonogo reconcile ${code}` },
  ]);
