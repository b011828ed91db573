import { type Burn, burnEnd } from "../avoidance/burn.ts";
import { axesOf } from "../orbit/propagate.ts";
import { add, fromAxes } from "../orbit/vector.ts";
import { MINUTE, type Span } from "../time.ts";
import type { Arc } from "./arc.ts";
import { coastFrom, type Difference, differenceOf } from "./burn-difference.ts";
import { minutesAt, type Orbiter, stateAfterEpoch } from "./orbiter.ts";
import { SGP4_RADIUS_M } from "./shell.ts";
import { arcOver, coastingTrack, type Track } from "./track.ts";

/**
 * A vehicle's track for each burn, from ignition until `afterMs` past its end. It is flown numerically with and
 * without the burn, and only the difference is added to its element set. Undefined if that set does not last so long.
 */
export function burnedTracks(orbiter: Orbiter, burns: Burn[], afterMs: number): Track[] | undefined {
  if (burns.length === 0) return [];
  const from = Math.min(...burns.map(({ startAt }) => startAt));
  const to = Math.max(...burns.map(burnEnd)) + afterMs;
  const unburned = coastingTrack(orbiter, { from, to });
  const start = unburned?.span.to === to && unburned.stateAt(from);
  if (!start) return undefined;
  const coast = coastFrom(start, from);
  return burns.map((burn) => {
    const span = { from: burn.startAt, to: burnEnd(burn) + afterMs };
    return trackWith(orbiter, differenceOf(coast, burn, span.to), span);
  });
}

function trackWith(orbiter: Orbiter, difference: Difference, span: Span): Track {
  const { pace, slipMsAt, offsetAt, largestOffsetM } = difference;
  return {
    orbiter,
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
