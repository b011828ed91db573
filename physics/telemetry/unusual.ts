import type { Span } from "../time.ts";
import {
  type Comparable,
  type Extent,
  estimateIntervalMs,
  findExtent,
  makeComparable,
  thinTo,
} from "./comparable.ts";
import { HealthyWindows, type WindowDifference } from "./healthy-windows.ts";
import { median, type Series, within } from "./series.ts";
import { measureWindows, type Windows } from "./windows.ts";
import { type Baseline, describeSpan } from "./wording.ts";

// docs/faults.md gives the method, and how these settings were chosen.
const WINDOW_SAMPLES = [1, 4, 16, 64, 256];
/** A length of window is used only if the healthy past has this many of them. */
const LEAST_WINDOWS = 13;
/** No window is unusual that is nearer than this to a healthy one. */
const LEAST_DISTANCE = 0.5;
/** The threshold, as a multiple of how far healthy windows are from each other. */
const MARGIN = 1.5;
/** Channels drift with the seasons, so a span should also stand out by this much from its recording's median. */
const CONTRAST = 4;
/** The share of a recording that shows how far it had drifted when it began. */
const OPENING = 0.1;
/** A span that has crossed the threshold extends for as long as it stays above this share of it. */
const RELEASE = 0.7;
/** Spans this few sampling intervals apart are one event. */
const JOIN_INTERVALS = 128;
/** A span with this score is reported however strong the others are. */
const CLEAR_SCORE = 10;
/** The share of a recording that stands in for the healthy past, if all of it is unlike that. */
const OWN_BASELINE = 1 / 3;
const MEDIAN_WINDOWS = 32;

interface UnusualSpan extends Span {
  /** How many times the channel's threshold it reached. It is above 1, and comparable between channels. */
  score: number;
  /** Such as "It rose to 41.2. When healthy it runs from 18 to 25.5." */
  says: string;
}

export interface ChangedChannel extends UnusualSpan {
  field: string;
}

/** A recording's windows of one length, beside the healthy ones. */
interface Comparison {
  series: Series;
  windows: Windows;
  healthy: HealthyWindows;
  threshold: number;
}

interface Finding extends Span {
  score: number;
  findDifference: () => WindowDifference;
}

/** The size of a change that matters. A constant has no range, so it is one count, or else the value itself. */
function measureRange({ low, high }: Extent, isRate: boolean): number {
  const size = Math.max(Math.abs(low), Math.abs(high));
  if (isRate) return Math.max(high - low, size);
  if (high - low > size * 1e-12) return high - low;
  return Number.isInteger(low) ? 1 : size;
}

/** The threshold that a span must pass to stand out from the rest of its recording. */
function allowForDrift({ windows, healthy, threshold }: Comparison): number {
  function medianDistance(rows: number): number {
    const count = Math.min(MEDIAN_WINDOWS, rows);
    const distances = Array.from({ length: count }, (_, index) =>
      healthy.measureDistance(windows, Math.floor((index * rows) / count), threshold / CONTRAST),
    );
    return median(distances) ?? 0;
  }
  // A fault that sets in and lasts for most of the recording is not drift.
  const rows = windows.starts.length;
  return Math.max(
    threshold,
    CONTRAST * Math.min(medianDistance(rows), medianDistance(Math.ceil(OPENING * rows))),
  );
}

/** The runs of windows that pass a limit. A window that holds an earlier finding would blur its edges, so it only adds to its score. */
function findRuns(
  { series, windows, healthy, threshold }: Comparison,
  limit: number,
  found: Finding[],
): Finding[] {
  const runs: (Span & { distance: number; peak: number })[] = [];
  let next = 0;
  windows.starts.forEach((start, row) => {
    const distance = healthy.measureDistance(windows, row, RELEASE * limit);
    if (distance <= RELEASE * limit) return;
    const [from, to] = [series[start]?.at ?? 0, series[start + windows.length - 1]?.at ?? 0];
    while ((found[next]?.to ?? Infinity) < from) next++;
    const held = found[next];
    if (held && held.from <= to) {
      held.score = Math.max(held.score, distance / threshold);
      return;
    }
    const run = runs.at(-1);
    if (!run || run.to < (series[start - 1]?.at ?? from)) runs.push({ from, to, distance, peak: row });
    else Object.assign(run, { to }, distance > run.distance && { distance, peak: row });
  });
  return runs
    .filter(({ distance }) => distance > limit)
    .map(({ from, to, distance, peak }) => ({
      from,
      to,
      score: distance / threshold,
      findDifference: () => healthy.findDifference(windows, peak),
    }));
}

function joinNear(findings: Finding[], apartMs: number): Finding[] {
  const joined: Finding[] = [];
  for (const finding of findings) {
    const last = joined.at(-1);
    if (!last || finding.from - last.to > apartMs) joined.push({ ...finding });
    else
      Object.assign(last, finding.score > last.score && finding, {
        from: last.from,
        to: Math.max(last.to, finding.to),
      });
  }
  return joined;
}

