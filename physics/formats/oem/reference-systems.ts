import { e_tilt, MakeTime } from "astronomy-engine";
import { fromInertial, type State, toInertial } from "../../orbit/frames.ts";
import { axesOf } from "../../orbit/propagate.ts";
import { type Axes, cross, fromAxes, toAxes, unit } from "../../orbit/vector.ts";
import { type Instant, SECOND } from "../../time.ts";
import { parseCcsdsTime } from "../ccsds-time.ts";
import { turnToRtn } from "../rtn-covariance.ts";
import { quoted } from "../text.ts";
import { OemError, type OemField } from "./fields.ts";

// An OEM's clocks and frames, turned into UTC and TEME.

/** How far each clock has been ahead of UTC since the last leap second. */
const AHEAD_OF_UTC_S = new Map([
  ["UTC", 0],
  ["GPS", 18],
  ["TAI", 37],
  ["TT", 69.184],
]);
const LAST_LEAP_SECOND: Instant = Date.UTC(2017, 0, 1);

/** Reads a time with all of its decimals, and gives it in UTC. */
export function parseOemTime({ value, line }: OemField, system: OemField = { value: "UTC", line }): Instant {
  const aheadS = AHEAD_OF_UTC_S.get(system.value.toUpperCase());
  if (aheadS === undefined)
    throw new OemError(`TIME_SYSTEM is ${quoted(system.value)}; use UTC, GPS, TAI or TT`, system.line);
  const [fraction = ""] = /(?<=:\d\d:\d\d)\.\d+/.exec(value) ?? [];
  const whole = parseCcsdsTime(value.replace(fraction, ""));
  if (whole === undefined)
    throw new OemError(`expected a time such as 2026-03-14T12:00:00, but found ${quoted(value)}`, line);
  if (aheadS > 0 && whole < LAST_LEAP_SECOND) throw new OemError("a time before 2017 must be in UTC", line);
  return whole + (Number(fraction) - aheadS) * SECOND;
}

/** Turns a state, or an error in one, into TEME. */
type FrameChange = (state: State, at: Instant) => State;

/** `frozenAt` is REF_FRAME_EPOCH. Without it, a frame of date is that of each state's own time. */
export function parseOemFrame({ value, line }: OemField, frozenAt?: Instant): FrameChange {
  const name = value.toUpperCase();
  if (/^(EME2000|J2000|[GI]CRF\d?)$/.test(name)) return (state, at) => toInertial(state, "EME2000", at);
  if (/^ITRF[-_ ]?\d*$/.test(name)) return (state, at) => toInertial(state, "ITRF", at);
  if (name !== "TEME" && name !== "TOD")
    throw new OemError(`the frame is ${quoted(value)}; use EME2000, GCRF, ITRF, TEME or TOD`, line);
  const ofDate: FrameChange = name === "TOD" ? fromTrueOfDate : (state) => state;
  if (frozenAt === undefined) return ofDate;
  const toEme2000 = fromInertial("EME2000", frozenAt);
  return (state, at) => toInertial(toEme2000(ofDate(state, frozenAt)), "EME2000", at);
}

/** TEME has the same pole, and differs by the equation of the equinoxes. */
function fromTrueOfDate({ positionM, velocityMps }: State, at: Instant): State {
  const angle = (e_tilt(MakeTime(new Date(at))).ee * 2 * Math.PI) / 86_400;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const axes: Axes = [
    [cos, sin, 0],
    [-sin, cos, 0],
    [0, 0, 1],
  ];
  return { positionM: toAxes(positionM, axes), velocityMps: toAxes(velocityMps, axes) };
}

/** A covariance in the RTN axes of a state, from the frame that the file names. */
export function turnCovarianceToRtn(
  covariance: number[][],
  frame: OemField,
  { at, state }: { at: Instant; state: State },
): number[][] {
  if (/^(RTN|RSW|RIC|QSW|UVW)$/i.test(frame.value)) return covariance;
  const change = frame.value.toUpperCase() === "TNW" ? fromTnwOf(state) : parseOemFrame(frame);
  return turnToRtn(covariance, state, (error) => change(error, at));
}

/** T is along the velocity, and W along the orbit's pole. */
function fromTnwOf(state: State): FrameChange {
  const [t, w] = [unit(state.velocityMps), axesOf(state)[2]];
  const axes: Axes = [t, cross(w, t), w];
  return ({ positionM, velocityMps }) => ({
    positionM: fromAxes(positionM, axes),
    velocityMps: fromAxes(velocityMps, axes),
  });
}
