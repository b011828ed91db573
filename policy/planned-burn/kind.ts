import type { Span } from "../../physics/time.ts";
import type { IncidentKind } from "../incident/context.ts";
import type { IncidentEvent } from "../incident/events.ts";
import type { Incident } from "../incident/incident.ts";
import { recordChange, takeChange } from "./changes.ts";
import type { BurnChange, BurnRequest, BurnScreening, PlannedBurn } from "./planned-burn.ts";
import { closeWhenOver, receiveRequest, routeRequest } from "./requests.ts";
import { gatherPlannedBurnInputs } from "./rule-inputs.ts";
import { receiveScreening, screenAgainWhenStale } from "./screening.ts";

declare module "../incident/incident.ts" {
  interface IncidentKinds {
    planned_burn: {
      state: { plannedBurn: PlannedBurn };
      event:
        | { type: "BurnRequested"; request: BurnRequest; by?: string }
        | { type: "BurnScreened"; number: number; basis: string; screening: BurnScreening }
        | { type: "BurnChangeOffered"; change?: BurnChange }
        | { type: "ScreeningOutdated" };
      input:
        | { type: "offerBurnChange"; incidentId: string; screeningNumber: number; change?: BurnChange }
        | { type: "takeBurnChange"; incidentId: string; by: string; key: string }
        | { type: "requestBurn"; vehicle: string; request: BurnRequest; by?: string }
        | {
            type: "receiveScreening";
            incidentId: string;
            number: number;
            basis: string;
            screening: BurnScreening;
            /** Absent on a constant link, and if they cannot be predicted. */
            passes?: Span[];
          };
    };
  }
}

function listChanges({ plannedBurn }: Incident<"planned_burn">, event: IncidentEvent): Partial<PlannedBurn> {
  const screenAgain = { screeningNumber: plannedBurn.screeningNumber + 1 };
  switch (event.type) {
    case "BurnRequested":
      return { ...screenAgain, request: event.request, screening: undefined, change: undefined };
    case "BurnChangeOffered":
      return { change: event.change };
    case "BurnScreened":
      return { screening: { ...event.screening, number: event.number, basis: event.basis, at: event.at } };
    case "BurnFlown":
      return { flown: [...plannedBurn.flown, event.burn] };
    case "ScreeningOutdated":
    case "ClockCorrected":
    case "Ended":
      return screenAgain;
    default:
      return {};
  }
}

/** A manoeuvre of the team's own: it is screened, approved and flown, and Gonogo never sizes it. */
export const plannedBurn: IncidentKind<"planned_burn"> = {
  initial: { plannedBurn: { screeningNumber: 0, flown: [] } },
  evolve: (incident, event) => ({
    plannedBurn: { ...incident.plannedBurn, ...listChanges(incident, event) },
  }),
  needsPlanning: ({ plannedBurn: { screening, screeningNumber }, closedAt }) =>
    closedAt === undefined && screening?.number !== screeningNumber,
  routes: { requestBurn: routeRequest },
  inputs: {
    requestBurn: receiveRequest,
    receiveScreening,
    offerBurnChange: recordChange,
    takeBurnChange: takeChange,
  },
  timers: { facts: [screenAgainWhenStale], closing: [closeWhenOver] },
  // A burn that is missed can be planned again, so nobody is woken for one.
  urgency: ({ plannedBurn: { request } }) => request && { endsAt: request.burns[0].startAt, waits: true },
  ruleInputs: gatherPlannedBurnInputs,
};
