import { sunPos } from "satellite.js";
import { DAY, type Instant, SECOND, type Span } from "../time.ts";
import type { State } from "./frames.ts";
import { EARTH_RADIUS_M } from "./frames.ts";
import { propagate, secondsPerRadian } from "./propagate.ts";
import { dot, norm, scale, subtract, unit, type Vector } from "./vector.ts";

/** Where a vehicle is at any time, in the inertial axes of `toInertial`. */
export type StateAt = (at: Instant) => State;

const ASTRONOMICAL_UNIT_M = 149_597_870_700;
const SUN_RADIUS_M = 695_700_000;
const JULIAN_DATE_OF_1970 = 2_440_587.5;
/** The lower atmosphere dims the Sun too, so it counts as part of the Earth. */
const SHADOW_RADIUS_M = EARTH_RADIUS_M + 20_000;

/** A low orbit's shadow that fits between two such steps is a graze of the atmosphere, not an eclipse. */
const LEAST_STEP_S = 10;
/** The limb moves across the sky no faster than this many times the vehicle's angular speed. */
const LIMB_SPEED = 2;
const LONGEST_STEP_RAD = 0.5;

/**
 * The spans in which the vehicle sees the whole Sun, in order and in whole seconds. The penumbra counts as shadow.
 * The Moon's shadow is left out.
 */
export function findSunlitSpans(stateAt: StateAt, span: Span): Span[] {
  const lastAt = Math.floor(span.to / SECOND) * SECOND;
  const isSunlit = (at: Instant) => sunClearanceRad(stateAt(at).positionM, at) > 0;
  const spans: Span[] = [];
  let open: Span | undefined;
  let before: Instant | undefined;
  for (let at = Math.ceil(span.from / SECOND) * SECOND; at <= lastAt && at !== before; ) {
    const state = stateAt(at);
    const clearanceRad = sunClearanceRad(state.positionM, at);
    if (clearanceRad > 0) {
      if (!open) {
        open = { from: before === undefined ? at : findEdge(at, before, isSunlit), to: at };
        spans.push(open);
      }
      open.to = at;
    } else if (open) {
      open.to = findEdge(open.to, at, isSunlit);
      open = undefined;
    }
    before = at;
    at = Math.min(at + safeStepS(state, clearanceRad) * SECOND, lastAt);
  }
  return spans.filter(({ from, to }) => from < to);
}

/** An orbit flown with J2 from one state. Each call goes on from the last, so times in order are cheap. */
export function followOrbit(state: State, at: Instant): StateAt {
  let last = { at, state };
  return (next) => {
    last = { at: next, state: propagate(last.state, (next - last.at) / SECOND) };
    return last.state;
  };
}

/** The angle between the Sun's limb and the Earth's, as the vehicle sees them. It is negative in shadow. */
function sunClearanceRad(positionM: Vector, at: Instant): number {
  const { x, y, z } = sunPos(at / DAY + JULIAN_DATE_OF_1970).rsun;
  const toSunM = subtract(scale([x, y, z], ASTRONOMICAL_UNIT_M), positionM);
  const apartRad = Math.acos(Math.max(-1, Math.min(1, -dot(unit(toSunM), unit(positionM)))));
  const earthRad = Math.asin(Math.min(1, SHADOW_RADIUS_M / norm(positionM)));
  return apartRad - earthRad - SUN_RADIUS_M / norm(toSunM);
}

/** Steps shorten near the shadow's edge, so that a brief eclipse is not stepped over. */
function safeStepS(state: State, clearanceRad: number): number {
  const radianS = Math.min(secondsPerRadian(state), norm(state.positionM) / norm(state.velocityMps));
  const stepRad = Math.min(Math.abs(clearanceRad) / LIMB_SPEED, LONGEST_STEP_RAD);
  return Math.max(LEAST_STEP_S, Math.floor(stepRad * radianS));
}

/** The sunlit second next to the shadow, by bisection. The two times may be in either order. */
function findEdge(sunlitAt: Instant, darkAt: Instant, isSunlit: (at: Instant) => boolean): Instant {
  const middle = sunlitAt + Math.trunc((darkAt - sunlitAt) / (2 * SECOND)) * SECOND;
  if (middle === sunlitAt) return sunlitAt;
  return isSunlit(middle) ? findEdge(middle, darkAt, isSunlit) : findEdge(sunlitAt, middle, isSunlit);
}
