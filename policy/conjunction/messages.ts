import { burnEnd } from "../../physics/avoidance/burn.ts";
import { type Instant, MINUTE } from "../../physics/time.ts";
import { canManoeuvre } from "../fleet/vehicle.ts";
import { isInFuture } from "../incident/clock.ts";
import {
  type DecisionContext,
  due,
  type IncidentContext,
  type InputResult,
  type Route,
  refuse,
  type Timer,
} from "../incident/context.ts";
import type { NewEvent } from "../incident/events.ts";
import {
  awaitsPlanning,
  type Incident,
  liveSequence,
  openOffer,
  type VehicleState,
} from "../incident/incident.ts";
import type { InputOf } from "../incident/inputs.ts";
import { listCommanded } from "../incident/rule-inputs.ts";
import { listBurns } from "../ledger/ledger.ts";
import { uncertainBurns } from "../procedure/sequence.ts";
import { onCallNow } from "../rota/cover.ts";
import { approachOf, governingAssessment, mayMove } from "./approach.ts";
import {
  type CdmAssessment,
  chooseGoverning,
  isCalm,
  issuedAt,
  mayLowerRisk,
  newestAmong,
  reflectsBurn,
  sameApproach,
  supersedes,
} from "./assessment.ts";
import { isRenumbered } from "./identity.ts";
import { listEligible } from "./series.ts";
import { findPartlyFlown } from "./under-way.ts";

// What is known about an approach, as its messages come and the vehicle moves.

/** The end of the vehicle's latest avoidance burn, flown or uncertain. */
function lastAvoidanceEndAt(state: VehicleState, now: Instant): Instant | undefined {
  const burns = [
    ...listBurns(state.ledger).map(({ flown }) => (flown?.isPlanned ? undefined : flown?.burn)),
    ...listCommanded(state).flatMap((incident) => [
      ...(approachOf(incident)?.flown?.burns ?? []),
      ...(approachOf(incident) ? uncertainBurns(incident.sequence, now) : []),
    ]),
  ].filter((burn) => burn !== undefined);
  return burns.length > 0 ? Math.max(...burns.map(burnEnd)) : undefined;
}

function predatesBurn({ state, now }: IncidentContext, warning: CdmAssessment): boolean {
  const burnEndAt = lastAvoidanceEndAt(state, now);
  return (
    burnEndAt !== undefined && Math.min(burnEndAt, now) < warning.tca && !reflectsBurn(warning, burnEndAt)
  );
}

/** Our own ephemeris holds a burn without waiting for tracking, so a danger that it shows afterwards is believed. */
const mayHoldBurn = (warning: CdmAssessment, burnEndAt: Instant): boolean =>
  !!warning.ephemerides?.ours && !isCalm(warning) && issuedAt(warning) >= burnEndAt;

/** The message that governs, and whether even that one predates the last avoidance burn. */
function standing(
  context: IncidentContext<"conjunction">,
  received: CdmAssessment[],
): { governingId: string; stale: boolean } {
  const { approach, sequence } = context.incident;
  const eligible = listEligible({ warnings: received, retiredIds: approach.retiredIds });
  // Until a real message comes a what-if stands in, which gets no card and no plan.
  const warnings = eligible.length > 0 ? eligible : received;
  const burned = approach.flown ?? uncertainBurns(sequence, context.now)[0];
  const burnEndAt = lastAvoidanceEndAt(context.state, context.now) ?? 0;
  const counts = (warning: CdmAssessment) =>
    mayHoldBurn(warning, burnEndAt) ||
    (burned ? reflectsBurn(warning, burnEndAt) : !predatesBurn(context, warning));
  const counted = warnings.filter(counts);
  // What a burn has left behind is no more cleared by a less trusted message than it was before.
  const unproven = counted.every((one) => !mayLowerRisk(one) && isCalm(one));
  const worst = chooseGoverning(warnings);
  // A danger that was written after another approach's burn may hold that burn, so no calm message outranks it.
  const isHidden =
    !burned && worst && !isCalm(worst) && issuedAt(worst) >= burnEndAt && newestAmong(counted).every(isCalm);
  const fresh =
    worst && !counts(worst) && (isHidden || (unproven && mayLowerRisk(worst)))
      ? undefined
      : chooseGoverning(counted);
  // Tracking cannot keep up with a manoeuvre of many hours, and what is left of it must answer the newest danger.
  const rechecked = findPartlyFlown(context) && worst && !isCalm(worst) ? worst : undefined;
  // The prediction for a flown burn builds on the message it was flown against, unless a later one is red with it.
  const flownAgainst =
    newestAmong(warnings).find(
      (one) => one.isRedWithBurns && one.receivedAt > (sequence?.authorisedAt ?? 0),
    ) ?? governingAssessment(context.incident);
  const warning = fresh ?? rechecked ?? (burned && flownAgainst) ?? worst;
  if (!warning) throw new Error("An approach has at least one warning");
  return { governingId: warning.id, stale: !fresh };
}

/** A closed incident pages nobody, so news that closest approach is still ahead needs a new one. */
function needsNewIncident(
  { closedAt, approach }: Incident<"conjunction">,
  warning: CdmAssessment,
  now: Instant,
): boolean {
  const old = approach.warnings.some((other) => other.id === warning.id || supersedes(other, warning));
  return closedAt !== undefined && now < warning.tca && warning.notable && !old;
}

