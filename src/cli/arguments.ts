import { once } from "node:events";
import { InvalidArgumentError, Option } from "commander";
import { DECIMAL } from "../../physics/formats/text.ts";
import type { Instant } from "../../physics/time.ts";
import { readTime } from "../../policy/fleet/read-time.ts";

/** Parses an option's value as a decimal number above zero. */
export function positiveNumber(text: string): number {
  const value = DECIMAL.test(text) ? Number(text) : Number.NaN;
  if (!(Number.isFinite(value) && value > 0))
    throw new InvalidArgumentError("Give a number above zero, such as 2.5.");
  return value;
}

/** Parses an option's value as a time, in UTC unless it names an offset. */
export function time(text: string): Instant {
  const read = readTime(text, "utc");
  if (!read) throw new InvalidArgumentError("Give a time such as 2027-01-12T03:00:00Z, year first.");
  return read.toMillis();
}

/** As `positiveNumber`, with a limit. */
export const positiveUpTo =
  (most: number) =>
  (text: string): number => {
    const value = positiveNumber(text);
    if (value > most) throw new InvalidArgumentError(`Give at most ${most}.`);
    return value;
  };

// For the commands that keep running: `serve` and `sandbox`.

export function portOption(): Option {
  return new Option("--port <N>", "the port to listen on; 0 takes any free one")
    .default(3000)
    .argParser((text) => {
      if (!/^\d+$/.test(text) || Number(text) > 65_535)
        throw new InvalidArgumentError("Give a port from 0 to 65535.");
      return Number(text);
    });
}

/** Resolves when the process is asked to stop. */
export const stopSignal = (): Promise<unknown> =>
  Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
