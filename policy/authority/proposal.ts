import type { Manoeuvre } from "../../physics/avoidance/burn.ts";
import type { ScreenedOption } from "../../physics/avoidance/side-effects.ts";
import type { Instant, Span } from "../../physics/time.ts";
import type { Action } from "../fleet/actions.ts";
import type { Step } from "../procedure/steps.ts";

export interface Plan {
  steps: Step[];
  /** The last moment at which the first step can start on the vehicle. */
  deadline: Instant;
  decideBy: Instant;
  /** Until this, better data may still come and nobody needs to decide. */
  commitAt: Instant;
  /** When the vehicle is busy with it. */
  slot: Span;
  uplinkS: number;
  /** When the vehicle can be reached. Absent on a constant link. */
  passes?: (Span & { station?: string })[];
  /** How long a step that asks a person may wait, if that is longer than usual. */
  answerWithinS?: number;
  /** How the vehicle as built moves the deadline, with the record that shows it. */
  asBuilt?: string;
}

/** An action against a fault, before it is turned into exact commands. */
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

export interface Proposal {
  action: Action;
  source: "runbook" | "rule" | "person" | "model";
  /** Absent from advice, which sends nothing, and from an action for which no plan could be made. */
  plan?: Plan;
  /** An avoidance manoeuvre, and what it achieves. */
  option?: ScreenedOption;
  /** A planned manoeuvre, which avoids nothing. */
  burns?: Manoeuvre;
  remedy?: Remedy;
  /** Why there is no plan. */
  obstacle?: string;
}

/** The burns that a proposal would fly, for avoidance or as planned. */
export const burnsOf = ({ option, burns }: Proposal): Manoeuvre | undefined => option?.burns ?? burns;
