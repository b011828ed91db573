import { z } from "zod";
import { type Instant, MINUTE, type Span } from "../../../physics/time.ts";
import { line, positive } from "../../../policy/fleet/fields.ts";
import type { Vehicle } from "../../../policy/fleet/vehicle.ts";

/** Minutes from a scenario's start. */
export const minutes = { fromMin: z.number(), toMin: z.number() };

export const inOrder = ({ fromMin, toMin }: { fromMin: number; toMin: number }): boolean => fromMin < toMin;
export const OUT_OF_ORDER = { path: ["toMin"], error: "must be later than fromMin" };

const spans = z.array(z.strictObject(minutes).refine(inOrder, OUT_OF_ORDER)).default([]);

const points = z
  .array(z.strictObject({ atMin: z.number(), value: z.union([z.number(), z.boolean().transform(Number)]) }))
  .min(1)
  .transform((list) => list.toSorted((a, b) => a.atMin - b.atMin));

/** A scenario's `truth`: how the simulated vehicle differs from its record, and what no record holds. */
export const departures = z.strictObject({
  /** The vehicles that depart from their records. By default, all of them. */
  vehicles: z.array(line).min(1).optional(),
  seed: z.int().default(1),
  /** Scales every sensor's noise. */
  noise: z.number().min(0).default(1),
  heaterResistanceOhm: positive.optional(),
  /** Delivered over commanded delta-v. */
  thrustShare: positive.default(1),
  leakSccS: z.number().min(0).optional(),
  /** Until this the tank leaks as recorded. */
  leakFromMin: z.number().optional(),
  capacityAh: positive.optional(),
  /** From then on the battery loses this much, averaged over the orbit, less whatever is shed. */
  drain: z.strictObject({ fromMin: z.number(), netW: positive }).optional(),
  eclipseAtMin: z.number().default(0),
  exclusionDeg: positive.optional(),
  sunAngle: z
    .strictObject({ meanDeg: positive, swingDeg: z.number().min(0), leastAtMin: z.number() })
    .default({ meanDeg: 120, swingDeg: 15, leastAtMin: 0 }),
  /** No command goes up, and no live telemetry comes down. */
  missedPasses: spans,
  /** No telemetry is recorded at all. */
  dropouts: spans,
  /** Each reading follows straight lines between its points, until a step sets it. */
  channels: z.record(line, points).default({}),
  /** Commands or steps that are accepted and do nothing. */
  failing: z.array(line).default([]),
});

export type Departures = z.infer<typeof departures>;

/** The vehicle as it really is, which may be worse than its record. */
export interface Truth extends Departures {
  vehicle: Vehicle;
  startsAt: Instant;
}

export const AS_RECORDED: Departures = departures.parse({});

/** A vehicle that the departures leave out flies as recorded, with each channel steady at its first value. */
export function truthOf(vehicle: Vehicle, startsAt: Instant, given: Departures): Truth {
  // A run that an earlier release saved lacks the newer keys.
  const all = { ...AS_RECORDED, ...given };
  if (all.vehicles?.includes(vehicle.name) ?? true) return { ...all, vehicle, startsAt };
  const steady = Object.entries(all.channels).map(([name, list]) => [name, list.slice(0, 1)]);
  const { seed, noise } = all;
  return { ...AS_RECORDED, seed, noise, channels: Object.fromEntries(steady), vehicle, startsAt };
}

export const atMinute = ({ startsAt }: { startsAt: Instant }, minute: number): Instant =>
  startsAt + minute * MINUTE;

export const holds = ({ from, to }: Span, at: Instant): boolean => from <= at && at < to;

export const during = (truth: Truth, list: Departures["dropouts"], at: Instant): boolean =>
  list.some(({ fromMin, toMin }) =>
    holds({ from: atMinute(truth, fromMin), to: atMinute(truth, toMin) }, at),
  );
