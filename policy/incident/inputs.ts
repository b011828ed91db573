import type { Instant } from "../../physics/time.ts";
import type { ModelResult, Question } from "../advice/advice.ts";
import type { Contact } from "../fleet/schedule.ts";
import type { ProviderScreeningInput } from "../provider-screening/provider-screening.ts";
import type { IncidentKinds, KindName } from "./incident.ts";

/** The vehicle's readings at one time, by Gonogo's names for them. */
export interface TelemetrySample {
  generatedAt: Instant;
  values: Record<string, number>;
}

/** What a ground system knows of a command. It is `held` until it leaves; `done` and `failed` come after `sent`. */
export interface Delivery {
  status: "held" | "sent" | "done" | "failed" | "not_sent" | "unknown";
  reason?: string;
  /** It was not sent because an operator said no, so it is not tried in another pass. */
  isVetoed?: boolean;
  /** What a burn that is done delivered, if not what was commanded. */
  deliveredMps?: number;
}

/** What a person asks for. `by` is a Slack user, absent only when a stop comes over HTTP. */
type Request =
  | { type: "approve"; by: string; offer: number }
  | { type: "stop"; by?: string; reason: string }
  | { type: "adopt"; by: string; request: number }
  | { type: "acknowledge"; by: string }
  | { type: "resolve"; by: string; note: string }
  | { type: "accept"; by: string }
  | { type: "answerStep"; by: string; offer: number; step: string; holds: boolean }
  | { type: "claim"; by: string; commandId: string }
  | { type: "reportSending"; by: string; commandId: string; sent: boolean }
  | { type: "confirm"; by: string; commandId: string; worked: boolean; deliveredMps?: number };

/** What a job brings back. */
type Report =
  | { type: "escalateFailedPage"; of: number; via: "Slack" | "the pager"; missed: string[] }
  | { type: "recordAdvice"; finished: ModelResult }
  | { type: "recordQuestion"; question: Question }
  | { type: "intend"; commandId: string }
  | ({ type: "applyDelivery"; commandId: string } & Delivery)
  | { type: "applyTelemetry"; frame: TelemetrySample };

/** What an incident of any kind takes. */
export type CommonInput = (Request | Report | ProviderScreeningInput) & { incidentId: string };

export type Input =
  | CommonInput
  | IncidentKinds[KindName]["input"]
  | { type: "recordBurn"; by: string; deltaVMps: number; endedAt: Instant; replaces?: number }
  | { type: "withdrawBurn"; by: string; number: number }
  | { type: "bookContacts"; contacts?: Contact[] }
  | { type: "tick" };

export type IncidentInput = Extract<Input, { incidentId: string }>;

/** An input that a person makes, less the incident that it is about. */
export type PersonRequest<Each = IncidentInput> = Each extends { by?: string }
  ? Omit<Each, "incidentId">
  : never;

export type InputOf<Type extends Input["type"]> = Extract<Input, { type: Type }>;
