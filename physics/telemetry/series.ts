import type { Instant, Span } from "../time.ts";

/** One telemetry field's samples, oldest first. */
export type Series = { at: Instant; value: number }[];

/** Samples as a ground system may give them, made fit to compute with: in order, finite and not from the future. */
export const usable = (series: Series, now: Instant): Series =>
  series.filter(({ at, value }) => at <= now && Number.isFinite(value)).sort((a, b) => a.at - b.at);

export const within = (series: Series, { from, to }: Span): Series =>
  series.filter(({ at }) => at >= from && at <= to);

/** Looks up a field's value at a time: that of its last sample by then. Fields are seldom sampled together. */
export function valueAt(series: Series, time: Instant): number | undefined {
  let [low, high] = [0, series.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((series[middle]?.at ?? time) <= time) low = middle + 1;
    else high = middle;
  }
  return series[low - 1]?.value;
}

/** A series with a sample added at `time`, on the line between its neighbours. */
export function splitAt(series: Series, time: Instant): Series {
  const index = series.findIndex(({ at }) => at >= time);
  const [before, after] = [series[index - 1], series[index]];
  if (!before || !after || after.at === time) return series;
  const value = before.value + ((after.value - before.value) * (time - before.at)) / (after.at - before.at);
  return series.toSpliced(index, 0, { at: time, value });
}

/** Each unbroken stretch of samples that pass a test. A silence longer than `gap` breaks a stretch. */
export function runsOf(series: Series, passes: (value: number) => boolean, gap: number): Span[] {
  const runs: Span[] = [];
  let run: Span | undefined;
  for (const { at, value } of series) {
    if (!passes(value)) run = undefined;
    else if (run && at - run.to <= gap) run.to = at;
    else {
      run = { from: at, to: at };
      runs.push(run);
    }
  }
  return runs;
}

export const mean = (values: number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length;

export const median = (values: number[]): number | undefined =>
  values.toSorted((a, b) => a - b)[values.length >> 1];

/** The usual time between samples. */
export const cadence = (series: Series): number | undefined =>
  median(series.slice(1).map(({ at }, index) => at - (series[index]?.at ?? at)));

/** The mean of each period that has samples. Periods count from 1970, so a finished one never changes. */
export function averaged(series: Series, period: number): Series {
  const means: Series = [];
  let count = 0;
  for (const { at, value } of series) {
    const last = means.at(-1);
    if (last && Math.floor(last.at / period) === Math.floor(at / period)) {
      count += 1;
      last.at += (at - last.at) / count;
      last.value += (value - last.value) / count;
    } else {
      count = 1;
      means.push({ at, value });
    }
  }
  return means;
}
