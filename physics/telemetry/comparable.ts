import { MINUTE } from "../time.ts";
import type { Series } from "./series.ts";

/** A channel that has moved this often, and only one way, is a counter or a consumable. */
const COUNTER_STEPS = 5;
/** A counter may wrap or be reset once in this many steps. */
const STEPS_PER_RESET = 100;
/** Sampling intervals within this ratio count as the same. */
const SAME_INTERVAL = 1.4;
/** How many intervals are looked at to find the usual one. */
const INTERVALS_SAMPLED = 500;

/** A channel and its healthy past in the same terms. */
export interface Comparable {
  recent: Series;
  /** The healthy recordings, one after another. */
  healthy: Series;
  /** The values are changes per minute, because the channel's level never comes back. */
  isRate: boolean;
}

export interface Extent {
  low: number;
  high: number;
}

export function findExtent(series: Series): Extent {
  const extent = { low: Infinity, high: -Infinity };
  for (const { value } of series) {
    extent.low = Math.min(extent.low, value);
    extent.high = Math.max(extent.high, value);
  }
  return extent;
}

/** Finite samples in order, one for each time. */
function clean(series: Series): Series {
  const isClean = (one: Series[number], index: number, all: Series) =>
    Number.isFinite(one.value) && (index === 0 || one.at > (all[index - 1]?.at ?? 0));
  if (series.every(isClean)) return series;
  return series
    .filter(({ at, value }) => Number.isFinite(at) && Number.isFinite(value))
    .sort((a, b) => a.at - b.at)
    .filter(isClean);
}

function countSteps(recordings: Series[]): { up: number; down: number } {
  const steps = { up: 0, down: 0 };
  for (const series of recordings)
    for (let index = 1; index < series.length; index++) {
      const step = (series[index]?.value ?? 0) - (series[index - 1]?.value ?? 0);
      if (step > 0) steps.up++;
      if (step < 0) steps.down++;
    }
  return steps;
}

/** Each rate is taken over most of an interval or more, since a shorter time would magnify the noise. */
function toRates(series: Series, intervalMs: number): Series {
  const rates: Series = [];
  let earlier = 0;
  for (const { at, value } of series) {
    const latest = at - 0.9 * intervalMs;
    while ((series[earlier + 1]?.at ?? Infinity) < latest) earlier++;
    const before = series[earlier];
    if (before && before.at < latest)
      rates.push({ at, value: ((value - before.value) * MINUTE) / (at - before.at) });
  }
  return rates;
}

const join = (recordings: Series[]): Series =>
  recordings.reduce((all, one) => (all.length > 0 ? all.concat(one) : one), []);

/** Drops samples that are not numbers, and turns a counter into its rate. */
export function makeComparable(series: Series, recordings: Series[]): Comparable {
  const [recent, healthy] = [clean(series), recordings.map(clean)];
  const { up, down } = countSteps(healthy);
  const [onward, resets] = [Math.max(up, down), Math.min(up, down)];
  if (onward < COUNTER_STEPS || resets * STEPS_PER_RESET > onward)
    return { recent, healthy: join(healthy), isRate: false };
  const intervalMs = Math.max(estimateIntervalMs(recent), estimateIntervalMs(join(healthy)));
  // Resets are ordinary only for a counter that has them in health.
  const ratesOf = (one: Series) =>
    toRates(one, intervalMs).filter(({ value }) => resets === 0 || value * (up - down) >= 0);
  return { recent: ratesOf(recent), healthy: join(healthy.map(ratesOf)), isRate: true };
}

/** The median time between samples, or 0 if there are too few. */
export function estimateIntervalMs(series: Series): number {
  const intervals: number[] = [];
  const stride = Math.ceil(series.length / INTERVALS_SAMPLED) | 1;
  for (let index = 1; index < series.length; index += stride)
    intervals.push(Math.abs((series[index]?.at ?? 0) - (series[index - 1]?.at ?? 0)));
  return Float64Array.from(intervals).sort()[(intervals.length - 1) >> 1] ?? 0;
}

/** Leaves samples out of a series that is sampled faster, so that a window of so many samples lasts as long. */
export function thinTo(series: Series, intervalMs: number): Series {
  const ratio = intervalMs / estimateIntervalMs(series);
  if (!(ratio > SAME_INTERVAL && Number.isFinite(ratio))) return series;
  return series.filter((_, index) => index % ratio < 1);
}
