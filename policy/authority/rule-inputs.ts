import type { ScreenedManoeuvre } from "../../physics/avoidance/side-effects.ts";
import type { Level } from "../../physics/probability/risk.ts";
import type { Instant, Span } from "../../physics/time.ts";
import type { Vehicle } from "../fleet/vehicle.ts";
import type { Availability } from "../rota/cover.ts";
import type { ScheduleChange } from "../schedule/changes.ts";
import type { Outages } from "../schedule/outages.ts";

/** All that the rules may look at. It is stored with each decision, so that the tier can be computed again. */
export interface RuleInputs {
  now: Instant;
  fleetVersion: string;
  /** Absent when the vehicle is not in the fleet. */
  vehicle?: Vehicle;
  manualLink: boolean;
  locked?: boolean;
  /** The store was restored while the incident was open, so a rejection or a burn may be missing from it. */
  restored?: boolean;
  /** The plan is already authorised, so the time to decide no longer matters. */
  authorised: boolean;
  /** Delta-v flown, or held by other plans. */
  spentMps: number;
  /** Other actions that are authorised or still armed. */
  busy: {
    incidentId: string;
    span: Span;
    sendAt?: Instant;
    /** Present if it is an avoidance burn. */
    tca?: Instant;
    /** Present if it or the proposal is a planned burn: when it is at work, which leaves the time between burns free. */
    working?: Span[];
    /** When each burn that it has still to fly may be on board. */
    loaded?: Span[];
  }[];
  plannedBurn?: PlannedBurnInputs;
  /** What the proposal does to a scheduled activity. */
  scheduleChange?: ScheduleChange;
  /** Absent until the detectors have looked at the star tracker. */
  outages?: Outages;
  /** Why the evidence is not enough to act on alone. */
  distrust?: string;
  /** Why a provider's screening of the burn leaves it to a person. */
  screeningDoubt?: string;
  answer: Availability;
  /** Somebody has rejected or aborted an action in this incident, or let one expire. */
  turnedDown: boolean;
  missionNote?: string;
  /** An open incident about this vehicle's propulsion. */
  propulsionIncidentId?: string;
  /** For a burn: an open alert or finding, of warning or worse, that may bear on it. */
  faultIncidentId?: string;
  /** For a burn: an open incident whose runbook has `blocksBurns: true`. */
  blockedBy?: { incidentId: string; title: string };
  conjunction?: {
    tca: Instant;
    level: Level;
    pc: number;
    redPc: number;
    diluted: boolean;
    /** Pc comes from element sets and an assumed covariance. */
    assumed: boolean;
    /** The incident whose burn clears this approach too. */
    coveredBy?: string;
    commitAt: Instant;
    otherMayMove: boolean;
    /** The message predates an avoidance burn, and the proposal does not allow for that. */
    predatesBurn: boolean;
    /** Why the proposed burn may be the wrong one, though it answers the governing message. */
    doubt?: string;
    burnedBefore: boolean;
  };
}

export interface PlannedBurnInputs {
  /** The burns still to fly, as last screened. Each of its `knockOns` has an incident's id. */
  screened: ScreenedManoeuvre;
  /** The screening broke down. */
  failed?: boolean;
  redPc: number;
  targetPc: number;
  /** The incidents whose own avoidance burn is approved or flown. */
  avoided: string[];
  /** Why the thruster cannot fly it. */
  brokenLimit?: string;
  isSunlightUnknown: boolean;
}

export type RuleStatus = "passed" | "failed" | "not_checked";

/** What one rule says of a proposal. */
export interface RuleResult {
  status: RuleStatus;
  reason: string;
}

export const passed = (reason: string): RuleResult => ({ status: "passed", reason });
export const failed = (reason: string): RuleResult => ({ status: "failed", reason });
export const notChecked = (reason: string): RuleResult => ({ status: "not_checked", reason });
