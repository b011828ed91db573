import { HOUR, type Instant, MINUTE } from "../time.ts";
import { mean, type Series } from "./series.ts";
import { fitSharedSlope } from "./trend.ts";

// Whether a channel is moving steadily one way. A step, noise, and the rising half of an orbit's swing are not.

/** From 10 minutes to 43 hours, the longest first. */
const WINDOWS = Array.from({ length: 9 }, (_, index) => 10 * MINUTE * 2 ** (8 - index));
/** Two orbits, in which a channel shows how far it swings by itself. */
const SWING = 3.5 * HOUR;
/** How much history `findDrift` can use. */
export const DRIFT_HISTORY = 48 * HOUR;

const LEAST_SAMPLES = 8;
/** A slope counts if it is this many standard errors from level. */
const LEAST_SIGNIFICANCE = 6;
/** A line is carried forward for at most this many times the span that it was fitted to. */
const MAX_EXTRAPOLATION = 20;

export interface ChannelDrift {
  /** The span of the samples that show it. */
  from: Instant;
  to: Instant;
  /** Where its line is at `to`. The line runs along the peaks of any swing, since they reach a limit first. */
  level: number;
  perHour: number;
}

const highest = (series: Series): number =>
  series.reduce((most, { value }) => Math.max(most, value), -Infinity);

function deepestFall(series: Series): number {
  let [peak, deepest] = [-Infinity, 0];
  for (const { value } of series) {
    peak = Math.max(peak, value);
    deepest = Math.max(deepest, peak - value);
  }
  return deepest;
}

const centreOf = (series: Series) => ({
  at: mean(series.map(({ at }) => at)),
  value: mean(series.map(({ value }) => value)),
});

/** Each quarter of the samples must be above the last by a fair share of the slope, which a step is not. */
function risesThroughout(samples: Series, perHour: number): boolean {
  const size = samples.length / 4;
  const centres = [0, 1, 2, 3].map((index) => centreOf(samples.slice(index * size, (index + 1) * size)));
  return centres.every(({ at, value }, index) => {
    const last = centres[index - 1];
    return !last || value - last.value >= (perHour * (at - last.at)) / HOUR / 3;
  });
}

function fitRise(series: Series, from: Instant): (ChannelDrift & { error: number }) | undefined {
  const samples = series.filter(({ at }) => at >= from);
  const [first, last] = [samples[0], samples.at(-1)];
  if (!first || !last) return undefined;
  const points = samples.map(({ at, value }) => ({ x: (at - last.at) / HOUR, y: value }));
  const fit = fitSharedSlope([points], LEAST_SAMPLES - 2);
  if (!fit || fit.slope <= LEAST_SIGNIFICANCE * fit.error || !risesThroughout(samples, fit.slope))
    return undefined;

  const rise = (fit.slope * (last.at - first.at)) / HOUR;
  const earlier = series.slice(0, -samples.length);
  const swingFrom = (earlier.at(-1)?.at ?? 0) - SWING;
  const swing = earlier.filter(({ at }) => at >= swingFrom);
  if (highest(samples) - highest(swing) < rise / 2 || rise < deepestFall(swing)) return undefined;

  // Each sample, carried along the slope to the time of the last.
  const carried = points.map(({ x, y }) => y - fit.slope * x);
  const line = mean(carried);
  const scatter = Math.sqrt(mean(carried.map((value) => (value - line) ** 2)));
  const hasLeftLine = Math.abs(last.value - line) > 3.5 * scatter + rise / 100;
  const peaks = carried.toSorted((a, b) => a - b)[Math.floor(0.95 * carried.length)] ?? line;
  return hasLeftLine
    ? undefined
    : { from: first.at, to: last.at, level: peaks, perHour: fit.slope, error: fit.error };
}

/**
 * A steady rise (`direction` 1) or fall (-1) that lasts up to the last sample. The longest window that shows one
 * counts, unless a shorter one is clearly steeper.
 */
export function findDrift(series: Series, direction: 1 | -1): ChannelDrift | undefined {
  const rising = series.map(({ at, value }) => ({ at, value: direction * value }));
  const end = series.at(-1)?.at ?? 0;
  const [longest, ...shorter] = WINDOWS.flatMap((window) => fitRise(rising, end - window) ?? []);
  if (!longest) return undefined;
  const { from, to, level, perHour } = shorter.reduce(
    (best, one) => (one.perHour - 3 * one.error > 1.05 * best.perHour ? one : best),
    longest,
  );
  return { from, to, level: direction * level, perHour: direction * perHour };
}

/** When a drift's line comes to a value, or `to` if it is already past it. */
export const whenDriftReaches = ({ to, level, perHour }: ChannelDrift, value: number): Instant =>
  to + Math.max(0, Math.round(((value - level) / perHour) * HOUR));

/** Beyond this time a drift says nothing. */
export const horizonOf = ({ from, to }: ChannelDrift): Instant => to + MAX_EXTRAPOLATION * (to - from);
