import { type Burn, burnEnd, scaleBurns } from "../../physics/avoidance/burn.ts";
import { type BurnLimits, findFlyableBurns } from "../../physics/avoidance/burn-limits.ts";
import { attitudeOf, listDragChangesMps2, measureDragReach } from "../../physics/avoidance/drag.ts";
import type { Conjunction } from "../../physics/probability/conjunction.ts";
import { HOUR, iso, MINUTE, SECOND, type Span } from "../../physics/time.ts";
import { compileCommand } from "../anomaly/remedy-plan.ts";
import type { Plan } from "../authority/proposal.ts";
import { formatDistance, formatDuration, formatUtc } from "../figures.ts";
import { DRAG, fillCommand } from "../fleet/actions.ts";
import type { Vehicle } from "../fleet/vehicle.ts";
import { type CommandSpec, chainCommands } from "../procedure/steps.ts";

/** Why the planner found no spell of drag that reaches the target, as a phrase. Undefined for a thruster. */
export function explainNoSpell(
  conjunction: Conjunction,
  limits: BurnLimits,
  [leftover]: Span[] = [],
): string | undefined {
  if (!limits.drag) return undefined;
  const cut = leftover ? `. A command on board ends any spell at ${formatUtc(leftover.from + SECOND)}` : "";
  const { windows } = findFlyableBurns(conjunction, limits, limits.earliestStartAt);
  const { perigeeM, isTooHigh, best } = measureDragReach(conjunction, limits.drag, windows);
  const tooHigh = `the orbit is too high, at ${Math.round(perigeeM / 1000)} km`;
  if (!conjunction.dragMps2) {
    const unmeasured = "the message gives no measured drag (SEDR) to size a spell by";
    return isTooHigh ? `${tooHigh}, and ${unmeasured}` : unmeasured;
  }
  if (!best) return `the time is too short, with no room left for a spell of one orbit${cut}`;
  const spell = `${best.attitude} drag for ${formatDuration(best.durationS * SECOND)}`;
  return `${isTooHigh ? tooHigh : "the time is too short"}. The most that fits, ${spell}, moves the vehicle ${formatDistance(best.shiftM)} along its track, and that is not enough${cut}`;
}

/** A spell as a newer message's drag would make it, and then in the thinnest and the thickest air allowed for. */
export function listSpellsInDoubt(
  conjunction: Conjunction,
  drag: NonNullable<Vehicle["drag"]>,
  spell: Burn,
): Burn[] {
  const { t } = spell.deltaVMps;
  const changeMps2 = listDragChangesMps2(conjunction, drag).find((mps2) => Math.sign(mps2) === Math.sign(t));
  const share = changeMps2 ? (changeMps2 * spell.durationS) / t : 1;
  const error = drag.densityErrorPct / 100;
  return [1, 1 - error, 1 + error].flatMap((density) => scaleBurns([spell], share * density));
}

/** The time allowed for a turn before its reading is looked for. */
const SLEW_S = 300;

/** The exact commands that fly a spell of drag, or undefined if the vehicle's file lacks them. */
export function planSpellCommands(vehicle: Vehicle, spell: Burn): Plan | undefined {
  const attitude = attitudeOf(spell);
  const { [attitude]: turn, nominal } = vehicle.actions[DRAG]?.steps ?? {};
  if (!turn || !nominal) return undefined;

  const [startAt, endAt] = [spell.startAt, burnEnd(spell)];
  const values = { startAt: iso(startAt), endAt: iso(endAt) };
  const compile = (name: string, says: string, { doneWhen, ...step }: typeof turn): CommandSpec =>
    doneWhen
      ? compileCommand({ ...step, name, doneWhen, takesS: SLEW_S }, values)
      : { name, ...fillCommand(step, values), evidence: { kind: "time", says }, takesS: 0 };
  const uplink = vehicle.uplinkMin * MINUTE;
  const margin = vehicle.marginMin * MINUTE;
  const sendAt = startAt - uplink - margin;
  const end = { ...compile("nominal", "back in the nominal attitude", nominal), endsSpell: true };
  const undo = { ...end, name: "end_drag", ...fillCommand(nominal, { ...values, endAt: "{endAt}" }) };
  const start = compile(attitude, `in the ${attitude}-drag attitude`, turn);
  const steps = chainCommands([
    { ...start, spell, sendAt, notAfter: startAt - uplink, executeAt: startAt, failsIfUnseen: true, undo },
    // It goes up with the start, so that no lost link can leave the vehicle in the wrong attitude.
    { ...end, sendAt, notAfter: endAt - uplink, executeAt: endAt, failsIfUnseen: true, loadsAhead: true },
  ]);
  return {
    steps,
    deadline: startAt,
    decideBy: startAt - uplink,
    commitAt: startAt - vehicle.commitLeadH * HOUR,
    slot: { from: startAt - margin, to: endAt },
    uplinkS: uplink / SECOND,
  };
}
