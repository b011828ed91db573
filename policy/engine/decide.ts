import type { Instant } from "../../physics/time.ts";
import { adoptSuggestion, recordAdvice, recordQuestion } from "../advice/requests.ts";
import { isApprover, vehicleNamed } from "../fleet/fleet.ts";
import { idPrefix } from "../fleet/vehicle.ts";
import {
  type DecisionContext,
  earliest,
  type IncidentContext,
  type InputHandlers,
  type Kinds,
  kindOf,
  type Refusal,
  type Route,
  refuse,
} from "../incident/context.ts";
import type { NewEvent, VehicleEvent } from "../incident/events.ts";
import type { Incident, KindName, VehicleState } from "../incident/incident.ts";
import type { CommonInput, Input } from "../incident/inputs.ts";
import { acceptNonconformance } from "../incident/nonconformance.ts";
import { approve, rejectOrAbort, resolveIncident } from "../incident/offers.ts";
import type { NewLedgerEvent } from "../ledger/ledger.ts";
import { recordBurn, withdrawBurn } from "../ledger/recorded-burns.ts";
import { acknowledge } from "../paging/escalation.ts";
import { escalateFailedPage } from "../paging/failed-page.ts";
import { claimStep, confirmStep, reportSending } from "../procedure/by-hand.ts";
import { answerStep } from "../procedure/checks-and-questions.ts";
import { applyTelemetry, recordIntent } from "../procedure/commands.ts";
import { applyDelivery } from "../procedure/delivery.ts";
import {
  intendCandidateUpload,
  receiveCandidateCdm,
  recordCandidateSubmission,
  recordScreeningClear,
  waiveScreening,
} from "../provider-screening/requests.ts";
import { bookContacts, scheduledVehicle } from "../schedule/effective-schedule.ts";
import { evolve } from "./evolve.ts";
import { KINDS } from "./kinds.ts";
import { listTimers } from "./timers.ts";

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

type EngineContext = DecisionContext & { kinds: Kinds };

/** The inputs that an incident of any kind takes. */
const HANDLERS: Required<Pick<InputHandlers, CommonInput["type"]>> = {
  approve,
  stop: rejectOrAbort,
  acknowledge,
  resolve: resolveIncident,
  accept: acceptNonconformance,
  answerStep,
  claim: claimStep,
  reportSending,
  confirm: confirmStep,
  escalateFailedPage,
  intend: recordIntent,
  applyDelivery,
  applyTelemetry,
  recordAdvice,
  recordQuestion,
  adopt: adoptSuggestion,
  intendCandidateUpload,
  recordCandidateSubmission,
  receiveCandidateCdm,
  recordScreeningClear,
  waiveScreening,
};

/** No real moment holds this many things that happen by themselves. */
const RUNAWAY = 1000;

/**
 * Everything that one input causes. Time is caught up before the input and after it, so a click meets the
 * deadline as it really stands, however late the timer is.
 */
export function decide(state: VehicleState, input: Input, world: DecisionContext, kinds = KINDS): Decision {
  const context = { ...world, kinds };
  const before = catchUp({ state, events: [] }, context);
  const after = takeInput(before, input, context);
  return after.events.length > before.events.length ? catchUp(after, context) : after;
}

export function incidentContext(
  state: VehicleState,
  incident: Incident,
  context: DecisionContext | EngineContext,
): IncidentContext {
  const vehicle = scheduledVehicle(context.fleet, state, incident.id);
  const renamed = vehicle && vehicle.name !== incident.vehicle;
  return {
    kinds: KINDS,
    ...context,
    state,
    vehicle,
    incident: renamed ? { ...incident, vehicle: vehicle.name } : incident,
  };
}

/** Adds events to a decision, for one incident or for the ledger. A refusal adds none. */
function record(
  decision: Decision,
  result: NewEvent[] | NewLedgerEvent[] | Refusal,
  { now, kinds }: EngineContext,
  incidentId?: string,
): Decision {
  if (!Array.isArray(result)) return { ...decision, refusal: result };
  const events = result.map(
    (event) => ({ ...event, ...(incidentId && { incidentId }), at: now }) as VehicleEvent,
  );
  const state = events.reduce((before, event) => evolve(before, event, kinds), decision.state);
  return { ...decision, events: [...decision.events, ...events], state };
}

