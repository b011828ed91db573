import { e_tilt, MakeTime, RotateVector, Rotation_EQJ_EQD, Vector as SkyVector } from "astronomy-engine";
import { DAY, type Instant, SECOND } from "../time.ts";
import { type Axes, add, cross, subtract, toAxes, unit, type Vector } from "./vector.ts";

export interface State {
  positionM: Vector;
  velocityMps: Vector;
}

export type ReferenceFrame = "ITRF" | "EME2000" | "GCRF";

const EARTH_SPIN_RAD_PER_S: Vector = [0, 0, 7.292115146706979e-5];
const J2000: Instant = Date.UTC(2000, 0, 1, 12);
const RAD_PER_SIDEREAL_SECOND = (2 * Math.PI) / 86_400;

/** One state as seen from another. */
export const relativeState = (state: State, origin: State): State => ({
  positionM: subtract(state.positionM, origin.positionM),
  velocityMps: subtract(state.velocityMps, origin.velocityMps),
});

/** An object's radial, transverse and normal unit vectors, from its inertial state. */
export function rtnAxes({ positionM, velocityMps }: State): { r: Vector; t: Vector; n: Vector } {
  const r = unit(positionM);
  const n = unit(cross(positionM, velocityMps));
  return { r, t: cross(n, r), n };
}

/**
 * A state in SGP4's frame, TEME: the true equator and mean equinox of `at`.
 *
 * Polar motion, UT1 − UTC and the bias between GCRF and EME2000 are left out. Each turns both objects of a
 * conjunction alike, so the encounter is unchanged.
 */
export function toInertial(state: State, frame: ReferenceFrame, at: Instant): State {
  if (frame === "ITRF") {
    const angle = meanSiderealAngle(at);
    const velocityMps = add(state.velocityMps, cross(EARTH_SPIN_RAD_PER_S, state.positionM));
    return {
      positionM: turnAboutPole(state.positionM, angle),
      velocityMps: turnAboutPole(velocityMps, angle),
    };
  }
  return { positionM: fromJ2000(state.positionM, at), velocityMps: fromJ2000(state.velocityMps, at) };
}

/** The inverse of `toInertial`, as a function that serves for any number of states in the axes of `at`. */
export function fromInertial(frame: ReferenceFrame, at: Instant): (state: State) => State {
  if (frame === "ITRF") {
    const angle = -meanSiderealAngle(at);
    return ({ positionM, velocityMps }) => ({
      positionM: turnAboutPole(positionM, angle),
      velocityMps: turnAboutPole(subtract(velocityMps, cross(EARTH_SPIN_RAD_PER_S, positionM)), angle),
    });
  }
  const axes: Axes = [fromJ2000([1, 0, 0], at), fromJ2000([0, 1, 0], at), fromJ2000([0, 0, 1], at)];
  return ({ positionM, velocityMps }) => ({
    positionM: toAxes(positionM, axes),
    velocityMps: toAxes(velocityMps, axes),
  });
}

function fromJ2000(vector: Vector, at: Instant): Vector {
  // The library reuses its last nutation within 0.1 s. Whole seconds make the result independent of earlier calls.
  const time = MakeTime(new Date(Math.round(at / SECOND) * SECOND));
  const { x, y, z } = RotateVector(Rotation_EQJ_EQD(time), new SkyVector(...vector, time));
  const equationOfEquinoxes = e_tilt(time).ee * RAD_PER_SIDEREAL_SECOND;
  return turnAboutPole([x, y, z], -equationOfEquinoxes);
}

/** Greenwich mean sidereal time by the IAU 1982 polynomial, as SGP4 has it. */
function meanSiderealAngle(at: Instant): number {
  const centuries = (at - J2000) / (36_525 * DAY);
  const drift = centuries * (8_640_184.812866 + centuries * (0.093104 - centuries * 6.2e-6));
  return (67_310.54841 + ((at - J2000) % DAY) / SECOND + drift) * RAD_PER_SIDEREAL_SECOND;
}

function turnAboutPole([x, y, z]: Vector, angle: number): Vector {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return [cos * x - sin * y, sin * x + cos * y, z];
}

/** The Earth's gravitational parameter, from WGS 84. */
export const EARTH_MU_M3_PER_S2 = 3.986004418e14;

/** The equatorial radius, from WGS 84. */
export const EARTH_RADIUS_M = 6_378_137;

/** About the reach of the Earth's gravity against the Sun's. */
export const EARTH_HILL_RADIUS_M = 1.5e9;
