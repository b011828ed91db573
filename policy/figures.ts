import { DAY, HOUR, type Instant, iso, MINUTE, type Span } from "../physics/time.ts";

// How figures are written wherever a person reads them.

function onClock(instant: Instant, now: Instant | undefined, digits: number): string {
  const time = `${iso(instant).slice(11, 11 + digits)} UTC`;
  if (now !== undefined && Math.floor(instant / DAY) === Math.floor(now / DAY)) return time;
  const [, day, month, year] = new Date(instant).toUTCString().split(" ");
  const farOff = now !== undefined && Math.abs(now - instant) > 180 * DAY;
  return `${Number(day)} ${month}${farOff ? ` ${year}` : ""} ${time}`;
}

/** "03:30 UTC", with the date unless it is that of `now`. Seconds are dropped, so a deadline is never shown late. */
export const formatUtc = (instant: Instant, now?: Instant): string => onClock(instant, now, 5);

/** Both ends have their date unless it began today, or a span from yesterday to today would read as one within yesterday. */
export function formatSpan({ from, to }: Span, now?: Instant): string {
  const beganToday = now !== undefined && Math.floor(from / DAY) === Math.floor(now / DAY);
  return `${formatUtc(from, now)} to ${formatUtc(to, beganToday ? now : undefined)}`;
}

export const formatUtcSeconds = (instant: Instant, now?: Instant): string => onClock(instant, now, 8);

export function formatDuration(ms: number): string {
  if (ms < MINUTE) return "under 1 min";
  if (ms < 2 * HOUR) return `${Math.floor(ms / MINUTE)} min`;
  return ms < 2 * DAY ? `${Math.floor(ms / HOUR)} h` : `${(ms / DAY).toFixed(1)} days`;
}

export const formatProbability = (pc: number): string => (pc < 1e-12 ? "under 1e-12" : pc.toExponential(1));

export const formatDistance = (metres: number): string =>
  metres < 999.5 ? `${Math.round(metres)} m` : `${(metres / 1000).toFixed(1)} km`;

export const formatSpeed = (mps: number): string =>
  `${Math.abs(mps) >= 10 ? mps.toFixed(1) : Number(mps.toPrecision(2))} m/s`;

/** At most one decimal, and none when it is zero. */
export const formatTenths = (value: number): string => String(Number(value.toFixed(1)));
