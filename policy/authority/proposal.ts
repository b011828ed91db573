import type { Burn } from "../../physics/avoidance/burn.ts";
import type { ScreenedOption } from "../../physics/avoidance/side-effects.ts";
import type { Instant, Span } from "../../physics/time.ts";
import type { Remedy } from "../anomaly/finding.ts";
import type { Action } from "../fleet/actions.ts";

/** What completes a step. `says` is the stage as the thread words it: "bed at 315 °C". */
export type Evidence = { says: string } & (
  | { kind: "reading"; field: string; atLeast?: number; atMost?: number }
  | { kind: "burn"; burn: Burn; lateS: number }
);

/** One exact command, and how to tell that it worked. */
export interface CommandSpec {
  name: string;
  command: string;
  arguments: Record<string, string>;
  evidence: Evidence;
  /** From execution to evidence. */
  takesS: number;
}

export interface Step extends CommandSpec {
  sendAt: Instant;
  /** It must not be sent after this. */
  notAfter: Instant;
  /** Its time tag. Without one it executes on arrival. */
  executeAt?: Instant;
  undo?: CommandSpec;
}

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
  passes?: Span[];
}

export interface Proposal {
  action: Action;
  source: "runbook" | "rule" | "person" | "model";
  /** Absent from advice, which sends nothing, and from an action for which no plan could be made. */
  plan?: Plan;
  option?: ScreenedOption;
  remedy?: Remedy;
  /** Why there is no plan. */
  obstacle?: string;
}
