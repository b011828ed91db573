import type { Instant } from "../../physics/time.ts";
import type { Action } from "../fleet/actions.ts";
import type { NonconformanceDraft } from "../fleet/record/nonconformance.ts";

/** What a runbook proposes. */
export interface Remedy {
  action: Action;
  /** Set when a flight rule proposes it, which is never enough to act alone on. */
  source?: "rule";
  /** Follows "approve": "shedding the 04:18 UTC downlink". */
  summary: string;
  /** What the placeholders of the action's commands stand for. Times are ISO 8601. */
  values: Record<string, string | number>;
  /** The last moment at which it can start on the vehicle. */
  deadline: Instant;
  /** The end of the slot that it occupies. */
  until?: Instant;
  /** Send it on approval, rather than a margin before the deadline. */
  asap: boolean;
}

/** Something wrong with a vehicle, computed from its telemetry and its build record. */
export interface Finding {
  /** The runbook's name. */
  fault: string;
  /** A vehicle has one open incident for each subject. That of a runbook's main finding is its name. */
  subject: string;
  /** "tank pressure is falling" */
  title: string;
  /** Two to four short lines: the evidence, the spec sheet against the vehicle as built, and the record. */
  lines: string[];
  records: string[];
  propulsion: boolean;
  /** False for slow trends, which wait for the morning. */
  urgent: boolean;
  /** Why it is not computed from fresh telemetry. */
  distrust?: string;
  /** The latest sample of the one field that it rests on, for a card to follow. */
  reading?: { at: Instant; says: string; pastLimit: boolean };
  /** Without one, a person must look. */
  remedy?: Remedy;
  nonconformance?: NonconformanceDraft;
}

export type { NonconformanceDraft };
