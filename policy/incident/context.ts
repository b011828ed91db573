import type { Instant } from "../../physics/time.ts";
import type { Proposal } from "../authority/proposal.ts";
import type { RuleInputs } from "../authority/rule-inputs.ts";
import type { Fleet } from "../fleet/fleet.ts";
import type { NonconformanceDraft } from "../fleet/record/nonconformance.ts";
import type { Vehicle } from "../fleet/vehicle.ts";
import type { NewLedgerEvent } from "../ledger/ledger.ts";
import type { PageLimit } from "../paging/page-limit.ts";
import type { NewEvent } from "./events.ts";
import { applyEvent, type KindState } from "./evolve.ts";
import type { Incident, KindName, Offer, VehicleState } from "./incident.ts";
import type { Input, InputOf } from "./inputs.ts";

/** A reason to send nothing but undos. A clock's lock is renewed while it holds, and `since` is its last renewal. */
export interface Lock {
  cause: "clock" | "restored" | "unchecked";
  reason: string;
  since: Instant;
}

/** What the world is like when a decision is made. */
export interface DecisionContext {
  now: Instant;
  fleet: Fleet;
  /** People send this vehicle's commands. */
  manualLink: boolean;
  /** By default, every link but the manual one brings telemetry. */
  hasTelemetry?: boolean;
  locks?: Lock[];
}

/** One incident, with all that bears on it. */
export interface IncidentContext<Kind extends KindName = KindName> extends DecisionContext {
  incident: Incident<Kind>;
  state: VehicleState;
  /** Absent when the vehicle is not in the fleet. */
  vehicle?: Vehicle;
  kinds: Kinds;
}

/** All that the lifecycle asks of a kind of incident. The kinds are listed in `policy/engine/kinds.ts`. */
export interface IncidentKind<Kind extends KindName = KindName> extends KindState<Kind> {
  /** For each input that names no incident: which ones it is about. */
  routes: {
    [Type in Input["type"]]?: (input: InputOf<Type>, state: VehicleState, context: DecisionContext) => Route;
  };
  /** What each of its inputs does to an incident. This is where it makes its proposals, with `makeOffer`. */
  inputs: InputHandlers<Kind>;
  timers: Partial<Record<TimerStage, Timer<Kind>[]>>;
  /** How much the open offer needs a person. Undefined if nobody is to be paged. */
  urgency(incident: Incident<Kind>, offer: Offer): Urgency | undefined;
  /** When it gets a card, if not with its first proposal. Infinity leaves it to the daily digest. */
  cardDueAt?(context: IncidentContext<Kind>): Instant;
  /** What the rules must know about a proposal in one of its incidents. */
  ruleInputs(context: IncidentContext<Kind>, proposal: Proposal): Partial<RuleInputs>;
  /** What its incidents mean for any proposal on their vehicle, in an incident of whatever kind. */
  vehicleRuleInputs?(context: IncidentContext, proposal: Proposal): Partial<RuleInputs>;
  /** When the thing that it guards against happens, which ranks its action against another incident's. */
  threatAt?(incident: Incident<Kind>): Instant | undefined;
  /** Whether it is still watched once a person has resolved it. If not, their word closes it. */
  staysWatched?(incident: Incident<Kind>): boolean;
  /** What it has shown about a part, for the build record. */
  nonconformance?(incident: Incident<Kind>, vehicle: Vehicle): NonconformanceDraft | undefined;
}

export type Kinds = { [Kind in KindName]: IncidentKind<Kind> };

/** TypeScript cannot follow through a lookup that an incident and its kind belong together. */
export const kindOf = (kinds: Kinds, { kind }: { kind: KindName }) => kinds[kind] as unknown as IncidentKind;

/** Where an input goes. An incident is opened for each target that has no `incidentId`. */
export interface Route {
  targets: { vehicle: string; subject: string; incidentId?: string }[];
  ledgerEvents?: NewLedgerEvent[];
  /** Why it goes nowhere. */
  refusal?: Refusal;
}

export interface Urgency extends PageLimit {
  /** When it is too late for a person to do anything. A plan's own deadline takes its place. */
  endsAt: Instant;
  /** With nothing to approve, when a person must have taken over, if that is sooner. */
  takeOverBy?: Instant;
  /** It is not worth waking anybody for, so it is told in working hours. */
  waits?: boolean;
  /** It seems to be over, so nobody more is woken. */
  seemsOver?: boolean;
  /** It still needs somebody after `endsAt`, so each new shift is paged. */
  persists?: boolean;
  /** How it has grown worse since the last page, which starts the pages afresh: "it has turned red". */
  worsened?: string;
}

/** The context as it will be once an event is recorded. */
export function contextAfter<Kind extends KindName>(
  context: IncidentContext<Kind>,
  event: NewEvent,
): IncidentContext<Kind> {
  const { incident, kinds, now } = context;
  const stamped = { ...event, incidentId: incident.id, at: now };
  return { ...context, incident: applyEvent(kinds[incident.kind], incident, stamped) };
}

/** What will happen by itself at a time, if nothing comes first. */
export interface DueEvents {
  at: Instant;
  facts: NewEvent[];
}

/** Says what is next due in a context. One rule serves both to act and to set the timer, so the two cannot differ. */
export type Timer<Kind extends KindName = KindName> = (
  context: IncidentContext<Kind>,
) => DueEvents | undefined;

/** Their order is explained in `policy/engine/timers.ts`. */
export type TimerStage = "recovery" | "facts" | "commands" | "authority" | "paging" | "closing";

export const due = (at: Instant, ...facts: NewEvent[]): DueEvents => ({ at, facts });

export const earliest = (dues: (DueEvents | undefined)[]): DueEvents | undefined =>
  dues.reduce((first, next) => (next && (!first || next.at < first.at) ? next : first), undefined);

/** Why an input changed nothing. `by` is the person who got there first. */
export interface Refusal {
  refused: "not_approver" | "unknown" | "stale" | "too_late" | "already" | "not_allowed" | "busy";
  reason: string;
  by?: string[];
}

export const refuse = (refused: Refusal["refused"], reason: string, by?: string[]): Refusal => ({
  refused,
  reason,
  by,
});

export type InputResult = NewEvent[] | Refusal;

export type InputHandlers<Kind extends KindName = KindName> = {
  [Type in Input["type"]]?: (context: IncidentContext<Kind>, input: InputOf<Type>) => InputResult;
};
