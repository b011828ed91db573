import type { Series } from "../../../physics/telemetry/series.ts";
import { DAY, HOUR, type Instant, MINUTE } from "../../../physics/time.ts";
import type { AsBuilt } from "../../fleet/as-built.ts";
import type { Nonconformance } from "../../fleet/record/tables.ts";
import { hasPasses } from "../../fleet/schedule.ts";
import type { Vehicle } from "../../fleet/vehicle.ts";
import type { Outages } from "../../schedule/outages.ts";
import type { Finding } from "../finding.ts";

/** What a runbook has to go on. */
export interface DetectorInput {
  now: Instant;
  /** Empty for a field that never came. */
  series(field: string): Series;
  spentMps: number;
  nextContactAt?: Instant;
}

/** A finding as its runbook gives it. `topic` sets it apart from the runbook's main one. */
export type DetectedFault = Omit<Finding, "fault" | "subject"> & { topic?: string };

export interface DetectorReport {
  findings: DetectedFault[];
  /** Why the telemetry, though fresh, cannot rule the fault out. */
  blind?: string;
  /** Why its main finding is gone, if a remedy shows. It is unproven while telemetry cannot yet say that it worked. */
  remedied?: { note: string; isUnproven?: boolean };
  outages?: Outages;
}

/** A quantity of the build record that a model uses. */
export interface Modelled {
  value: AsBuilt;
  /** What a nonconformance against it changes in operations. */
  effect(defect: Nonconformance): string;
}

/** The watch for one fault on one vehicle. */
export interface Detector extends Modelled {
  /** Fields without which it is blind. */
  needs: string[];
  /** Fields that show a remedy, which a vehicle without the commands will not have. */
  uses: string[];
  /** How far back it reads, in milliseconds. */
  lookBack: number;
  examine(examination: DetectorInput): DetectorReport;
}

/** Gives nothing for a vehicle that lacks the subsystem. */
export type DetectorFactory = (vehicle: Vehicle) => Detector | undefined;

/** How far ahead the schedule is checked. */
export const LOOK_AHEAD = 12 * HOUR;

/** Enough orbits to fit a model to, before the last contact if contacts are hours apart. */
export const fittingSpan = (vehicle: Vehicle, orbitMin: number): number =>
  6 * orbitMin * MINUTE + (hasPasses(vehicle) ? DAY : 0);

export const lastWhole = (period: number, time: Instant): Instant => Math.floor(time / period) * period;

/** A deadline for what has no natural one: it outlasts a weekend, and stays put through the day. */
export const relaxedDeadline = ({ now, nextContactAt = now }: DetectorInput): Instant =>
  lastWhole(DAY, Math.max(now, nextContactAt)) + 4 * DAY;

/** Whether telemetry has named an activity, by its planned start, as dealt with. */
export const telemetryNamesActivity = (series: Series, { from }: { from: Instant }): boolean =>
  series.some(({ value }) => value === from);
