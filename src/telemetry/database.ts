import pLimit from "p-limit";
import type { TelemetrySource } from "../../handlers/ports/ground.ts";
import type { Series } from "../../physics/telemetry/series.ts";
import { DAY, type Instant, MINUTE, SECOND, type Span } from "../../physics/time.ts";
import { channelsOf } from "../../policy/fleet/channels.ts";
import type { Vehicle } from "../../policy/fleet/vehicle.ts";
import { frameOf } from "../links/real-link.ts";
import { cacheHistory } from "./history-cache.ts";

/** A time-series database that holds one vehicle's telemetry. */
export interface TelemetryDatabase {
  /** The query that reads a channel. Throws if the channel's `source` is not one that may be run. */
  queryOf(channel: string): string;
  /** A channel's good samples at their true times, oldest first: at least the last of every `stepMs`. */
  read(channel: string, span: Span, stepMs: number): Promise<Series>;
  /** Says what answers, or throws. */
  ping(): Promise<string>;
  /** Throws if the database cannot tell when a channel's samples were generated. */
  checkTimes?(channel: string, span: Span): Promise<void>;
}

/** Fine enough to tell a reading from before a command from one after it. */
const LATEST_STEP = 5 * SECOND;

/** As milliseconds this is in 1973, and as seconds in 5138, so a smaller time must be in seconds. */
const LEAST_TIME_MS = 1e11;

const QUERIES_AT_ONCE = 4;

export function databaseSource(
  database: TelemetryDatabase,
  vehicle: Vehicle,
  now: () => Instant,
): TelemetrySource {
  const times = new Set(channelsOf(vehicle).flatMap(({ name, time }) => (time ? name : [])));
  // The reading that confirms a command must not wait behind a week of history.
  const [forLatest, forHistory] = [pLimit(QUERIES_AT_ONCE), pLimit(QUERIES_AT_ONCE)];

  async function read(channel: string, { from, to }: Span, stepMs: number): Promise<Series> {
    const span = { from: Math.ceil(from), to: Math.floor(Math.min(to, now())) };
    const series = span.from <= span.to ? await database.read(channel, span, stepMs) : [];
    if (!times.has(channel)) return series;
    return series.map(({ at, value }) => ({
      at,
      value: value < LEAST_TIME_MS ? Math.round(value * SECOND) : value,
    }));
  }
  const history = cacheHistory((channel, span) => forHistory(read, channel, span, MINUTE), DAY, now);

  return {
    async latest(_, channels) {
      const fresh = { from: now() - vehicle.staleAfterMin * MINUTE, to: now() };
      const readings = await Promise.all(
        channels.map(async (field) => {
          const series = await forLatest(read, field, fresh, LATEST_STEP);
          return series.slice(-1).map((sample) => ({ field, ...sample }));
        }),
      );
      return frameOf(readings.flat(), vehicle, now());
    },
    history: (_, channel, span) => history(channel, span),
  };
}

/** Cuts a span into pieces of at most `length`, oldest first. Each ends where the next begins. */
export function splitSpan({ from, to }: Span, length: number): Span[] {
  const count = Math.max(1, Math.ceil((to - from) / length));
  return Array.from({ length: count }, (_, index) => {
    const end = to - (count - 1 - index) * length;
    return { from: Math.max(from, end - length), to: end };
  });
}

/** The last sample of each step, from samples that are in order. */
export const lastOfEach = (series: Series, stepMs: number): Series => [
  ...new Map(series.map((sample) => [Math.floor(sample.at / stepMs), sample])).values(),
];
