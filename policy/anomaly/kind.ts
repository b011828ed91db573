import type { Span } from "../../physics/time.ts";
import { isManoeuvre } from "../fleet/actions.ts";
import type { IncidentKind } from "../incident/context.ts";
import type { TriggerResult } from "../runbooks/triggers.ts";
import { assessUrgency, recordForecast, routeForecasts } from "./deadline.ts";
import type { DetectorResult } from "./detectors/run-detectors.ts";
import { evolveAnomaly } from "./evolve.ts";
import { type Alert, type Anomaly, type Hold, isOnlyRequested } from "./fault.ts";
import type { Finding } from "./finding.ts";
import type { LimitForecast } from "./forecast.ts";
import { faultsAgainstBurn, findBurnBlocker, findPropulsionFault } from "./open-faults.ts";
import { applyDetectorResult, recordAlert, routeAlert, routeDetectorResult } from "./proposals.ts";
import { closeDigested, closeWhenRecovered, recordAlertResolved } from "./recovery.ts";
import { reviewRunbook, routeReview } from "./runbook-incidents.ts";
import { requestRunbook, routeRequest } from "./runbook-requests.ts";

declare module "../incident/incident.ts" {
  interface IncidentKinds {
    anomaly: { state: { fault: Anomaly }; event: FaultEvent; input: FaultInput };
  }
}

type FaultEvent =
  | {
      type: "AlertReceived";
      alert: Alert;
      fault?: string;
      related: string[];
      worse?: boolean;
      renewed?: boolean;
    }
  | { type: "AlertResolved"; alert: Alert }
  | { type: "AlertLost"; alert: Alert; reason: string }
  | { type: "Diagnosed"; finding?: Finding; blind?: string; news?: "continues" | "past_limit" }
  | { type: "FindingCleared" }
  | { type: "HeldOpen"; hold: Hold }
  | { type: "LimitForecast"; forecast?: LimitForecast }
  | { type: "RunbookOpened"; runbook: NonNullable<Anomaly["runbook"]>; by?: string };

type FaultInput =
  | {
      type: "receiveAlert";
      vehicle: string;
      subject: string;
      alert: Alert;
      fault?: string;
      related: string[];
    }
  | ({ type: "applyDetectorResult"; passes?: Span[] } & DetectorResult)
  | { type: "applyForecasts"; channels: string[]; forecasts: LimitForecast[] }
  | {
      type: "reviewRunbooks";
      triggers: TriggerResult[];
      /** No forecast was made for this review, so it leaves an incident's first proposal to the next one. */
      lacksForecast?: boolean;
      retired?: DetectorResult["retired"];
      passes?: Span[];
    }
  | { type: "requestRunbook"; by: string; runbook: string; passes?: Span[] }
  | ({ incidentId: string } & { type: "resolveAlert"; alert: Alert; lost?: string });

/** Why the evidence is not enough to act on alone. */
function findDistrust(fault: Anomaly): string | undefined {
  if (isOnlyRequested(fault)) return "a person asked for it";
  if (!fault.finding) return "it rests on an alert's text alone";
  if (fault.held) return fault.held.reason;
  if (fault.clearSince !== undefined) return "the detector no longer finds the fault";
  return fault.blind ?? fault.finding.distrust;
}

/** Something wrong on board, reported by a monitor's alerts or found by a detector. */
export const anomaly: IncidentKind<"anomaly"> = {
  initial: { fault: { alerts: [], related: [], awaitsExamination: true } },
  evolve: evolveAnomaly,
  needsPlanning: ({ fault, closedAt }) => fault.awaitsExamination && closedAt === undefined,
  routes: {
    reviewRunbooks: routeReview,
    requestRunbook: routeRequest,
    applyForecasts: routeForecasts,
    receiveAlert: routeAlert,
    applyDetectorResult: routeDetectorResult,
  },
  inputs: {
    reviewRunbooks: reviewRunbook,
    requestRunbook,
    applyForecasts: recordForecast,
    receiveAlert: recordAlert,
    resolveAlert: recordAlertResolved,
    applyDetectorResult,
  },
  timers: { authority: [closeWhenRecovered, closeDigested] },
  urgency: assessUrgency,
  ruleInputs: ({ incident }) => ({ distrust: findDistrust(incident.fault) }),
  vehicleRuleInputs: (context, { action }) => ({
    propulsionIncidentId: findPropulsionFault(context)?.id,
    faultIncidentId: isManoeuvre(action) ? faultsAgainstBurn(context)[0]?.id : undefined,
    blockedBy: isManoeuvre(action) ? findBurnBlocker(context) : undefined,
  }),
  staysWatched: ({ fault }) => fault.finding !== undefined && fault.held?.until !== "resolved",
  nonconformance: ({ fault }) => fault.finding?.nonconformance,
};
