import type { Instant } from "../../physics/time.ts";
import type { Remedy } from "../authority/proposal.ts";
import type { NonconformanceDraft } from "../fleet/record/nonconformance.ts";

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

// The subjects of the findings that say that something cannot be seen, and not that anything is wrong on board.
export const STALE = "stale-telemetry";
export const BLIND_RULES = "flight-rule/blind";
