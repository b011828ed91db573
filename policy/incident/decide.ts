import type { Instant } from "../../physics/time.ts";
import { adoptSuggestion, recordAdvice, recordQuestion } from "../advice/requests.ts";
import { acceptNonconformance, draftWhenActionEnds } from "../anomaly/nonconformance.ts";
import { applyDetectorResult, recordAlert, resolveIncident } from "../anomaly/proposals.ts";
import { closeWhenRecovered, recordAlertResolved } from "../anomaly/recovery.ts";
import { sameApproach } from "../conjunction/assessment.ts";
import { isRenumbered } from "../conjunction/identity.ts";
import {
  closeAtClosestApproach,
  needsNewIncident,
  reachCommitPoint,
  receiveAssessment,
  recordOperatorReply,
  recordPrediction,
  updateGoverningMessage,
} from "../conjunction/messages.ts";
import { receivePlannerResult, replanWhenStale, viewOptions } from "../conjunction/planning.ts";
import { retireSilentSeries, setAside } from "../conjunction/series.ts";
import { isApprover, vehicleNamed } from "../fleet/fleet.ts";
import { idPrefix } from "../fleet/vehicle.ts";
import {
  acknowledge,
  announceIncident,
  escalate,
  handOverAtShiftChange,
  makeLastCall,
} from "../paging/escalation.ts";
import { escalateFailedPage } from "../paging/failed-page.ts";
import {
  claimStep,
  confirmStep,
  markUnconfirmed,
  offerStepToPerson,
  reportSending,
} from "../procedure/by-hand.ts";
import { applyTelemetry, flagOverdue, recordIntent } from "../procedure/commands.ts";
import { applyDelivery } from "../procedure/delivery.ts";
import { closeAbortWindow, endWhenSettled, lapseIfRulesFail, stopOnFailure } from "../procedure/stopping.ts";
import { findOutageNews } from "../schedule/outages.ts";
import { scheduledVehicle } from "../schedule/rescheduling.ts";
import { correctClock } from "./clock.ts";
import {
  type DecisionContext,
  earliest,
  type IncidentContext,
  type InputResult,
  type Refusal,
  refuse,
  type Timer,
} from "./context.ts";
import type { NewEvent, NewLedgerEvent, VehicleEvent } from "./events.ts";
import { evolve } from "./evolve.ts";
import type { Incident, VehicleState } from "./incident.ts";
import type { IncidentInput, Input, InputOf } from "./inputs.ts";
import { applyLocks, markRestored } from "./locks.ts";
import { approve, authoriseAuto, chooseOption, expireOffer, rejectOrAbort, rejudgeOffer } from "./offers.ts";
import { recordBurn, withdrawBurn } from "./recorded-burns.ts";

export interface Decision {
  events: VehicleEvent[];
  /** The state after those events. */
  state: VehicleState;
  /** The incident that the input was about. */
  incidentId?: string;
  refusal?: Refusal;
  /** When something next happens by itself. */
  wakeAt?: Instant;
}

const HANDLERS: {
  [Type in IncidentInput["type"]]: (scene: IncidentContext, input: InputOf<Type>) => InputResult;
} = {
  approve,
  stop: rejectOrAbort,
  choose: chooseOption,
  acknowledge,
  resolve: resolveIncident,
  accept: acceptNonconformance,
  recordReply: recordOperatorReply,
  setAside,
  claim: claimStep,
  account: reportSending,
  confirm: confirmStep,
  planned: receivePlannerResult,
  viewOptions,
  predicted: recordPrediction,
  alertResolved: recordAlertResolved,
  undelivered: escalateFailedPage,
  intend: recordIntent,
  delivered: applyDelivery,
  observed: applyTelemetry,
  counsel: recordAdvice,
  question: recordQuestion,
  adopt: adoptSuggestion,
};

