import { DAY, HOUR, type Instant, MINUTE } from "../../physics/time.ts";

// Times and lengths of time in a question that has been through `simplifyQuestion`.

const COUNTS: Record<string, number> = {
  "half an?": 0.5,
  "a quarter of an?": 0.25,
  "a couple(?: of)?": 2,
  "an?|one|another|the next": 1,
  two: 2,
  three: 3,
  four: 4,
  five: 5,
  six: 6,
  ten: 10,
  fifteen: 15,
  twenty: 20,
  thirty: 30,
  forty: 40,
  "forty five": 45,
  ninety: 90,
};

export const DURATION = new RegExp(
  `\\b(\\d{1,4}(?:\\.\\d+)? ?|(?:${Object.keys(COUNTS).join("|")}) )(m|mins?|minutes?|h|hrs?|hours?|days?|orbits?|revs?)\\b( and a half)?`,
);

export const CLOCK_TIME = /(\d{1,2})(?::(\d\d) ?(am|pm|z)?| ?(am|pm))\b/;

/** The length of time that the words give, such as "1 h 30 min". Undefined if they give none, or orbits of no known length. */
export function readDurationMs(words: string, orbitMin?: number): number | undefined {
  const unitMs = { m: MINUTE, h: HOUR, d: DAY, o: (orbitMin ?? 0) * MINUTE, r: (orbitMin ?? 0) * MINUTE };
  let totalMs = 0;
  for (const [, given = "", unit = "", andAHalf] of words.matchAll(new RegExp(DURATION, "g"))) {
    const [, spelt] = Object.entries(COUNTS).find(([name]) => RegExp(`^(?:${name}) $`).test(given)) ?? [];
    totalMs += ((spelt ?? Number(given)) + (andAHalf ? 0.5 : 0)) * unitMs[unit[0] as keyof typeof unitMs];
  }
  return totalMs || undefined;
}

/** The first moment from `from` on at which the clock, in UTC, shows the time that the words give. */
export function readClockTime(words: string, from: Instant): Instant | undefined {
  const [, hours, minutes = 0, suffix, half = suffix] = CLOCK_TIME.exec(words) ?? [];
  if (hours === undefined || Number(hours) > 24 || Number(minutes) > 59) return undefined;
  const hour = half?.endsWith("m") ? (Number(hours) % 12) + (half === "pm" ? 12 : 0) : Number(hours);
  const at = from - (from % DAY) + hour * HOUR + Number(minutes) * MINUTE;
  return at < from ? at + DAY : at;
}
