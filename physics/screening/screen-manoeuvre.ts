import { type Manoeuvre, outcomeOf, scaleBurns } from "../avoidance/burn.ts";
import type { OtherTraffic } from "../avoidance/screened-options.ts";
import type { ScreenedManoeuvre } from "../avoidance/side-effects.ts";
import { collisionProbability } from "../probability/risk.ts";

/**
 * What given burns meet in the catalogue, and do to the open approaches. A team's ephemeris often holds its planned
 * burns already, so if they `mayBeInOrbit` the orbit is screened both with them added and as it is.
 */
export function screenManoeuvre(
  burns: Manoeuvre,
  { neighbours, rescreen }: OtherTraffic,
  { mayBeInOrbit }: { mayBeInOrbit: boolean },
): ScreenedManoeuvre {
  const found = rescreen(mayBeInOrbit ? [burns, scaleBurns(burns, 0)] : [burns]);
  const knockOns = neighbours
    .filter(({ conjunction }) => conjunction.tca > burns[0].startAt)
    .map(({ id, conjunction }) => ({
      id,
      pcBefore: collisionProbability(conjunction).pc,
      outcome: outcomeOf(conjunction, burns),
    }));
  if (found.status !== "screened") return { burns, knockOns, rescreen: found };
  const { byManoeuvre, ...rest } = found;
  const approaches = byManoeuvre.flat().sort((a, b) => a.tca - b.tca);
  return { burns, knockOns, rescreen: { ...rest, approaches } };
}
