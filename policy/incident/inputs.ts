import type { BurnOutcome } from "../../physics/avoidance/burn.ts";
import type { BurnOption } from "../../physics/avoidance/planner.ts";
import type { ScreenedOption } from "../../physics/avoidance/side-effects.ts";
import type { Instant, Span } from "../../physics/time.ts";
import type { ModelResult, Question } from "../advice/advice.ts";
import type { DetectorResult } from "../anomaly/detectors/run-detectors.ts";
import type { CdmAssessment } from "../conjunction/assessment.ts";
import type { Alert, OperatorReply } from "./incident.ts";

/** The vehicle's readings at one time, by Gonogo's names for them. */
export interface TelemetrySample {
  generatedAt: Instant;
  values: Record<string, number>;
}

/** What a ground system knows of a command. It is `held` until it leaves; `done` and `failed` come after `sent`. */
export interface Delivery {
  status: "held" | "sent" | "done" | "failed" | "not_sent" | "unknown";
  reason?: string;
  /** What a burn that is done delivered, if not what was commanded. */
  deliveredMps?: number;
}

export interface PlannerResult {
  options: ScreenedOption[];
  /** Those that the re-screen ruled out. */
  dropped?: ScreenedOption[];
  passes?: Span[];
  /** Why there are none. */
  obstacle?: string;
  /** The risk once the burns that the message lacks are added to it. */
  withBurns?: BurnOutcome;
  /** The authorised burn against the newest data. */
  rechecked?: ScreenedOption;
  /**
   * If only the search failed, `options` are the earlier ones that still work with the newest data.
   * If everything failed, there are none, and nothing was checked.
   */
  failed?: "search" | "everything";
}

/** What a person asks for. `by` is a Slack user, absent only when a stop comes over HTTP. */
export type PersonRequest =
  | { type: "approve"; by: string; offer: number }
  | { type: "stop"; by?: string; reason: string }
  | { type: "choose"; by: string; request: number; kind: BurnOption["kind"] }
  | { type: "adopt"; by: string; request: number }
  | { type: "acknowledge"; by: string }
  | { type: "resolve"; by: string; note: string }
  | { type: "accept"; by: string }
  | { type: "viewOptions"; by: string }
  | { type: "recordReply"; by: string; reply: OperatorReply }
  | { type: "setAside"; by: string; warningId: string }
  | { type: "claim"; by: string; commandId: string }
  | { type: "account"; by: string; commandId: string; sent: boolean }
  | { type: "confirm"; by: string; commandId: string; worked: boolean; deliveredMps?: number };

/** What a job brings back. */
type Report =
  | ({ type: "planned"; request: number; basis: string } & PlannerResult)
  | { type: "predicted"; outcome: BurnOutcome }
  | { type: "alertResolved"; alert: Alert; lost?: string }
  | { type: "undelivered"; of: number; via: "Slack" | "the pager"; missed: string[] }
  | { type: "counsel"; finished: ModelResult }
  | { type: "question"; question: Question }
  | { type: "intend"; commandId: string }
  | ({ type: "delivered"; commandId: string } & Delivery)
  | { type: "observed"; frame: TelemetrySample };

export type IncidentInput = (PersonRequest | Report) & { incidentId: string };

export type Input =
  | IncidentInput
  | { type: "warn"; vehicle: string; subject: string; warning: CdmAssessment }
  | { type: "alert"; vehicle: string; subject: string; alert: Alert; fault?: string; related: string[] }
  | ({ type: "examined"; passes?: Span[] } & DetectorResult)
  | { type: "recordBurn"; by: string; deltaVMps: number; endedAt: Instant; replaces?: number }
  | { type: "withdrawBurn"; by: string; number: number }
  | { type: "tick" };

export type InputOf<Type extends Input["type"]> = Extract<Input, { type: Type }>;
