import type { Instant } from "../../physics/time.ts";
import type { Fleet } from "../fleet/fleet.ts";
import type { Vehicle } from "../fleet/vehicle.ts";
import type { NewEvent } from "./events.ts";
import { evolveIncident } from "./evolve.ts";
import type { Incident, VehicleState } from "./incident.ts";

/** A reason to send nothing but undos. A clock's lock is renewed while it holds, and `since` is its last renewal. */
export interface Lock {
  cause: "clock" | "restored" | "unchecked";
  reason: string;
  since: Instant;
}

/** What the world is like when a decision is made. */
export interface DecisionContext {
  now: Instant;
  fleet: Fleet;
  /** People send this vehicle's commands. */
  manualLink: boolean;
  /** By default, every link but the manual one brings telemetry. */
  hasTelemetry?: boolean;
  locks?: Lock[];
}

/** One incident, with all that bears on it. */
export interface IncidentContext extends DecisionContext {
  incident: Incident;
  state: VehicleState;
  /** Absent when the vehicle is not in the fleet. */
  vehicle?: Vehicle;
}

/** The context as it will be once a fact is recorded. */
export const contextAfter = (context: IncidentContext, fact: NewEvent): IncidentContext => ({
  ...context,
  incident: evolveIncident(context.incident, { ...fact, incidentId: context.incident.id, at: context.now }),
});

/** What will happen by itself at a time, if nothing comes first. */
export interface DueEvents {
  at: Instant;
  facts: NewEvent[];
}

/** Says what is next due in a context. One rule serves both to act and to set the timer, so the two cannot differ. */
export type Timer = (context: IncidentContext) => DueEvents | undefined;

export const due = (at: Instant, ...facts: NewEvent[]): DueEvents => ({ at, facts });

export const earliest = (dues: (DueEvents | undefined)[]): DueEvents | undefined =>
  dues.reduce((first, next) => (next && (!first || next.at < first.at) ? next : first), undefined);

/** Why an input changed nothing. `by` is the person who got there first. */
export interface Refusal {
  refused: "not_approver" | "unknown" | "stale" | "too_late" | "already" | "not_allowed" | "busy";
  reason: string;
  by?: string[];
}

export const refuse = (refused: Refusal["refused"], reason: string, by?: string[]): Refusal => ({
  refused,
  reason,
  by,
});

export type InputResult = NewEvent[] | Refusal;
