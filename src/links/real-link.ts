import type { CommandLink, OutgoingCommand, TelemetrySource } from "../../handlers/ports/ground.ts";
import { type Instant, iso, MINUTE, SECOND } from "../../physics/time.ts";
import type { Vehicle } from "../../policy/fleet/vehicle.ts";
import type { TelemetrySample } from "../../policy/incident/inputs.ts";
import { type Clock, disagreement } from "../clock/compare.ts";
import { MOST_SKEW } from "../clock/steady.ts";

// What the links to real ground systems have in common.

/** A ground system that both sends commands and brings telemetry. */
export interface GroundLink extends CommandLink, TelemetrySource {}

export interface LinkCheck {
  name: string;
  ok: boolean;
  detail: string;
  fix?: string;
  vehicle?: string;
}

export interface RealLink extends GroundLink {
  clock: Clock;
  /** Tries everything that can be tried without sending a command. */
  check(): Promise<LinkCheck[]>;
}

export interface Reading {
  field: string;
  at: Instant;
  value: number;
}

/** A frame of the readings that are neither stale nor from the future, dated by the oldest of them. */
export function frameOf(
  readings: Reading[],
  { staleAfterMin }: Vehicle,
  now: Instant,
): TelemetrySample | undefined {
  const fresh = readings.filter(({ at }) => at >= now - staleAfterMin * MINUTE && at <= now + MOST_SKEW);
  if (fresh.length === 0) return undefined;
  return {
    generatedAt: Math.min(...fresh.map(({ at }) => at)),
    values: Object.fromEntries(fresh.map(({ field, value }) => [field, value])),
  };
}

/** A command's arguments, with its time tag in `timeTagArgument` unless one of its own has it. */
export function withTimeTag(
  command: OutgoingCommand,
  timeTagArgument: string | undefined,
): Record<string, string> {
  if (command.executeAt === undefined) return command.arguments;
  const tag = iso(command.executeAt);
  return !timeTagArgument || Object.values(command.arguments).includes(tag)
    ? command.arguments
    : { ...command.arguments, [timeTagArgument]: tag };
}

/** Gathers the problems of many things into one check. */
export async function checkEach(checks: Promise<string[]>[], fine: string): Promise<string> {
  const problems = await Promise.all(checks.map((one) => one.catch((error: Error) => [error.message])));
  if (problems.flat().length > 0) throw new Error([...new Set(problems.flat())].join("; "));
  return fine;
}

/** Runs one check, which says what it found or throws what is wrong. */
export const attempt = (
  name: string,
  check: () => Promise<string>,
  fix: string | ((error: Error) => string),
): Promise<LinkCheck> =>
  check().then(
    (detail) => ({ name, ok: true, detail }),
    (error: Error) => ({
      name,
      ok: false,
      detail: error.message,
      fix: typeof fix === "string" ? fix : fix(error),
    }),
  );

export const checkClock = (clock: Clock, now: () => Instant): Promise<LinkCheck> =>
  attempt(
    "clock",
    async () => {
      const problem = await disagreement(clock, now);
      if (problem) throw new Error(problem);
      return `${clock.name} is within ${MOST_SKEW / SECOND} s of Gonogo's`;
    },
    "Set both clocks by NTP. Commanding is locked while they differ.",
  );
