import { type BurnLimits, findFlyableBurns } from "../../physics/avoidance/burn-limits.ts";
import { measureDragReach } from "../../physics/avoidance/drag.ts";
import type { Conjunction } from "../../physics/probability/conjunction.ts";
import { SECOND } from "../../physics/time.ts";
import { formatDistance, formatDuration } from "../figures.ts";

/** Why the planner found no spell of drag that reaches the target, as a phrase. Undefined for a thruster. */
export function explainNoSpell(conjunction: Conjunction, limits: BurnLimits): string | undefined {
  if (!limits.drag) return undefined;
  const { windows } = findFlyableBurns(conjunction, limits, limits.earliestStartAt);
  const { perigeeM, isTooHigh, best } = measureDragReach(conjunction, limits.drag, windows);
  const tooHigh = `the orbit is too high, at ${Math.round(perigeeM / 1000)} km`;
  if (!conjunction.dragMps2) {
    const unmeasured = "the message gives no measured drag (SEDR) to size a spell by";
    return isTooHigh ? `${tooHigh}, and ${unmeasured}` : unmeasured;
  }
  if (!best) return "the time is too short, with no room left for a spell of one orbit";
  const spell = `${best.attitude} drag for ${formatDuration(best.durationS * SECOND)}`;
  return `${isTooHigh ? tooHigh : "the time is too short"}. The most that fits, ${spell}, moves the vehicle ${formatDistance(best.shiftM)} along its track, and that is not enough`;
}
