import { burnEnd, type Manoeuvre, manoeuvreSpan } from "../avoidance/burn.ts";
import { axesOf } from "../orbit/propagate.ts";
import { add, fromAxes } from "../orbit/vector.ts";
import { MINUTE, type Span } from "../time.ts";
import type { Arc } from "./arc.ts";
import { coastFrom, type Difference, differenceOf } from "./burn-difference.ts";
import { minutesAt, type Orbiter, stateAfterEpoch } from "./orbiter.ts";
import { SGP4_RADIUS_M } from "./shell.ts";
import { arcOver, coastingTrack, type Track } from "./track.ts";

/**
 * A vehicle's track for each manoeuvre, from ignition until `afterMs` past its end. It is flown numerically with and
 * without the burns, and only the difference is added to its element set. Undefined if that set does not last so long.
 */
export function burnedTracks(
  orbiter: Orbiter,
  manoeuvres: Manoeuvre[],
  afterMs: number,
): Track[] | undefined {
  if (manoeuvres.length === 0) return [];
  const from = Math.min(...manoeuvres.map(([{ startAt }]) => startAt));
  const to = Math.max(...manoeuvres.flat().map(burnEnd)) + afterMs;
  const unburned = coastingTrack(orbiter, { from, to });
  const start = unburned?.span.to === to && unburned.stateAt(from);
  if (!start) return undefined;
  const coast = coastFrom(start, from);
  return manoeuvres.map((burns) => {
    const span = { from: burns[0].startAt, to: manoeuvreSpan(burns).to + afterMs };
    return trackWith(orbiter, differenceOf(coast, burns, span.to), span);
  });
}

function trackWith(orbiter: Orbiter, difference: Difference, span: Span): Track {
  const { pace, slipMsAt, offsetAt, largestOffsetM } = difference;
  return {
    orbiter,
    epoch: orbiter.epoch,
    span,
    stateAt(at) {
      const place = stateAfterEpoch(orbiter, minutesAt(orbiter, at) + slipMsAt(at) / MINUTE);
      if (!place) return undefined;
      const [axes, offset] = [axesOf(place), offsetAt(at)];
      return {
        positionM: add(place.positionM, fromAxes(offset.positionM, axes)),
        velocityMps: add(place.velocityMps, fromAxes(offset.velocityMps, axes)),
      };
    },
    arcOver(part) {
      const arc = arcOver(orbiter, {
        from: part.from + slipMsAt(part.from),
        to: part.to + slipMsAt(part.to),
      });
      return arc && widen(arc, pace, largestOffsetM(part) / SGP4_RADIUS_M);
    },
  };
}

/** Changes an arc to run at `pace` times its rate, and to hold everything within `by` Earth radii of it. */
function widen(arc: Arc, pace: number, by: number): Arc {
  arc.rate *= pace;
  arc.low -= by;
  arc.high += by;
  arc.ripple += by;
  arc.turn += by / Math.max(0, arc.low);
  return arc;
}
