import type { Series } from "../../physics/telemetry/series.ts";
import { DAY, HOUR, type Instant, MINUTE, type Span } from "../../physics/time.ts";
import { hasPasses } from "../../policy/fleet/schedule.ts";
import type { Vehicle } from "../../policy/fleet/vehicle.ts";

type ReadHistory = (channel: string, span: Span) => Promise<Series>;

/** What was recorded on board comes down in a later pass, so a link's newest history is not final for this long. */
export const unsettledOnLink = (vehicle: Vehicle): number => (hasPasses(vehicle) ? DAY : HOUR);

/** About 8 MB for each vehicle: a week of 15 channels. The histories that were read longest ago are forgotten first. */
const MAX_SAMPLES = 150_000;

const LONGEST_GAP = 5 * MINUTE;

/** Where the readings of a span first break off, or its end if they never do. */
function findFirstGap(series: Series, { from, to }: Span): Instant {
  let lastAt = from;
  for (const { at } of series) {
    if (at - lastAt > LONGEST_GAP) break;
    lastAt = Math.max(lastAt, at);
  }
  return Math.min(lastAt, to);
}

/**
 * Remembers the histories that it has read, so that a week is not fetched again every few minutes: only its last `unsettledMs`,
 * or from the first gap of its last day. A later pass may fill that, even if the vehicle's file lists none: contacts also come over HTTP.
 */
export function cacheHistory(read: ReadHistory, unsettledMs: number, now: () => Instant): ReadHistory {
  const known = new Map<string, { span: Span; readTo: Instant; series: Series }>();

  function keepWithinLimit(): void {
    let samples = [...known.values()].reduce((sum, { series }) => sum + series.length, 0);
    for (const [channel, { series }] of known) {
      if (samples <= MAX_SAMPLES) return;
      samples -= series.length;
      known.delete(channel);
    }
  }

  return async (channel, span) => {
    const before = known.get(channel);
    const settledTo =
      before && before.span.from <= span.from
        ? findFirstGap(before.series, {
            from: Math.max(before.span.from, before.readTo - DAY),
            to: before.readTo - unsettledMs,
          })
        : 0;
    const from = Math.max(span.from, Math.floor(settledTo / MINUTE) * MINUTE);
    const kept = before?.series.filter(({ at }) => span.from <= at && at < from && at <= span.to) ?? [];
    const fresh = from <= span.to ? await read(channel, { from, to: span.to }) : [];
    const series = [...kept, ...fresh];
    // A short look at a channel must not push out the long one that a detector repeats.
    // After an hour without that one, it is no longer being repeated.
    const longest =
      !before || span.to - span.from >= before.span.to - before.span.from || span.to - before.readTo > HOUR;
    known.delete(channel);
    known.set(channel, longest ? { span, readTo: Math.min(span.to, now()), series: [...series] } : before);
    keepWithinLimit();
    return series;
  };
}