/** A message joins its approach's incident, even if the other object has changed its id, or else opens one. */
export function routeMessage(
  { vehicle, subject, warning }: InputOf<"receiveCdm">,
  { incidents }: VehicleState,
  { now }: DecisionContext,
): Route {
  const approaches = incidents.filter((one) => one.kind === "conjunction");
  const isSame = (one: Incident<"conjunction">) =>
    one.subject === subject && one.approach.warnings.some((other) => sameApproach(other, warning));
  const known =
    approaches.findLast((one) => isSame(one) && !needsNewIncident(one, warning, now)) ??
    approaches.find((one) => one.closedAt === undefined && isRenumbered(one, warning));
  return { targets: [{ vehicle, subject, incidentId: known?.id }] };
}

/** The approaches whose cards rest on element sets, and so on the next screen to say how they stand. */
export function screenedApproaches({ incidents }: VehicleState): { id: number; tca: Instant }[] {
  return incidents
    .flatMap((incident) => (incident.closedAt === undefined && governingAssessment(incident)) || [])
    .flatMap(({ risk, notable, other: { id }, tca }) =>
      risk.assumed && notable && typeof id === "number" ? [{ id, tca }] : [],
    );
}

export function receiveAssessment(
  context: IncidentContext<"conjunction">,
  { warning }: InputOf<"receiveCdm">,
): NewEvent[] {
  const known = context.incident.approach.warnings;
  if (known.some(({ id }) => id === warning.id)) return [];
  const now = standing(context, [...known, warning]);
  return [{ type: "CdmReceived", warning, predatesBurn: predatesBurn(context, warning), ...now }];
}

/** An avoidance burn, for this incident or another, leaves the messages before it behind. */
export const updateGoverningMessage: Timer<"conjunction"> = (context) => {
  const { approach } = context.incident;
  if (!approach.governingId) return undefined;
  const now = standing(context, approach.warnings);
  const same = now.governingId === approach.governingId && now.stale === approach.predatesBurn;
  return same ? undefined : due(context.now, { type: "GoverningCdmChanged", ...now });
};

export const reachCommitPoint: Timer<"conjunction"> = ({ incident }) => {
  const { approach } = incident;
  const warning = governingAssessment(incident);
  if (!approach.watching || !approach.planning || !warning) return undefined;
  const unanswered = warning.notable && mayMove(warning.other) && !approach.operatorReply;
  const silence: NewEvent[] = unanswered ? [{ type: "OperatorReplied", reply: "no_reply" }] : [];
  return due(approach.planning.commitAt, { type: "CommitPointReached" }, ...silence);
};

/** The vehicle has a way to manoeuvre, and the planner has not found it useless here. */
export function canWeMove({ incident, vehicle }: IncidentContext): boolean {
  const isHopeless =
    openOffer(incident)?.verdict.tier === "refused" && !approachOf(incident)?.planning?.proposals.length;
  return !!vehicle && canManoeuvre(vehicle) && !isHopeless;
}

export function recordOperatorReply(
  context: IncidentContext<"conjunction">,
  { by, reply }: InputOf<"recordReply">,
): InputResult {
  const { incident } = context;
  if (incident.closedAt !== undefined) return refuse("too_late", "This approach is over.");
  if (reply === "we_move" && !canWeMove(context))
    return refuse(
      "not_allowed",
      `${incident.vehicle} cannot move for this approach, so the other operator must.`,
    );
  if (incident.approach.operatorReply === reply) return refuse("already", "That reply is already recorded.");
  return [{ type: "OperatorReplied", reply, by }];
}

export function recordPrediction(
  { incident, fleet, now }: IncidentContext<"conjunction">,
  { outcome }: InputOf<"recordPrediction">,
): InputResult {
  const flown = incident.approach.flown;
  if (!flown || flown.predicted) return [];
  return [
    {
      type: "MissPredicted",
      outcome,
      page: outcome.pc >= fleet.risk.red ? onCallNow(fleet, now) : undefined,
    },
  ];
}

/** Timers run within seconds of their time, so one that is later than this was due while the bot was down. */
const MISSED_AFTER = MINUTE;

/** A danger passed while the bot was down, with no burn flown and nobody having accepted it. */
function passedUnwatched({ incident, now }: IncidentContext<"conjunction">, warning: CdmAssessment): boolean {
  const { approach, declined, openedAt } = incident;
  const wasAnswered = declined || approach.flown || approach.planning?.cover;
  const wasMissed = openedAt < warning.tca && now > warning.tca + MISSED_AFTER;
  return wasMissed && !wasAnswered && warning.notable && !isCalm(warning) && !warning.risk.assumed;
}

/** An incident outlives its closest approach only while something may still be armed. */
export const closeAtClosestApproach: Timer<"conjunction"> = (context) => {
  const { incident, locks, fleet, now } = context;
  // A clock that is in doubt cannot say that the danger is over.
  if (locks?.some(({ cause }) => cause === "clock")) return undefined;
  const warning = governingAssessment(incident);
  const busy = liveSequence(incident) || (awaitsPlanning(incident) && !incident.announced);
  if (!warning || busy) return undefined;
  const page = passedUnwatched(context, warning) ? onCallNow(fleet, now) : undefined;
  return due(warning.tca, { type: "Closed", ...(page && { page }) });
};

/** If the clock goes back, an approach that closed by it opens again, and options planned by it are planned again. */
export const reopenIfClockWentBack: Timer<"conjunction"> = ({ incident, fleet, now }) => {
  const { closedAt, announced, approach } = incident;
  const warning = governingAssessment(incident);
  const settledAt =
    closedAt === undefined ? approach.planning?.at : Math.min(closedAt, warning?.tca ?? closedAt);
  if (!isInFuture(settledAt, now)) return undefined;
  const dangerReturns = closedAt !== undefined && announced && warning && !isCalm(warning);
  return due(now, { type: "ClockCorrected", page: dangerReturns ? onCallNow(fleet, now) : undefined });
};
