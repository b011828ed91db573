import { add, dot, norm, scale, subtract, type Vector } from "../orbit/vector.ts";
import { type Instant, SECOND, type Span } from "../time.ts";

/** One object's position from another, in metres. Undefined when either does not exist. */
type Separation = (at: Instant) => Vector | undefined;

/** Short against any orbit, so that the squared distance is nearly a cubic within one. */
const CELL_MS = 120 * SECOND;
/** More than twice the escape speed, and more than twice the gravity, at the Earth's surface. */
const MAX_CLOSING_MPS = 25_000;
const MAX_ACCELERATION_MPS2 = 25;
/** SGP4's velocity is not the derivative of its position, so slopes come from positions this far each way. */
const SLOPE_STEP_MS = 4 * SECOND;
const TOLERANCE_MS = 0.002;
const MAX_ITERATIONS = 40;

/** The times within a span at which the distance has a local minimum that may be within `reachM`. */
export function minimaOf(separation: Separation, span: Span, reachM: number): Instant[] {
  const minima: Instant[] = [];
  let start = separation(span.from);
  let last: Slope | undefined;
  for (let from = span.from; from < span.to; ) {
    const clearMs = start ? ((norm(start) - reachM) / MAX_CLOSING_MPS) * SECOND : 0;
    if (from + clearMs > span.to) break;
    const to = Math.min(span.to, from + Math.max(CELL_MS, clearMs));
    const end = separation(to);
    if (clearMs < CELL_MS && start && end && leastDistanceM(start, end, to - from) <= reachM) {
      const first = last?.at === from ? last : slopeAt(separation, from);
      last = slopeAt(separation, to);
      const bracket = bracketIn(separation, first, last, dot(end, end) - dot(start, start));
      if (bracket) minima.push(bottomOf(separation, ...bracket));
    }
    from = to;
    start = end;
  }
  return minima;
}

/** A lower bound: the distance to the straight line between two positions, less the most that a path can sag. */
function leastDistanceM(start: Vector, end: Vector, lengthMs: number): number {
  const chord = subtract(end, start);
  const share = Math.min(1, Math.max(0, -dot(start, chord) / dot(chord, chord) || 0));
  return norm(add(start, scale(chord, share))) - (MAX_ACCELERATION_MPS2 * (lengthMs / SECOND) ** 2) / 8;
}

/** The rate of change of the squared distance, in m² a millisecond. */
interface Slope {
  at: Instant;
  value: number;
}

function slopeAt(separation: Separation, at: Instant): Slope {
  const [before, after] = [separation(at - SLOPE_STEP_MS), separation(at + SLOPE_STEP_MS)];
  const rise = before && after ? dot(after, after) - dot(before, before) : Number.NaN;
  return { at, value: rise / (2 * SLOPE_STEP_MS) };
}

/** A time when the objects are closing and a later one when they are not. `riseM2` is the change over the cell. */
function bracketIn(
  separation: Separation,
  first: Slope,
  last: Slope,
  riseM2: number,
): [Slope, Slope] | undefined {
  if (first.value < 0 && last.value >= 0) return [first, last];

  // Objects that drift past each other can close and part again between two like slopes. Look where the
  // parabola that fits both slopes and their mean has its extreme.
  const bow = 3 * (first.value + last.value) - (6 * riseM2) / (last.at - first.at);
  const share = 0.5 - (last.value - first.value) / (2 * bow);
  if (!(share > 0 && share < 1)) return undefined;
  const between = slopeAt(separation, first.at + share * (last.at - first.at));
  if (first.value < 0 && between.value >= 0) return [first, between];
  return between.value < 0 && last.value >= 0 ? [between, last] : undefined;
}

/** Where the slope is zero, by false position with the Illinois rule. A fast pass takes one or two steps. */
function bottomOf(separation: Separation, closing: Slope, parting: Slope): Instant {
  let [kept, latest] = [closing, parting];
  for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
    const at = latest.at - (latest.value * (latest.at - kept.at)) / (latest.value - kept.value);
    if (!(Math.abs(at - latest.at) > TOLERANCE_MS)) break;
    const next = slopeAt(separation, at);
    kept = next.value < 0 === latest.value < 0 ? { at: kept.at, value: kept.value / 2 } : latest;
    latest = next;
  }
  return latest.at;
}
