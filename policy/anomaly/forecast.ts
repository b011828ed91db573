import { type ChannelDrift, findDrift, horizonOf, whenDriftReaches } from "../../physics/telemetry/drift.ts";
import type { Series } from "../../physics/telemetry/series.ts";
import { DAY, type Instant, MINUTE, type Span } from "../../physics/time.ts";
import { type AsBuilt, valueOn } from "../fleet/as-built.ts";
import type { Channel } from "../fleet/channels.ts";
import { hasPasses } from "../fleet/schedule.ts";
import type { Vehicle } from "../fleet/vehicle.ts";

// When a channel will reach its limit as built, and when it would have reached the drawing's.

const MAX_AHEAD = 30 * DAY;

export interface LimitForecast {
  channel: string;
  says: string;
  unit: string;
  limit: AsBuilt;
  latest: Series[number];
  /** The latest reading is already past the limit as built. `reachesAt` is then when it crossed. */
  isPast: boolean;
  reachesAt: Instant;
  /** When it reaches the drawing's limit, if that is another and is still ahead. */
  drawingAt?: Instant;
  drift?: ChannelDrift;
}

/** A channel's limit on one side. One that no record is behind is the same as built and as drawn. */
export function limitOf(channel: Channel, side: "min" | "max"): AsBuilt | undefined {
  const value = channel[side];
  return channel.limits[side] ?? (value === undefined ? undefined : { drawing: value });
}

export const canBeForecast = ({ flag, time, min, max }: Channel): boolean =>
  !flag && !time && (min ?? max) !== undefined;

/** Telemetry that ends before this is stale. Without its passes, a vehicle that has them is allowed a day's silence. */
export function findFreshFrom(vehicle: Vehicle, now: Instant, passes?: Span[]): Instant {
  const heardAt = passes?.findLast(({ to }) => to <= now)?.from ?? now - (hasPasses(vehicle) ? DAY : 0);
  return heardAt - vehicle.staleAfterMin * MINUTE;
}

function forecastSide(channel: Channel, series: Series, side: "min" | "max"): LimitForecast | undefined {
  const [limit, latest] = [limitOf(channel, side), series.at(-1)];
  if (!limit || !latest) return undefined;
  const direction = side === "max" ? 1 : -1;
  const isBeyond = (value: number, bound: number) => direction * (value - bound) > 0;
  const asBuilt = valueOn("as_built", limit);
  const drift = findDrift(series, direction);
  const hasOwnDrawing = limit.drawing !== asBuilt && !isBeyond(latest.value, limit.drawing);
  const drawingAt = drift && hasOwnDrawing ? whenDriftReaches(drift, limit.drawing) : undefined;
  const known = {
    channel: channel.name,
    says: channel.says,
    unit: channel.unit,
    limit,
    latest,
    drawingAt,
    drift,
  };

  if (isBeyond(latest.value, asBuilt)) {
    const crossing = series[series.findLastIndex(({ value }) => !isBeyond(value, asBuilt)) + 1] ?? latest;
    return { ...known, isPast: true, reachesAt: crossing.at };
  }
  if (!drift) return undefined;
  const reachesAt = whenDriftReaches(drift, asBuilt);
  const isInSight = reachesAt <= Math.min(horizonOf(drift), latest.at + MAX_AHEAD);
  return isInSight ? { ...known, isPast: false, reachesAt } : undefined;
}

/** The limit that a channel has passed or is drifting to, if any. Samples that end before `freshFrom` give none. */
export function forecastLimit(
  channel: Channel,
  series: Series,
  freshFrom: Instant,
): LimitForecast | undefined {
  if (!canBeForecast(channel) || (series.at(-1)?.at ?? 0) < freshFrom) return undefined;
  return (["min", "max"] as const)
    .flatMap((side) => forecastSide(channel, series, side) ?? [])
    .sort((a, b) => a.reachesAt - b.reachesAt)[0];
}

/** An estimate wanders with the noise, and a deadline that moves earlier pages again, so only a real change counts. */
export function hasForecastChanged(
  old: LimitForecast | undefined,
  fresh: LimitForecast | undefined,
  now: Instant,
): boolean {
  if (!old || !fresh) return old !== fresh;
  if (old.channel !== fresh.channel || old.isPast !== fresh.isPast) return true;
  if (valueOn("as_built", old.limit) !== valueOn("as_built", fresh.limit)) return true;
  const tolerance = Math.max(5 * MINUTE, (old.reachesAt - now) / 5);
  return !fresh.isPast && Math.abs(fresh.reachesAt - old.reachesAt) > tolerance;
}
