import { type EphemerisPoint, measureUnmodelled } from "../../ephemeris/ephemeris.ts";
import { EARTH_HILL_RADIUS_M, EARTH_MU_M3_PER_S2, EARTH_RADIUS_M } from "../../orbit/frames.ts";
import { secondsPerRadian } from "../../orbit/propagate.ts";
import { add, cross, norm, scale, subtract } from "../../orbit/vector.ts";
import { SECOND } from "../../time.ts";
import { OemError } from "./fields.ts";

// Checks that an OEM's states are one orbit, and finds where they break off.

export type NumberedPoint = EphemerisPoint & { line: number };

/** States further apart than this, about 40 minutes in a low orbit, have a gap between them. */
const GAP_RAD = 2.6;
/** No vehicle thrusts this hard for most of a file, but the Earth's rotation adds more to states in the wrong frame. */
const WRONG_FRAME_MPS2 = 0.05;
/** The slip of the velocity can be told only over steps this short, on which nothing thrusts hard. */
const SLIP_STEP_RAD = 0.35;
const COASTING_MPS2 = 0.05;

/** How far round the orbit one point is from the next, roughly. */
export const measureStepRad = (before: EphemerisPoint, after: EphemerisPoint): number =>
  (after.at - before.at) / SECOND / Math.min(secondsPerRadian(before.state), secondsPerRadian(after.state));

/** The runs of points that can be interpolated. A gap ends one, and so does an impulse: two states at one time. */
export function splitIntoRuns(points: NumberedPoint[]): NumberedPoint[][] {
  const runs: NumberedPoint[][] = [];
  for (const point of points) {
    refuseImpossibleState(point);
    const [run, last] = [runs.at(-1), runs.at(-1)?.at(-1)];
    if (last && point.at < last.at)
      throw new OemError("this state is earlier than the one before", point.line);
    if (last?.at === point.at && norm(subtract(point.state.positionM, last.state.positionM)) > 1000)
      throw new OemError("this state has the time of the one before, but another position", point.line);
    if (run && last && point.at > last.at && measureStepRad(last, point) <= GAP_RAD) run.push(point);
    else runs.push([point]);
  }
  return runs.filter((run) => run.length > 1);
}

function refuseImpossibleState({ state: { positionM, velocityMps }, line }: NumberedPoint): void {
  const distanceM = norm(positionM);
  const speedSquared = norm(velocityMps) ** 2;
  const semiLatusM = norm(cross(positionM, velocityMps)) ** 2 / EARTH_MU_M3_PER_S2;
  const eccentricity = Math.sqrt(
    Math.max(0, 1 + semiLatusM * (speedSquared / EARTH_MU_M3_PER_S2 - 2 / distanceM)),
  );
  const isInSpace = distanceM > EARTH_RADIUS_M && distanceM < EARTH_HILL_RADIUS_M;
  // A perigee a little under the ground allows for a re-entry.
  if (!(isInSpace && eccentricity < 1 && semiLatusM / (1 + eccentricity) > 0.6 * EARTH_RADIUS_M))
    throw new OemError("this state is not in orbit round the Earth; check that it is in km and km/s", line);
}

/** Refuses a damaged digit or a wrong frame, either of which would otherwise pass for a burn. */
export function refuseBrokenOrbit(runs: NumberedPoint[][]): void {
  let [totalS, pushedS] = [0, 0];
  for (const run of runs) {
    run.reduce((before, after) => {
      const stepS = (after.at - before.at) / SECOND;
      const missed = measureUnmodelled(before, after);
      const [offM, offMps] = [norm(missed.positionM), norm(missed.velocityMps)];
      // A burn moves the vehicle no further than its delta-v carries it. The rest allows for states from SGP4.
      if (offM > 100 + (2 * offMps + 3) * stepS || offMps > 200 + stepS)
        throw new OemError(
          "this state does not follow from the one before; check both for damage",
          after.line,
        );
      totalS += stepS;
      if (offMps > 1 + WRONG_FRAME_MPS2 * stepS) pushedS += stepS;
      return after;
    });
  }
  if (pushedS > totalS / 2)
    throw new OemError("the states do not move as an orbit does in this frame; check REF_FRAME");
}

/**
 * A run's points, each with its slip. Left out, the slip would put a ripple between the states of an ephemeris from
 * SGP4, and move the closest approach of a slow pair by many seconds.
 */
export function addSlips(run: EphemerisPoint[]): EphemerisPoint[] {
  const slips = run.slice(1).map((after, index) => {
    const before = run[index] ?? after;
    const stepS = (after.at - before.at) / SECOND;
    const { positionM, velocityMps } = measureUnmodelled(before, after);
    if (
      stepS < 1 ||
      measureStepRad(before, after) > SLIP_STEP_RAD ||
      norm(velocityMps) > COASTING_MPS2 * stepS
    )
      return undefined;
    // A steady force moves the vehicle by half of the velocity that it adds. What is left over is slip.
    return subtract(scale(positionM, 1 / stepS), scale(velocityMps, 0.5));
  });
  return run.map(({ at, state }, index) => {
    const [before, after] = [slips[Math.max(0, index - 1)], slips[Math.min(index, slips.length - 1)]];
    return { at, state, slipMps: before && after && scale(add(before, after), 0.5) };
  });
}
