import type { Series } from "../../physics/telemetry/series.ts";
import { DAY, HOUR, type Instant, MINUTE, type Span } from "../../physics/time.ts";
import type { Vehicle } from "../../policy/fleet/vehicle.ts";

export type ReadHistory = (channel: string, span: Span) => Promise<Series>;

/** Remembers the histories that it has read, so that a week is not fetched again every few minutes. */
export function cacheHistory(read: ReadHistory, vehicle: Vehicle, now: () => Instant): ReadHistory {
  const known = new Map<string, { span: Span; readTo: Instant; series: Series }>();
  // What was recorded on board comes down late, so the newest part is always read again.
  const unsettled = vehicle.stations.length > 0 ? DAY : HOUR;

  return async (channel, span) => {
    const before = known.get(channel);
    const settledTo =
      before && before.span.from <= span.from ? Math.floor((before.readTo - unsettled) / MINUTE) * MINUTE : 0;
    const from = Math.max(span.from, settledTo);
    const kept = before?.series.filter(({ at }) => span.from <= at && at < from && at <= span.to) ?? [];
    const fresh = from <= span.to ? await read(channel, { from, to: span.to }) : [];
    const series = [...kept, ...fresh];
    // A short look at a channel must not push out the long one that a detector repeats.
    const longest = !before || span.to - span.from >= before.span.to - before.span.from;
    if (longest) known.set(channel, { span, readTo: Math.min(span.to, now()), series: [...series] });
    return series;
  };
}
