import type { Span } from "../../physics/time.ts";
import type { Decision } from "../../policy/engine/decide.ts";
import type { KnownVehicle } from "../../policy/fleet/renames.ts";
import type { RuleDecision } from "../../policy/flight-rules/decide.ts";
import type { RuleEvent } from "../../policy/flight-rules/events.ts";
import type { RuleSet } from "../../policy/flight-rules/rule-set.ts";
import type { Lock } from "../../policy/incident/context.ts";
import type { IncidentEvent, VehicleEvent } from "../../policy/incident/events.ts";
import type { Incident, VehicleState } from "../../policy/incident/incident.ts";
import type { Job } from "../jobs/job.ts";

/** Closed incidents to load beside the open ones. */
export interface LoadScope {
  incidentId?: string;
  subject?: string;
  /** This kind of input can arrive in floods, so it waits behind all other input. */
  routine?: boolean;
}

export type StoredEvent = IncidentEvent & { version: number; hash: string };

interface IncidentPage {
  before?: number;
  limit: number;
  /** Only those that got a card. */
  carded?: boolean;
  logId?: string;
}

export interface VehicleLogs {
  /** Locks a log, decides on its state, and stores the events with the jobs that they call for, all or nothing. */
  append(
    logId: string,
    scope: LoadScope,
    decide: (state: VehicleState, locks: Lock[]) => Decision & { jobs: Job[] },
  ): Promise<Decision>;
  /** An incident, and the state of its log. */
  find(incidentId: string): Promise<{ state: VehicleState; incident: Incident } | undefined>;
  /** An incident's id as it is stored, from one typed in any case or without its zeros. Any other text comes back as it is. */
  spellId(typed: string): Promise<string>;
  state(logId: string): Promise<VehicleState>;
  eventsOf(incidentId: string): Promise<StoredEvent[]>;
  /** Newest first. `next` continues the list. */
  list(page: IncidentPage): Promise<{ incidents: Incident[]; next?: number }>;
  /** Every burn that was recorded by hand or withdrawn, each log's in order. */
  burnRecords(): Promise<{ logId: string; event: VehicleEvent }[]>;
  /** The vehicles that have been in the fleet. */
  vehicles(): Promise<KnownVehicle[]>;
  /** A log's incidents, or those with one subject, the last changed first. */
  latest(logId: string, filter: { subject?: string; limit: number }): Promise<Incident[]>;
  /** The logs that have open incidents. */
  busyLogIds(): Promise<string[]>;
}

/** Each vehicle's flight rules, in a log of their own. */
export interface RuleSets {
  /** As `VehicleLogs.append`. */
  append(
    vehicle: string,
    decide: (ruleSet: RuleSet) => RuleDecision & { jobs: Job[] },
  ): Promise<RuleDecision>;
  load(vehicle: string): Promise<RuleSet>;
  events(vehicle: string): Promise<(RuleEvent & { version: number })[]>;
  /** What models were paid in a period to draft rules, for any vehicle. */
  draftingUsd(period: Span): Promise<number>;
}

/** The reasons, if any, for which commanding is locked across the fleet. */
export interface Locks {
  all(): Promise<Lock[]>;
  /** Renews a lock that is in force, which keeps its first reason. */
  impose(lock: Lock): Promise<void>;
  /** Does nothing if the lock has been renewed since it was read. */
  lift(lock: Lock): Promise<void>;
}

export interface Audit {
  logs: number;
  events: number;
  /** Decisions whose tier was computed again from their stored inputs. */
  recomputed: number;
  underOtherRules: number;
  problems: string[];
}

/** The open incidents of the whole fleet, with or without a card. */
export async function listOpenIncidents(
  logs: Pick<VehicleLogs, "busyLogIds" | "state">,
): Promise<Incident[]> {
  const states = await Promise.all((await logs.busyLogIds()).map((logId) => logs.state(logId)));
  return states.flatMap(({ incidents }) => incidents);
}
