import { secondsPerRadian } from "../../orbit/propagate.ts";
import { SECOND } from "../../time.ts";
import { type Manoeuvre, totalDeltaVMps } from "../burn.ts";
import type { BurnChoice } from "../planner.ts";
import { type AvoidanceProblem, searchesFor } from "./problem.ts";
import {
  ALONG_TRACK,
  aimOf,
  type BurnSearch,
  CROSS_TRACK,
  findLatestBurn,
  findLeastBurnAlong,
  findSpell,
  growUntilVerified,
} from "./search.ts";
import { allOf, type BurnTest, only } from "./target.ts";

/** How far a substitute goes from the burn that it replaces. */
export interface Departure {
  /** Multiples of its size. */
  sizes: number[];
  /** A multiple of the least burn that points the other way. */
  turnedSize: number;
  /** The least change of ignition, as an angle along the orbit. */
  shiftRad: number;
}

/** Near, then far. Each costs a re-screen. */
export const DEPARTURES: Departure[] = [
  { sizes: [1.3, 2], turnedSize: 1, shiftRad: 0.5 },
  { sizes: [3, 5], turnedSize: 2, shiftRad: 2 },
];

const FINDERS: Record<Exclude<BurnChoice["kind"], "drag">, (search: BurnSearch) => Manoeuvre | undefined> = {
  min_dv: (search) => findLeastBurnAlong(search, ALONG_TRACK),
  latest: findLatestBurn,
  out_of_plane: (search) => findLeastBurnAlong(search, CROSS_TRACK),
  planned: (search) => findLeastBurnAlong(search, ALONG_TRACK),
  own: () => undefined,
};

/**
 * Other solutions of the same kind: larger, the other way, and at another time. They differ in every way that moves
 * the vehicle, because a re-screen says that an object is near and not on which side.
 */
export function substitutesFor(
  problem: AvoidanceProblem,
  { kind, burns }: BurnChoice,
  departure: Departure,
): Manoeuvre[] {
  const { planned, preferred, whole } = searchesFor(problem);
  const widest = kind === "planned" ? planned : whole;
  const find = (test: BurnTest) => {
    const narrow = (search: BurnSearch) => ({ ...search, ...allOf([only(test), search]) });
    if (kind === "drag") return findSpell(narrow(whole), preferred && narrow(preferred));
    const within = (search: BurnSearch) => FINDERS[kind](narrow(search));
    return (widest === whole && preferred && within(preferred)) || within(widest);
  };
  const shiftMs = departure.shiftRad * secondsPerRadian(problem.conjunction.ours) * SECOND;
  const turned = find((other) => pointsAway(other, burns));
  return [
    ...departure.sizes.map((times) => enlarged(widest, burns, times)),
    turned && enlarged(widest, turned, departure.turnedSize),
    find(([{ startAt }]) => Math.abs(startAt - burns[0].startAt) >= shiftMs),
  ].filter((each) => each !== undefined);
}

function enlarged(
  { envelope, verified }: BurnSearch,
  burns: Manoeuvre,
  times: number,
): Manoeuvre | undefined {
  if (times === 1) return burns;
  const larger = envelope.nearest(aimOf(burns), totalDeltaVMps(burns) * times);
  return larger && totalDeltaVMps(larger) > totalDeltaVMps(burns)
    ? growUntilVerified(envelope, larger, verified, Infinity)
    : undefined;
}

const pointsAway = ([{ deltaVMps: a }]: Manoeuvre, [{ deltaVMps: b }]: Manoeuvre): boolean =>
  a.r * b.r + a.t * b.t + a.n * b.n <= 0;
