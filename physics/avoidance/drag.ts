import { EARTH_RADIUS_M } from "../orbit/frames.ts";
import { orbitPeriodS, perigeeRadiusM } from "../orbit/propagate.ts";
import type { Conjunction } from "../probability/conjunction.ts";
import { SECOND, type Span } from "../time.ts";
import type { Aim } from "./arcs.ts";
import type { Burn, Manoeuvre } from "./burn.ts";

// A spell in another attitude, given as the burn that it amounts to. The message says how fast the vehicle is losing
// energy, and drag is in proportion to the area, so no model of the atmosphere is needed.

/** The area that meets the air in each attitude. */
export interface DragAreas {
  nominalM2: number;
  highM2: number;
  lowM2?: number;
}

/** The most that drag can do for a conjunction, for saying why it is not enough. */
interface DragReach {
  perigeeM: number;
  isTooHigh: boolean;
  /** The spell that moves the vehicle furthest, if there is room for one. */
  best?: { attitude: "high" | "low"; durationS: number; shiftM: number };
}

/** Above this the air is rarely thick enough, however long the warning. */
const THIN_AIR_M = 600_000;

/** The change in acceleration along the track in each attitude that the vehicle has. More drag is negative. */
export function listDragChangesMps2(
  { dragMps2 }: Conjunction,
  { nominalM2, highM2, lowM2 }: DragAreas,
): number[] {
  if (!dragMps2) return [];
  return [highM2, lowM2].flatMap((areaM2) =>
    areaM2 === undefined ? [] : dragMps2 * (1 - areaM2 / nominalM2),
  );
}

export const attitudeOf = ({ deltaVMps }: Burn): "high" | "low" => (deltaVMps.t < 0 ? "high" : "low");

/** The measured drag is a mean, and the air's density changes severalfold round an orbit. */
export const shortestSpellS = ({ ours }: Conjunction): number => Math.ceil(orbitPeriodS(ours));

/** The spell, in whole seconds, that comes nearest to a delta-v along the track. */
export function layOutSpell(
  conjunction: Conjunction,
  areas: DragAreas,
  windows: Span[],
  { startAt, direction }: Aim,
  sizeMps: number,
): Manoeuvre | undefined {
  const changeMps2 = listDragChangesMps2(conjunction, areas).find((mps2) => Math.sign(mps2) === direction.t);
  const window = windows.find(({ from, to }) => from <= startAt && startAt < to);
  if (!changeMps2 || !window) return undefined;
  const [leastS, roomS] = [shortestSpellS(conjunction), Math.floor((window.to - startAt) / SECOND)];
  if (roomS < leastS) return undefined;
  const durationS = Math.min(Math.max(Math.round(sizeMps / Math.abs(changeMps2)), leastS), roomS);
  const deltaVMps = { r: 0, t: +(changeMps2 * durationS).toPrecision(8), n: 0 };
  return [{ startAt, durationS, deltaVMps, isDrag: true }];
}

/** How far the longest spells in these windows move the vehicle along its track by closest approach. */
export function measureDragReach(conjunction: Conjunction, areas: DragAreas, windows: Span[]): DragReach {
  const perigeeM = perigeeRadiusM(conjunction.ours) - EARTH_RADIUS_M;
  const spells = listDragChangesMps2(conjunction, areas).flatMap((changeMps2) =>
    windows.map(({ from, to }) => {
      const [durationS, leadS] = [(to - from) / SECOND, (conjunction.tca - (from + to) / 2) / SECOND];
      // Clohessy and Wiltshire: a delta-v along the track makes the vehicle drift three times as fast.
      return {
        attitude: changeMps2 < 0 ? "high" : "low",
        durationS,
        shiftM: 3 * Math.abs(changeMps2) * durationS * leadS,
      } as const;
    }),
  );
  const [best] = spells
    .filter(({ durationS }) => durationS >= shortestSpellS(conjunction))
    .sort((a, b) => b.shiftM - a.shiftM);
  return { perigeeM, isTooHigh: perigeeM > THIN_AIR_M, best };
}
