const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;

const format = (date: Date, options: Intl.DateTimeFormatOptions): string =>
  date.toLocaleString(undefined, options);

const localDay = (date: Date): number =>
  Date.UTC(date.getFullYear(), date.getMonth(), date.getDate()) / DAY_MS;

const NEAR_DAYS = new Map([
  [-1, "yesterday"],
  [0, "today"],
  [1, "tomorrow"],
]);

function ago(date: Date, now: Date): string {
  const minutes = Math.round((date.getTime() - now.getTime()) / MINUTE_MS);
  const words = new Intl.RelativeTimeFormat("en");
  if (Math.abs(minutes) < 60) return words.format(minutes, "minute");
  const hours = Math.round(minutes / 60);
  return Math.abs(hours) < 24 ? words.format(hours, "hour") : words.format(Math.round(hours / 24), "day");
}

function expand(token: string, date: Date, now: Date): string | undefined {
  if (token.endsWith("_pretty")) {
    return NEAR_DAYS.get(localDay(date) - localDay(now)) ?? expand(token.replace("_pretty", ""), date, now);
  }
  switch (token) {
    case "date_num":
      return new Date(localDay(date) * DAY_MS).toISOString().slice(0, 10);
    case "date":
      return format(date, { dateStyle: "long" });
    case "date_short":
      return format(date, { dateStyle: "medium" });
    case "date_long":
      return format(date, { dateStyle: "full" });
    case "time":
      return format(date, { timeStyle: "short" });
    case "time_secs":
      return format(date, { timeStyle: "medium" });
    case "ago":
      return ago(date, now);
    default:
      return undefined;
  }
}

/** Fills Slack's `{tokens}` in the browser's zone. Undefined if the date or a token is not valid. */
export function formatDate(unixSeconds: number, template: string, now: number): string | undefined {
  const date = new Date(unixSeconds * 1000);
  if (Number.isNaN(date.getTime())) return undefined;
  const pieces = template
    .split(/\{(\w+)\}/)
    .map((piece, index) => (index % 2 === 0 ? piece : expand(piece, date, new Date(now))));
  return pieces.includes(undefined) ? undefined : pieces.join("");
}

/** When a message was posted: its local time, with the day if that is not today. */
export function postedAt(ts: string, now: number): string {
  const today = localDay(new Date(Number(ts) * 1000)) === localDay(new Date(now));
  return formatDate(Number(ts), today ? "{time}" : "{date_short_pretty} at {time}", now) ?? "";
}
