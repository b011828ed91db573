import { relativeState, type State } from "../orbit/frames.ts";
import { propagate } from "../orbit/propagate.ts";
import { add, scale, subtract, type Vector, ZERO } from "../orbit/vector.ts";
import { type Instant, SECOND, type Span, without } from "../time.ts";

/** A state in TEME. Its time keeps fractions of a millisecond, which are worth metres. */
export interface EphemerisPoint {
  at: Instant;
  state: State;
  /** How the rate of change of the position differs from the stated velocity: by centimetres a second, from SGP4. */
  slipMps?: Vector;
}

/** 6 × 6, in the vehicle's RTN axes, in metres and seconds. */
export interface TimedCovariance {
  at: Instant;
  rtn: number[][];
}

/** A stretch of smooth motion. Its points are in time order, and may reach beyond the span in which it is to be used. */
export interface EphemerisSegment extends Span {
  points: EphemerisPoint[];
  covariances: TimedCovariance[];
}

/** A team's own prediction of one vehicle's orbit. */
export interface Ephemeris {
  objectName: string;
  objectId: string;
  createdAt: Instant;
  /** The name of the frame that it was given in, such as EME2000 or ITRF2014. */
  frame: string;
  /** In time order, without overlap. */
  segments: EphemerisSegment[];
  /** What makes it less than it seems, as sentences. */
  caveats: string[];
}

export const isEarthFixed = (frame: string): boolean => frame.startsWith("ITRF");

/** The unbroken spans in which an ephemeris gives a state. */
export function coverageOf({ segments }: Pick<Ephemeris, "segments">): Span[] {
  const spans: Span[] = [];
  for (const { from, to } of segments) {
    const last = spans.at(-1);
    if (last?.to === from) last.to = to;
    else spans.push({ from, to });
  }
  return spans;
}

/** The parts of a span that an ephemeris covers. */
export const clipCoverage = (ephemeris: Ephemeris, span: Span): Span[] =>
  coverageOf(ephemeris)
    .map(({ from, to }) => ({ from: Math.max(from, span.from), to: Math.min(to, span.to) }))
    .filter(({ from, to }) => from < to);

/** The parts of a span that are not among those covered. */
export const findUncovered = (covered: Span[], span: Span): Span[] =>
  covered.reduce((left, part) => without(left, part), [span]);

/** At a boundary, the segment that begins there. */
export const findSegment = ({ segments }: Ephemeris, at: Instant): EphemerisSegment | undefined =>
  segments.findLast(({ from, to }) => from <= at && at <= to);

/** The state in TEME. Undefined before the ephemeris, after it and in its gaps. */
export function interpolateState(ephemeris: Ephemeris, at: Instant): State | undefined {
  const segment = findSegment(ephemeris, at);
  return segment && interpolateInSegment(segment, at);
}

/**
 * Flies from the point before with J2, and adds the cubic that takes up what this flight misses at the point after.
 * A polynomial through many points swings wildly where steps of minutes meet the steps of seconds in a burn.
 */
export function interpolateInSegment({ points }: Pick<EphemerisSegment, "points">, at: Instant): State {
  const [before, after] = findNeighbours(points, at);
  const stepS = (after.at - before.at) / SECOND;
  const s = (at - before.at) / (after.at - before.at);
  const flown = propagate(before.state, s * stepS);
  const missed = measureUnmodelled(before, after);
  const [slipBefore = ZERO, slipAfter = ZERO] = [before.slipMps, after.slipMps];
  const bendMps = add(missed.velocityMps, slipAfter);
  const speedingMps = subtract(scale(missed.positionM, 1 / stepS), scale(add(slipBefore, slipAfter), 0.5));
  return {
    positionM: [
      scale(missed.positionM, s * s * (3 - 2 * s)),
      scale(bendMps, s * s * (s - 1) * stepS),
      scale(slipBefore, s * (s - 1) ** 2 * stepS),
    ].reduce(add, flown.positionM),
    velocityMps: [scale(speedingMps, 6 * s * (1 - s)), scale(missed.velocityMps, s * (3 * s - 2))].reduce(
      add,
      flown.velocityMps,
    ),
  };
}

/** What forces other than J2, such as drag and thrust, did between two points. */
export const measureUnmodelled = (before: EphemerisPoint, after: EphemerisPoint): State =>
  relativeState(after.state, propagate(before.state, (after.at - before.at) / SECOND));

/** Linear in the RTN axes, which keeps it a covariance. Undefined unless the segment has one on each side. */
export function interpolateCovariance(
  { covariances }: EphemerisSegment,
  at: Instant,
): number[][] | undefined {
  const [first, last] = [covariances[0], covariances.at(-1)];
  if (!first || !last || at < first.at - SECOND || at > last.at + SECOND) return undefined;
  if (first === last) return first.rtn;
  const [before, after] = findNeighbours(covariances, at);
  const share = Math.min(1, Math.max(0, (at - before.at) / (after.at - before.at)));
  return before.rtn.map((row, i) => row.map((term, j) => term + share * ((after.rtn[i]?.[j] ?? 0) - term)));
}

/** The two entries on each side of a time, or the two nearest to it. */
function findNeighbours<Entry extends { at: Instant }>(entries: Entry[], at: Instant): [Entry, Entry] {
  let [low, high] = [0, entries.length - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if ((entries[middle]?.at ?? at) <= at) low = middle;
    else high = middle;
  }
  const [before, after] = [entries[low], entries[high]];
  if (!before || !after || before === after) throw new Error("Interpolation needs two entries");
  return [before, after];
}

/** All that is needed of an ephemeris to say whether it can be used. */
export interface EphemerisSummary extends Omit<Ephemeris, "segments"> {
  coverage: Span[];
  states: number;
  hasCovariance: boolean;
}

export const summariseEphemeris = ({ segments, ...described }: Ephemeris): EphemerisSummary => ({
  ...described,
  coverage: coverageOf({ segments }),
  states: segments.reduce((sum, { points }) => sum + points.length, 0),
  hasCovariance: segments.some(({ covariances }) => covariances.length > 0),
});
