import { type Instant, MINUTE } from "../../physics/time.ts";
import { formatDuration, formatUtc } from "../../policy/figures.ts";
import { withUnit } from "../../policy/fleet/as-built.ts";
import type { Channel } from "../../policy/fleet/channels.ts";
import { keepPresent } from "./fact.ts";

export interface ChannelReading {
  at: Instant;
  value: number;
}

/** A reading that is older than this is given with its age. */
const FRESH_FOR = 5 * MINUTE;

function formatValue({ flag, time, unit }: Channel, value: number, now: Instant): string {
  if (flag && (value === 0 || value === 1)) return value ? "yes" : "no";
  if (time) return value > 0 ? formatUtc(value, now) : "none";
  return withUnit(value, unit);
}

export const describeAge = (at: Instant, now: Instant): string =>
  `at ${formatUtc(at, now)}${now - at > FRESH_FOR ? `, ${formatDuration(now - at)} ago` : ""}`;

/** "18 % at 03:02 UTC, under its limit of 20 %". */
export function describeReading(channel: Channel, reading: ChannelReading | undefined, now: Instant): string {
  if (!reading) return "unknown, since telemetry has no recent reading";
  const { min, max, unit } = channel;
  const { value, at } = reading;
  return keepPresent([
    `${formatValue(channel, value, now)} ${describeAge(at, now)}`,
    min !== undefined && `${value < min ? "⚠ under its" : "with a"} lower limit of ${withUnit(min, unit)}`,
    max !== undefined && `${value > max ? "⚠ over its" : "with an"} upper limit of ${withUnit(max, unit)}`,
  ]).join(", ");
}