/** What happens by itself. Of those that are due the first goes first: facts, then authority, then who is told. */
const TIMERS: Timer[] = [
  correctClock,
  markRestored,
  applyLocks,
  retireSilentSeries,
  updateGoverningMessage,
  replanWhenStale,
  reachCommitPoint,
  closeAbortWindow,
  markUnconfirmed,
  stopOnFailure,
  lapseIfRulesFail,
  endWhenSettled,
  closeWhenRecovered,
  expireOffer,
  rejudgeOffer,
  authoriseAuto,
  offerStepToPerson,
  flagOverdue,
  escalate,
  makeLastCall,
  handOverAtShiftChange,
  announceIncident,
  draftWhenActionEnds,
  closeAtClosestApproach,
];

/** No real moment holds this many things that happen by themselves. */
const RUNAWAY = 1000;

/**
 * Everything that one input causes. Time is caught up before the input and after it, so a click meets the
 * deadline as it really stands, however late the timer is.
 */
export function decide(state: VehicleState, input: Input, context: DecisionContext): Decision {
  const before = catchUp({ state, events: [] }, context);
  const after = take(before, input, context);
  return after.events.length > before.events.length ? catchUp(after, context) : after;
}

export function incidentContext(
  state: VehicleState,
  incident: Incident,
  context: DecisionContext,
): IncidentContext {
  const vehicle = scheduledVehicle(context.fleet, state);
  const renamed = vehicle && vehicle.name !== incident.vehicle;
  return {
    ...context,
    state,
    vehicle,
    incident: renamed ? { ...incident, vehicle: vehicle.name } : incident,
  };
}

function record(decision: Decision, incidentId: string, facts: NewEvent[], at: Instant): Decision {
  const events = facts.map((fact): VehicleEvent => ({ ...fact, incidentId, at }));
  return {
    ...decision,
    events: [...decision.events, ...events],
    state: events.reduce(evolve, decision.state),
  };
}

function inLedger(decision: Decision, fact: NewLedgerEvent, { now }: DecisionContext): Decision {
  const event = { ...fact, at: now };
  return { ...decision, events: [...decision.events, event], state: evolve(decision.state, event) };
}

const amendLedger = (
  decision: Decision,
  result: NewLedgerEvent[] | Refusal,
  context: DecisionContext,
): Decision =>
  Array.isArray(result)
    ? result.reduce((sofar, fact) => inLedger(sofar, fact, context), decision)
    : { ...decision, refusal: result };

/** Records what is due on one incident until nothing is, and says when something next will be. */
function rest(start: Decision, index: number, context: DecisionContext): Decision {
  let decision = start;
  while (decision.events.length < start.events.length + RUNAWAY) {
    const incident = decision.state.incidents[index];
    if (!incident) return decision;
    const scene = incidentContext(decision.state, incident, context);
    const timers = incident.closedAt === undefined ? TIMERS : [correctClock, announceIncident];
    const dues = timers.map((timer) => timer(scene));
    const next = dues.find((one) => one && one.at <= context.now);
    if (!next) {
      const soonest = earliest(dues)?.at;
      return soonest === undefined || (decision.wakeAt ?? soonest) < soonest
        ? decision
        : { ...decision, wakeAt: soonest };
    }
    decision = record(decision, incident.id, next.facts, context.now);
  }
  throw new Error(`The timers of ${start.state.id} do not come to rest`);
}

/** Goes round the incidents until a round changes nothing, because each can bear on the others. */
function catchUp(start: Decision, context: DecisionContext): Decision {
  let decision = start;
  for (let round = 0; round < RUNAWAY; round++) {
    const before: Decision = { ...decision, wakeAt: undefined };
    decision = before.state.incidents.reduce((sofar, _, index) => rest(sofar, index, context), before);
    if (decision.events.length === before.events.length) return decision;
  }
  throw new Error(`The timers of ${start.state.id} do not come to rest`);
}

export const NOT_APPROVER = refuse(
  "not_approver",
  "Only the approvers listed in the fleet can decide. Nothing has changed.",
);

