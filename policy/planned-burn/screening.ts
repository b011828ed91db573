import type { Burn, Manoeuvre } from "../../physics/avoidance/burn.ts";
import { MAX_LEAD } from "../../physics/avoidance/burn-limits.ts";
import { HOUR, MINUTE, type Span } from "../../physics/time.ts";
import type { Proposal } from "../authority/proposal.ts";
import { governingAssessment } from "../conjunction/approach.ts";
import type { CdmAssessment } from "../conjunction/assessment.ts";
import { planBurnCommands } from "../conjunction/burn-plan.ts";
import { listOtherSeries } from "../conjunction/series.ts";
import { BURN } from "../fleet/actions.ts";
import { hasPasses } from "../fleet/schedule.ts";
import {
  contextAfter,
  due,
  type IncidentContext,
  type InputResult,
  type Timer,
} from "../incident/context.ts";
import type { NewEvent } from "../incident/events.ts";
import { awaitsPlanning, liveSequence } from "../incident/incident.ts";
import type { InputOf } from "../incident/inputs.ts";
import { makeOffer } from "../incident/offers.ts";
import { listCommanded } from "../incident/rule-inputs.ts";
import { heldBurns } from "../procedure/sequence.ts";
import { stoppableSequence } from "../procedure/stopping.ts";
import { bookedPasses, describeLateContact, fingerprintSpans } from "../schedule/bookings.ts";
import { fitToPasses } from "../schedule/contacts.ts";

// What a planned burn is checked against, and the proposal that comes of it.

/** The catalogue and our ephemeris change a few times a day. */
const SCREENING_LASTS = 6 * HOUR;
const RETRY_WAIT = 5 * MINUTE;

/** The burns that have yet to start. Before an approval, that is all of them. */
export function listBurnsToScreen({ incident, now }: IncidentContext<"planned_burn">): Burn[] {
  const burns = incident.plannedBurn.request?.burns ?? [];
  return liveSequence(incident) ? burns.filter(({ startAt }) => now < startAt) : burns;
}

/** The live messages, of every series, about the open approaches that these burns can change. */
export function listAffectedApproaches(
  context: IncidentContext<"planned_burn">,
): { incidentId: string; warning: CdmAssessment }[] {
  const burns = context.incident.plannedBurn.request?.burns ?? [];
  const isAffected = ({ tca, risk, whatIf }: CdmAssessment) =>
    !risk.assumed && !whatIf && burns.some(({ startAt }) => startAt < tca && tca <= startAt + MAX_LEAD);
  return context.state.incidents.flatMap((one) =>
    one.kind === "conjunction" && one.closedAt === undefined
      ? [governingAssessment(one) ?? [], listOtherSeries(one.approach)]
          .flat()
          .filter(isAffected)
          .map((warning) => ({ incidentId: one.id, warning }))
      : [],
  );
}

/** The burns that the vehicle's other incidents have had approved, and have not flown yet. */
export const listOtherHeldBurns = ({ state, incident }: IncidentContext): Burn[] =>
  listCommanded(state).flatMap(({ id, sequence }) => (id === incident.id ? [] : heldBurns(sequence)));

/** All that a screening rests on besides the catalogue. When it changes, the burns are screened again. */
export function screeningBasis(context: IncidentContext<"planned_burn">): string {
  const { fleet, state, vehicle, incident } = context;
  const booked = vehicle && bookedPasses(vehicle, incident.openedAt);
  return [
    fleet.version,
    state.ledger.spentMps,
    booked && fingerprintSpans(booked),
    ...listAffectedApproaches(context).map(({ warning }) => warning.id.slice(0, 8)),
    ...listOtherHeldBurns(context).map(({ startAt }) => startAt),
  ].join();
}

export const screenAgainWhenStale: Timer<"planned_burn"> = (context) => {
  const { incident, now } = context;
  const { screening } = incident.plannedBurn;
  const isBeyondRecall = liveSequence(incident) && !stoppableSequence(context);
  if (!screening || awaitsPlanning(incident) || isBeyondRecall) return undefined;
  const staleAt = screening.at + (screening.failed ? RETRY_WAIT : SCREENING_LASTS);
  return due(screening.basis === screeningBasis(context) ? staleAt : now, { type: "ScreeningOutdated" });
};

export function proposeBurns({ vehicle, now }: IncidentContext, burns: Manoeuvre, passes?: Span[]): Proposal {
  const bare = { action: BURN, source: "person", burns } as const;
  const direct = vehicle && planBurnCommands(vehicle, burns);
  if (!direct) return bare;
  if (now >= direct.decideBy) return { ...bare, obstacle: "its commands can no longer start in time" };
  if (!hasPasses(vehicle)) return { ...bare, plan: direct };
  if (!passes)
    return {
      ...bare,
      obstacle: "the passes cannot be predicted without an ephemeris or a fresh element set",
    };
  const plan = fitToPasses(direct, passes, now);
  if (plan && now < plan.decideBy) return { ...bare, plan };
  const obstacle = vehicle.contacts
    ? describeLateContact(direct.decideBy, now)
    : "no pass can carry its commands";
  return { ...bare, obstacle };
}

/** An approved burn gets no new offer. The rules read the new screening, and its approval lapses if they refuse it. */
export function receiveScreening(
  context: IncidentContext<"planned_burn">,
  { number, basis, screening, passes }: InputOf<"receiveScreening">,
): InputResult {
  const { incident } = context;
  const { request, screeningNumber } = incident.plannedBurn;
  if (!request || !awaitsPlanning(incident) || number !== screeningNumber) return [];
  const screened: NewEvent = { type: "BurnScreened", number, basis, screening };
  if (liveSequence(incident)) return [screened];
  const after = contextAfter(context, screened);
  return [screened, makeOffer(after, proposeBurns(after, request.burns, passes))];
}
