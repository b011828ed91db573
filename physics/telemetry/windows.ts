import type { Series } from "./series.ts";

/** What is measured of each window of samples. Roughness is the mean size of a step between samples. */
export const FEATURES = ["mean", "lowest", "highest", "roughness", "spread"] as const;
export type Feature = (typeof FEATURES)[number];

const WIDTH = FEATURES.length;
/** A silence of more than this many sampling intervals is a gap, such as that between two passes. */
const GAP_INTERVALS = 8;
/** After this many intervals a sample has been missed. */
const MISSED_INTERVALS = 1.75;
/** A missed sample would distort a window shorter than this. */
const TOLERANT_LENGTH = 64;

/** Overlapping windows of one length. */
export interface Windows {
  length: number;
  /** The index of each window's first sample. */
  starts: number[];
  /** One row of `FEATURES` for each window. */
  features: Float64Array;
}

/** Measures the windows of `length` samples. None spans a gap, since the channel may have done anything there. */
export function measureWindows(series: Series, length: number, intervalMs: number): Windows {
  const missedMs = MISSED_INTERVALS * intervalMs;
  const starts = findStarts(series, length, length < TOLERANT_LENGTH ? missedMs : GAP_INTERVALS * intervalMs);
  const features = new Float64Array(starts.length * WIDTH);
  let row = 0;
  for (const start of starts) {
    let previous = series[start]?.value ?? 0;
    let lowest = previous;
    let highest = previous;
    let sum = previous;
    let steps = 0;
    let travel = 0;
    for (let index = start + 1; index < start + length; index++) {
      const value = series[index]?.value ?? 0;
      lowest = Math.min(lowest, value);
      highest = Math.max(highest, value);
      sum += value;
      if ((series[index]?.at ?? 0) - (series[index - 1]?.at ?? 0) <= missedMs) {
        travel += Math.abs(value - previous);
        steps++;
      }
      previous = value;
    }
    features[row++] = sum / length;
    features[row++] = lowest;
    features[row++] = highest;
    features[row++] = travel / Math.max(1, steps);
    features[row++] = highest - lowest;
  }
  return { length, starts, features };
}

function findStarts(series: Series, length: number, gapMs: number): number[] {
  const stride = Math.max(Math.min(length, 2), length / 4);
  const starts: number[] = [];
  let next = 0;
  for (let last = 0; last < series.length; last++) {
    const silenceMs = (series[last + 1]?.at ?? Infinity) - (series[last]?.at ?? 0);
    // Time runs backwards where one recording follows another.
    if (silenceMs >= 0 && silenceMs <= gapMs) continue;
    const final = last + 1 - length;
    for (let start = next; start < final; start += stride) starts.push(start);
    if (final >= next) starts.push(final);
    next = last + 1;
  }
  return starts;
}