function take(decision: Decision, input: Input, context: DecisionContext): Decision {
  const { state } = decision;
  if ("by" in input && input.by !== undefined && !isApprover(context.fleet, input.by)) {
    return { ...decision, refusal: NOT_APPROVER };
  }
  switch (input.type) {
    case "tick":
      return decision;
    case "recordBurn":
      return amendLedger(
        decision,
        recordBurn(state.ledger, vehicleNamed(context.fleet, state.id), input),
        context,
      );
    case "withdrawBurn":
      return amendLedger(decision, withdrawBurn(state.ledger, input.by, input.number), context);
    case "warn": {
      const same = ({ subject, approach }: Incident) =>
        subject === input.subject && approach?.warnings.some((one) => sameApproach(one, input.warning));
      const renumbered = (one: Incident) => one.closedAt === undefined && isRenumbered(one, input.warning);
      const known =
        state.incidents.filter(same).findLast((one) => !needsNewIncident(one, input.warning, context.now)) ??
        state.incidents.find(renumbered);
      const found = orOpened(decision, known, input, context);
      return inScene(found, context, (scene) => receiveAssessment(scene, input.warning));
    }
    case "alert": {
      const known = openFaults(state).find(({ subject }) => subject === input.subject);
      const found = orOpened(decision, known, input, context);
      return inScene(found, context, (scene) => recordAlert(scene, input));
    }
    case "examined":
      return takeFindings(takeOutages(decision, input, context), input, context);
    default: {
      // The table's type pairs each handler with its input, but TypeScript cannot follow that through a lookup.
      const handler = HANDLERS[input.type] as (scene: IncidentContext, input: IncidentInput) => InputResult;
      return inScene({ ...decision, incidentId: input.incidentId }, context, (scene) =>
        handler(scene, input),
      );
    }
  }
}

const openFaults = ({ incidents }: VehicleState): Incident[] =>
  incidents.filter(({ fault, closedAt }) => fault && closedAt === undefined);

function takeOutages(
  decision: Decision,
  { outages }: InputOf<"examined">,
  context: DecisionContext,
): Decision {
  const { id, ledger } = decision.state;
  const news =
    outages &&
    vehicleNamed(context.fleet, id)?.tracker &&
    findOutageNews(outages, ledger.outlook, context.now);
  return news ? inLedger(decision, { type: "OutagesPredicted", outages: news }, context) : decision;
}

/** A look bears on every open fault, and opens an incident for each new finding. */
function takeFindings(decision: Decision, input: InputOf<"examined">, context: DecisionContext): Decision {
  const faults = openFaults(decision.state);
  const subjects = new Set([...faults, ...input.findings].map(({ subject }) => subject));
  return [...subjects].reduce((sofar, subject) => {
    const known = faults.find((one) => one.subject === subject);
    const found = orOpened(sofar, known, { vehicle: decision.state.id, subject }, context);
    return inScene(found, context, (scene) => applyDetectorResult(scene, input));
  }, decision);
}

/** Points a decision at an incident, opening a new one if there is none. */
function orOpened(
  decision: Decision,
  known: Incident | undefined,
  { vehicle, subject }: { vehicle: string; subject: string },
  { fleet, now }: DecisionContext,
): Decision {
  if (known) return { ...decision, incidentId: known.id };
  const { id, ledger, skipped = 0 } = decision.state;
  const name = vehicleNamed(fleet, id)?.name;
  const incidentId = `${idPrefix(name ?? id)}-${String(skipped + ledger.opened + 1).padStart(4, "0")}`;
  return record(
    { ...decision, incidentId },
    incidentId,
    [{ type: "Opened", vehicle: name ?? vehicle, subject }],
    now,
  );
}

function inScene(
  decision: Decision,
  context: DecisionContext,
  handle: (scene: IncidentContext) => InputResult,
): Decision {
  const incident = decision.state.incidents.find(({ id }) => id === decision.incidentId);
  if (!incident) return { ...decision, refusal: refuse("unknown", "There is no such incident.") };
  const result = handle(incidentContext(decision.state, incident, context));
  return Array.isArray(result)
    ? record(decision, incident.id, result, context.now)
    : { ...decision, refusal: result };
}
