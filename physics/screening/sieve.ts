import { cross, dot, type Vector } from "../orbit/vector.ts";
import { type Instant, MINUTE, type Span } from "../time.ts";
import type { Arc } from "./arc.ts";
import { halfMinutesOf, middleOf } from "./orbiter.ts";
import { shareHeights } from "./shell.ts";

const { abs, asin, atan, atan2, ceil, max, min, PI, sqrt } = Math;

/** Planes so nearly alike that their objects can meet further than this sine from a node have no useful node. */
const WIDEST_NODE = 0.7;

const NEVER: readonly Span[] = [];

/**
 * The only parts of a span in which objects on these arcs can be within `reach` Earth radii, in order. Each test is
 * dearer than the one before: are they in step, are they at one height where their planes cross, and are they there
 * at the same time? A missing arc rules nothing out.
 */
export function windowsOf(
  a: Arc | undefined,
  b: Arc | undefined,
  span: Span,
  reach: number,
): readonly Span[] {
  if (!a || !b) return [span];
  return staysApart(a, b, span, reach) ? NEVER : atNodes(a, b, angleWithin(a, b, reach), reach, span);
}

/** The tests of height and of step alone. They also work on arcs of days, which are too loose for the others. */
export const staysApart = (a: Arc, b: Arc, span: Span, reach: number): boolean =>
  !shareHeights(a, b, reach) || isOutOfStep(a, b, angleWithin(a, b, reach), halfMinutesOf(span));

/** The widest angle between the two ellipses' points at which the objects can be within reach. */
const angleWithin = (a: Arc, b: Arc, reach: number): number =>
  reach / max(0, max(a.low, b.low) - reach) + a.turn + b.turn;

/**
 * Measure each object's angle u from the line where the planes cross, at the inclination I. The angle θ between the
 * objects has sin(θ/2) ≥ cos(I/2) |sin(Δu/2)|, and Δu changes only as fast as their rates differ.
 */
function isOutOfStep(a: Arc, b: Arc, angle: number, half: number): boolean {
  const onePlusCosI = max(1e-12, 1 + dot(a.pole, b.pole));
  const cosDeltaU = dot(a.middle, b.middle) - (dot(a.middle, b.pole) * dot(b.middle, a.pole)) / onePlusCosI;
  const chord = angle * sqrt(2 / onePlusCosI) + a.sway + b.sway + abs(a.rate - b.rate) * half;
  return chord < 2 && 2 - 2 * cosDeltaU > chord * chord;
}

function atNodes(a: Arc, b: Arc, angle: number, reach: number, span: Span): readonly Span[] {
  const line = cross(a.pole, b.pole);
  const sinI = sqrt(dot(line, line));
  const sinWidth = angle / sinI;
  if (!(sinWidth < WIDEST_NODE)) return [span];

  let windows = NEVER;
  for (let side = -1; side <= 1; side += 2) {
    const ours = passageOf(a, line, side / sinI, sinWidth);
    const theirs = passageOf(b, line, side / sinI, sinWidth);
    if (ours.low > theirs.high + reach || theirs.low > ours.high + reach) continue;
    const width = asin(sinWidth);
    const shared = coincidences(timetableOf(a, ours, width, span), timetableOf(b, theirs, width, span), span);
    if (shared.length > 0) windows = merged([...windows, ...shared]);
  }
  return windows;
}

/** An arc near one node. */
interface Passage {
  /** Of the node's angle from the arc's middle. */
  cos: number;
  sin: number;
  /** e cos f and e sin f at the node, where f is the true anomaly. */
  eCos: number;
  eSin: number;
  /** The least 1 + e cos f anywhere near the node. */
  leastDivisor: number;
  low: number;
  high: number;
}

function passageOf(arc: Arc, line: Vector, toUnit: number, sinWidth: number): Passage {
  const cos = dot(line, arc.middle) * toUnit;
  const sin = dot(line, arc.ahead) * toUnit;
  const eCos = arc.eMiddle * cos + arc.eAhead * sin;
  const eSin = arc.eMiddle * sin - arc.eAhead * cos;
  const slack = arc.eSlack + sinWidth * (abs(eSin) + abs(eCos) * sinWidth);
  const leastDivisor = max(0, 1 + eCos - slack);
  const low = max(arc.low, arc.leastP / (1 + eCos + slack) - arc.ripple);
  const high = min(arc.high, arc.mostP / leastDivisor + arc.ripple);
  return { cos, sin, eCos, eSin, leastDivisor, low, high };
}

/** An object is near a node only within the leeway of `at`, and again each period. */
interface Timetable {
  at: Instant;
  leewayMs: number;
  periodMs: number;
}

/** Kepler's equation, read from the true anomaly to the mean, which takes no iteration. */
function timetableOf(arc: Arc, passage: Passage, width: number, span: Span): Timetable {
  const { cos, sin, eCos, eSin, leastDivisor } = passage;
  const root = sqrt(1 - eCos * eCos - eSin * eSin);
  const centre = 2 * atan(eSin / (1 + root + eCos)) + (root * eSin) / (1 + eCos);
  const meanWidth = (width * root * root * root) / (leastDivisor * leastDivisor);
  const msPerRadian = MINUTE / arc.rate;
  return {
    at: middleOf(span) + (atan2(sin, cos) - centre) * msPerRadian,
    leewayMs: min(PI, meanWidth + arc.lag) * msPerRadian,
    periodMs: 2 * PI * msPerRadian,
  };
}

function coincidences(a: Timetable, b: Timetable, span: Span): Span[] {
  const windows: Span[] = [];
  for (let ours = firstVisit(a, span.from); ours - a.leewayMs < span.to; ours += a.periodMs) {
    const from = max(span.from, ours - a.leewayMs);
    const to = min(span.to, ours + a.leewayMs);
    for (let theirs = firstVisit(b, from); theirs - b.leewayMs < to; theirs += b.periodMs) {
      windows.push({ from: max(from, theirs - b.leewayMs), to: min(to, theirs + b.leewayMs) });
    }
  }
  return windows;
}

/** The first visit to a node that is not over by `time`. */
const firstVisit = ({ at, leewayMs, periodMs }: Timetable, time: Instant): Instant =>
  at + periodMs * ceil((time - leewayMs - at) / periodMs);

function merged(windows: Span[]): Span[] {
  const result: Span[] = [];
  for (const { from, to } of windows.sort((a, b) => a.from - b.from)) {
    const last = result.at(-1);
    if (last && from <= last.to + 1) last.to = max(last.to, to);
    else result.push({ from, to });
  }
  return result;
}
