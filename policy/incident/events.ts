import type { ScreenedOption } from "../../physics/avoidance/side-effects.ts";
import type { Instant } from "../../physics/time.ts";
import type { AdviceEvent } from "../advice/advice.ts";
import type { Verdict } from "../authority/judge.ts";
import type { Proposal } from "../authority/proposal.ts";
import type { RuleInputs } from "../authority/rule-inputs.ts";
import type { NonconformanceDraft } from "../fleet/record/nonconformance.ts";
import type { NewLedgerEvent } from "../ledger/ledger.ts";
import type { ProcedureEvent } from "../procedure/events.ts";
import type { Command } from "../procedure/sequence.ts";
import type { ProviderScreeningEvent } from "../provider-screening/provider-screening.ts";
import type { Escalation, IncidentKinds, KindName } from "./incident.ts";

type EventBody =
  | { type: "Opened"; kind: KindName; vehicle: string; subject: string }
  | { type: "Announced" }
  | { type: "Closed"; cleared?: boolean; by?: string; note?: string }
  | { type: "NonconformanceDrafted"; draft: NonconformanceDraft }
  | { type: "NonconformanceAccepted"; by: string }
  // What is known about its subject.
  | IncidentKinds[KindName]["event"]
  // Who may do what.
  | {
      type: "Judged";
      number: number;
      proposal: Proposal;
      ruleInputs: RuleInputs;
      verdict: Verdict;
      by?: string;
    }
  | { type: "Approved"; by: string }
  | { type: "Authorised"; manual: boolean; commands: Command[] }
  | { type: "Rejected"; by?: string; reason: string }
  | { type: "Resolved"; by: string; reason: string }
  | { type: "Expired" }
  | { type: "Upheld"; option: ScreenedOption }
  | { type: "LockChanged"; reason?: string }
  | { type: "Restored"; since: Instant }
  | { type: "ClockCorrected" }
  | ProviderScreeningEvent
  | ProcedureEvent
  // What a model said.
  | AdviceEvent
  // Who is told.
  | {
      type: "Escalated";
      escalation: Escalation;
      owner?: string;
      because?: string;
      /** The danger has grown, so the earlier pages no longer count. */
      isWorse?: boolean;
      /** No later offer will do as well as this one. */
      isLastChance?: boolean;
    }
  | { type: "PageFailed"; of: number; via: "Slack" | "the pager"; missed: string[] }
  | { type: "LastCallMade"; decideBy: Instant }
  | { type: "HandedOver"; to: string }
  | { type: "Acknowledged"; by: string; until: Instant };

/** Something that happened to an incident, and the people who must hear of it at once. */
export type NewEvent = EventBody & {
  page?: string[];
  /** The page does not count toward anybody's limit. */
  isUncounted?: boolean;
};

export type IncidentEvent = NewEvent & { incidentId: string; at: Instant };

export type VehicleEvent = IncidentEvent | (NewLedgerEvent & { incidentId?: undefined; at: Instant });

export type EventOf<Type extends NewEvent["type"]> = Extract<IncidentEvent, { type: Type }>;
