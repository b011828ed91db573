import type { BurnOutcome, Manoeuvre } from "../../physics/avoidance/burn.ts";
import type { BurnOption } from "../../physics/avoidance/planner.ts";
import type { Instant } from "../../physics/time.ts";
import { preheatNonconformance } from "../anomaly/defects.ts";
import type { IncidentKind } from "../incident/context.ts";
import {
  awaitsReturn,
  type ConjunctionEvent,
  governingAssessment,
  type OperatorReply,
  type Planning,
  type ReturnOutcome,
} from "./approach.ts";
import type { CdmAssessment } from "./assessment.ts";
import { recordBurnRisk, weighBurnsWhenChanged } from "./burn-risk.ts";
import { evolveConjunction, needsPlanning } from "./evolve.ts";
import { askForContact } from "./late-contact.ts";
import {
  closeAtClosestApproach,
  reachCommitPoint,
  receiveAssessment,
  recordOperatorReply,
  recordPrediction,
  reopenIfClockWentBack,
  routeMessage,
  updateGoverningMessage,
} from "./messages.ts";
import { enterOwnBurn } from "./own-burn.ts";
import {
  chooseOption,
  type PlannerResult,
  receivePlannerResult,
  replanWhenStale,
  viewOptions,
} from "./planning.ts";
import { gatherConjunctionInputs } from "./rule-inputs.ts";
import { retireSilentSeries, setAside } from "./series.ts";
import { replaceRest } from "./under-way.ts";
import { announceIfDeclined, assessUrgency, findRedPc, makeLastCall } from "./urgency.ts";
import { findCardDueAt, requestCard } from "./watch-list.ts";

declare module "../incident/incident.ts" {
  interface IncidentKinds {
    conjunction: { state: { approach: ConjunctionEvent }; event: ApproachEvent; input: ApproachInput };
  }
}

type ApproachEvent =
  | {
      type: "CdmReceived";
      warning: CdmAssessment;
      predatesBurn: boolean;
      governingId: string;
      stale: boolean;
    }
  | { type: "GoverningCdmChanged"; governingId: string; stale: boolean }
  | { type: "SeriesRetired"; warningId: string; by?: string }
  | { type: "OptionsOutdated" }
  | { type: "Planned"; planning: Planning }
  | { type: "OptionsViewed" }
  | { type: "BurnRiskOutdated"; basis: string }
  | { type: "BurnRiskWeighed"; basis: string; redOutcome?: BurnOutcome }
  | { type: "OwnBurnEntered"; by: string; burns: Manoeuvre }
  | { type: "OwnBurnVerified"; outcome?: BurnOutcome; refusal?: string; isOffered: boolean }
  | { type: "ReturnPlanned"; outcome: ReturnOutcome }
  | { type: "CommitPointReached" }
  | { type: "ContactNeeded"; bookBy: Instant }
  | { type: "OperatorReplied"; reply: OperatorReply; by?: string }
  | { type: "MissPredicted"; outcome: BurnOutcome };

type ApproachInput =
  | { type: "receiveCdm"; vehicle: string; subject: string; warning: CdmAssessment }
  | ({ incidentId: string } & (
      | { type: "choose"; by: string; request: number; kind: BurnOption["kind"] }
      | { type: "recordBurnRisk"; basis: string; worst: BurnOutcome }
      | { type: "viewOptions"; by: string }
      | { type: "requestCard" }
      | { type: "enterOwnBurn"; by: string; burns: Manoeuvre }
      | { type: "replaceRest"; by: string }
      | { type: "recordReturn"; outcome: ReturnOutcome }
      | { type: "recordReply"; by: string; reply: OperatorReply }
      | { type: "setAside"; by: string; warningId: string }
      | ({ type: "receivePlannerResult"; request: number; basis: string } & PlannerResult)
      | { type: "recordPrediction"; outcome: BurnOutcome }
    ));

/** A close approach: its messages, the burns that would avoid it, and what came of the one that was flown. */
export const conjunction: IncidentKind<"conjunction"> = {
  initial: { approach: { warnings: [], predatesBurn: false, planRequest: 0, watching: false } },
  evolve: evolveConjunction,
  needsPlanning,
  routes: { receiveCdm: routeMessage },
  inputs: {
    receiveCdm: receiveAssessment,
    setAside,
    receivePlannerResult,
    viewOptions,
    requestCard,
    enterOwnBurn,
    replaceRest,
    choose: chooseOption,
    recordReply: recordOperatorReply,
    recordPrediction,
    recordBurnRisk,
    recordReturn: ({ incident }, { outcome }) =>
      awaitsReturn(incident) ? [{ type: "ReturnPlanned", outcome }] : [],
  },
  timers: {
    recovery: [reopenIfClockWentBack],
    facts: [
      retireSilentSeries,
      updateGoverningMessage,
      weighBurnsWhenChanged,
      replanWhenStale,
      reachCommitPoint,
    ],
    paging: [askForContact, makeLastCall, announceIfDeclined],
    closing: [closeAtClosestApproach],
  },
  urgency: assessUrgency,
  cardDueAt: findCardDueAt,
  severity: findRedPc,
  ruleInputs: gatherConjunctionInputs,
  threatAt: (incident) => governingAssessment(incident)?.tca,
  staysWatched: () => true,
  nonconformance: ({ approach }, vehicle) => approach.flown && preheatNonconformance(vehicle),
};