/** Records what is due on one incident until nothing is, and says when something next will be. */
function runTimers(start: Decision, index: number, context: EngineContext): Decision {
  let decision = start;
  while (decision.events.length < start.events.length + RUNAWAY) {
    const incident = decision.state.incidents[index];
    if (!incident) return decision;
    const current = incidentContext(decision.state, incident, context);
    const dues = listTimers(kindOf(context.kinds, incident), incident).map((timer) => timer(current));
    const next = dues.find((one) => one && one.at <= context.now);
    if (!next) {
      const soonest = earliest(dues)?.at;
      return soonest === undefined || (decision.wakeAt ?? soonest) < soonest
        ? decision
        : { ...decision, wakeAt: soonest };
    }
    decision = record(decision, next.facts, context, incident.id);
  }
  throw new Error(`The timers of ${start.state.id} do not come to rest`);
}

/** Goes round the incidents until a round changes nothing, because each can bear on the others. */
function catchUp(start: Decision, context: EngineContext): Decision {
  let decision = start;
  for (let round = 0; round < RUNAWAY; round++) {
    const before: Decision = { ...decision, wakeAt: undefined };
    decision = before.state.incidents.reduce((sofar, _, index) => runTimers(sofar, index, context), before);
    if (decision.events.length === before.events.length) return decision;
  }
  throw new Error(`The timers of ${start.state.id} do not come to rest`);
}

export const NOT_APPROVER = refuse(
  "not_approver",
  "Only the approvers listed in the fleet can decide. Nothing has changed.",
);

function takeInput(decision: Decision, input: Input, context: EngineContext): Decision {
  const { id, ledger } = decision.state;
  if ("by" in input && input.by !== undefined && !isApprover(context.fleet, input.by))
    return { ...decision, refusal: NOT_APPROVER };
  if ("incidentId" in input) return handle({ ...decision, incidentId: input.incidentId }, input, context);
  switch (input.type) {
    case "tick":
      return decision;
    case "recordBurn":
      return record(decision, recordBurn(ledger, vehicleNamed(context.fleet, id), input), context);
    case "bookContacts":
      return record(decision, bookContacts(context, decision.state, input.contacts), context);
    case "withdrawBurn":
      return record(decision, withdrawBurn(ledger, input.by, input.number), context);
    default:
      return routeInput(decision, input, context);
  }
}

/** Hands an input that names no incident to those that its kind picks, opening any that are new. */
function routeInput(start: Decision, input: Input, context: EngineContext): Decision {
  let decision = start;
  for (const kind of Object.keys(context.kinds) as KindName[]) {
    const route = context.kinds[kind].routes[input.type]?.(input as never, decision.state, context);
    if (route?.refusal) return { ...decision, refusal: route.refusal };
    if (route?.ledgerEvents) decision = record(decision, route.ledgerEvents, context);
    for (const { incidentId, ...target } of route?.targets ?? []) {
      const found = incidentId ? { ...decision, incidentId } : open(decision, kind, target, context);
      decision = handle(found, input, context);
    }
  }
  return decision;
}

function open(
  decision: Decision,
  kind: KindName,
  { vehicle, subject }: Route["targets"][number],
  context: EngineContext,
): Decision {
  const { id, ledger, skipped = 0 } = decision.state;
  const name = vehicleNamed(context.fleet, id)?.name;
  const incidentId = `${idPrefix(name ?? id)}-${String(skipped + ledger.opened + 1).padStart(4, "0")}`;
  const opened: NewEvent = { type: "Opened", kind, vehicle: name ?? vehicle, subject };
  return record({ ...decision, incidentId }, [opened], context, incidentId);
}

/** Gives an input to the decision's incident. */
function handle(decision: Decision, input: Input, context: EngineContext): Decision {
  const { state, incidentId } = decision;
  const incident = state.incidents.find(({ id }) => id === incidentId);
  if (!incident) return { ...decision, refusal: refuse("unknown", "There is no such incident.") };
  const handlers: InputHandlers = { ...HANDLERS, ...kindOf(context.kinds, incident).inputs };
  // The table's type pairs each handler with its input, but TypeScript cannot follow that through a lookup.
  const result = handlers[input.type]?.(incidentContext(state, incident, context), input as never);
  return record(
    decision,
    result ?? refuse("not_allowed", "That does not apply to this incident."),
    context,
    incidentId,
  );
}