/** Searches with the shortest windows first, since they place an event best. */
function search(comparisons: Comparison[], limitOf: (comparison: Comparison) => number): Finding[] {
  let found: Finding[] = [];
  for (const one of comparisons)
    found = found.concat(findRuns(one, limitOf(one), found)).sort((a, b) => a.from - b.from);
  return found;
}

/** Leaves out faint findings beside a strong one. */
function keepClear(findings: Finding[]): Finding[] {
  const strongest = findings.reduce((most, { score }) => Math.max(most, score), 0);
  return findings.filter(({ score }) => score >= Math.min(CLEAR_SCORE, Math.cbrt(strongest)));
}

/** One comparison for each length of window that the healthy past has enough of. */
function compareWindows({ recent, healthy }: Comparable, range: number, intervalMs: number): Comparison[] {
  const thinned = [thinTo(recent, intervalMs), thinTo(healthy, intervalMs)] as const;
  return WINDOW_SAMPLES.flatMap((length) => {
    // Single samples need no common rate, and thinning could drop a spike.
    const [now, past] = length === 1 ? [recent, healthy] : thinned;
    const pastWindows = measureWindows(past, length, intervalMs);
    if (pastWindows.starts.length < LEAST_WINDOWS) return [];
    const known = new HealthyWindows(pastWindows, range);
    const threshold = MARGIN * known.measureOwnNovelty(LEAST_DISTANCE / MARGIN);
    return [{ series: now, windows: measureWindows(now, length, intervalMs), healthy: known, threshold }];
  });
}

function findEvents(channel: Comparable, baseline: Baseline): UnusualSpan[] {
  const { recent, healthy, isRate } = channel;
  if (healthy.length < LEAST_WINDOWS) return [];
  const extent = findExtent(healthy);
  const intervalMs = Math.max(estimateIntervalMs(recent), estimateIntervalMs(healthy));
  const comparisons = compareWindows(channel, measureRange(extent, isRate), intervalMs);

  // If nothing stands out, the whole recording may be unusual.
  let findings = search(comparisons, allowForDrift);
  if (findings.length === 0 && comparisons.some((one) => allowForDrift(one) > one.threshold))
    findings = search(comparisons, ({ threshold }) => threshold);

  return joinNear(keepClear(findings), JOIN_INTERVALS * intervalMs).map(
    ({ from, to, score, findDifference }) => ({
      from,
      to,
      score,
      says: describeSpan(within(recent, { from, to }), findDifference(), { extent, isRate, baseline }),
    }),
  );
}

/** Whether there are enough samples to say if a channel is unlike its healthy self. */
export const canJudge = (recent: Series, healthy: Series): boolean =>
  recent.length > 0 && healthy.length >= LEAST_WINDOWS;

/**
 * The spans in which a channel is unlike its healthy recordings, oldest first. It is `undefined` if there are too few
 * samples to tell, which must not be shown as "nothing unusual".
 */
export function findUnusualSpans(series: Series, healthyRecordings: Series[]): UnusualSpan[] | undefined {
  const channel = makeComparable(series, healthyRecordings);
  const { recent, healthy } = channel;
  if (!canJudge(recent, healthy)) return undefined;
  const spans = findEvents(channel, "healthy");

  // One span over a whole recording would hide what happened in it, so look for changes since it began.
  const [first] = spans;
  const [early, middle] = [recent[Math.floor((OPENING * recent.length) / 2)], recent[recent.length >> 1]];
  if (!(first && early && middle && first.from <= early.at && first.to >= middle.at)) return spans;
  const split = Math.floor(OWN_BASELINE * recent.length);
  const changes = findEvents(
    { ...channel, recent: recent.slice(split), healthy: recent.slice(0, split) },
    "opening",
  );
  if (changes.length === 0) return spans;
  return changes.map((change) => ({
    ...change,
    score: Math.max(change.score, first.score),
    says: `${change.says} The recording was also unusual from its start. ${first.says}`,
  }));
}

/**
 * The channels that changed during a span, the most changed first, each with its strongest event. A channel is
 * compared with its own samples from before the span. One that did not change, or has too few samples, is left out.
 */
export function rankChangedChannels(channels: Record<string, Series>, during: Span): ChangedChannel[] {
  const byScore = (a: UnusualSpan, b: UnusualSpan) => b.score - a.score;
  return Object.entries(channels)
    .flatMap(([field, series]) => {
      const before = series.filter(({ at }) => at < during.from);
      const [strongest] = findUnusualSpans(within(series, during), [before])?.sort(byScore) ?? [];
      return strongest ? [{ field, ...strongest }] : [];
    })
    .sort(byScore);
}
