import {
  burnEnd,
  delayBurns,
  type Manoeuvre,
  mapBurns,
  scaleBurns,
  totalDeltaVMps,
} from "../../physics/avoidance/burn.ts";
import { MINUTE, SECOND, type Span } from "../../physics/time.ts";
import { approachOf, governingAssessment } from "../conjunction/approach.ts";
import { THINKING_MIN } from "../conjunction/burn-limits.ts";
import { type IncidentContext, type InputResult, refuse } from "../incident/context.ts";
import { awaitsPlanning, type Incident, liveSequence } from "../incident/incident.ts";
import type { InputOf } from "../incident/inputs.ts";
import { rejectOrAbort } from "../incident/offers.ts";
import { stoppableSequence, stopSequence } from "../procedure/stopping.ts";
import { burnObstacles } from "../schedule/schedule.ts";
import type { BurnChange, PlannedBurn } from "./planned-burn.ts";
import { findBrokenLimit, listOtherThrusts } from "./rule-inputs.ts";
import { proposeBurns } from "./screening.ts";

// A burn that is planned anyway can often do the work of an avoidance burn, if it is moved or resized.

/** Moves of up to two low orbits, the smallest first. */
const MOVES_MIN = [5, 10, 15, 20, 30, 45, 60, 75, 95, 140, 190].flatMap((minutes) => [minutes, -minutes]);
/** Changes of size, as shares of what avoidance would otherwise cost. */
const RESIZES = [0.1, 0.2, 0.3, 0.45, 0.6, 0.75, 0.9].flatMap((share) => [share, -share]);

/** Whether none of it has fired, and it can still be called off. */
export const canChange = (context: IncidentContext<"planned_burn">): boolean =>
  context.incident.closedAt === undefined &&
  context.incident.plannedBurn.flown.length === 0 &&
  context.now < (context.incident.plannedBurn.request?.burns[0].startAt ?? 0) &&
  (!liveSequence(context.incident) || !!stoppableSequence(context));

/**
 * A red approach that nothing answers yet. A message on our own ephemeris may hold the planned burn or not, so
 * there is no telling what a change would do to it.
 */
export function wantsBurnChange(incident: Incident): boolean {
  const [approach, warning] = [approachOf(incident), governingAssessment(incident)];
  const isAnswered = approach?.flown || approach?.planning?.cover || liveSequence(incident);
  const isKnown = warning?.level === "red" && !warning.risk.assumed && !warning.ephemerides?.ours;
  return isKnown && !isAnswered && incident.closedAt === undefined && !awaitsPlanning(incident);
}

/** The offer to change it, for as long as the plan that it was compared with is the approach's latest. */
export function findCurrentChange(
  { state, now }: Pick<IncidentContext, "state" | "now">,
  { change }: PlannedBurn,
): BurnChange | undefined {
  const approach = state.incidents.find(({ id }) => id === change?.forIncidentId);
  const isCurrent =
    approach && wantsBurnChange(approach) && approachOf(approach)?.planRequest === change?.planRequest;
  return change && isCurrent && now < change.untilAt ? change : undefined;
}

function resize(burns: Manoeuvre, share: number): Manoeuvre {
  const scaled = scaleBurns(burns, share);
  return mapBurns(scaled, (burn) => ({
    ...burn,
    durationS: Math.ceil(burn.durationS * share * SECOND) / SECOND,
  }));
}

/** The burns as they are, then moved, then resized by less than `avoidanceMps`: those that the vehicle can fly, cheapest first. */
export function listCandidates(
  context: IncidentContext<"planned_burn">,
  avoidanceMps: number,
  { sunlit, passes }: { sunlit?: Span[]; passes?: Span[] },
): Pick<BurnChange & { burns: Manoeuvre }, "kind" | "burns" | "untilAt">[] {
  const { incident, vehicle, now } = context;
  const given = incident.plannedBurn.request?.burns;
  if (!given || !vehicle) return [];
  const shares = RESIZES.map((part) => 1 + (part * avoidanceMps) / totalDeltaVMps(given)).filter(
    (share) => share > 0,
  );
  const all = [
    ...(liveSequence(incident) ? [] : [{ kind: "approve" as const, burns: given }]),
    ...MOVES_MIN.map((minutes) => ({ kind: "move" as const, burns: delayBurns(given, minutes * MINUTE) })),
    ...shares.map((share) => ({ kind: "resize" as const, burns: resize(given, share) })),
  ];
  const others = listOtherThrusts(context);
  const longestS = (vehicle.propulsion?.maxBurnMin ?? Infinity) * 60;
  const isBlocked = (burns: Manoeuvre) =>
    burns.some((burn) => {
      const obstacles = burnObstacles(vehicle, { from: burn.startAt, to: burnEnd(burn) }, {});
      return burn.durationS > longestS || obstacles.burns.length + obstacles.blackouts.length > 0;
    });
  return all.flatMap((one) => {
    const untilAt = (proposeBurns(context, one.burns, passes).plan?.decideBy ?? 0) - THINKING_MIN * MINUTE;
    const isFlyable =
      now < untilAt && !isBlocked(one.burns) && !findBrokenLimit(vehicle, one.burns, { sunlit, others });
    return isFlyable ? { ...one, untilAt } : [];
  });
}

export function recordChange(
  { incident }: IncidentContext<"planned_burn">,
  { screeningNumber, change }: InputOf<"offerBurnChange">,
): InputResult {
  const known = incident.plannedBurn;
  const isNews =
    screeningNumber === known.screeningNumber && JSON.stringify(change) !== JSON.stringify(known.change);
  return isNews && incident.closedAt === undefined ? [{ type: "BurnChangeOffered", change }] : [];
}

/** Calls off the burn as it was. A moved or resized one is then screened, and needs a go of its own. */
export function takeChange(
  context: IncidentContext<"planned_burn">,
  { by, incidentId, key }: InputOf<"takeBurnChange">,
): InputResult {
  const { plannedBurn } = context.incident;
  const { request } = plannedBurn;
  const change = findCurrentChange(context, plannedBurn);
  if (!request || !change || keyOf(change) !== key || !canChange(context))
    return refuse("stale", "That change is no longer on offer. Check the card.");
  const reason = `it is ${change.burns ? "changed" : "dropped"} to avoid the approach of ${change.forIncidentId}`;
  if (!change.burns) return rejectOrAbort(context, { type: "stop", incidentId, by, reason });
  const sequence = liveSequence(context.incident);
  const changed = {
    ...request,
    burns: change.burns,
    insteadOf: request.insteadOf ?? request.burns,
    source: `from ${change.forIncidentId}`,
  };
  return [
    ...(sequence ? [stopSequence(context, sequence, { cause: "lapsed", reason })] : []),
    { type: "BurnRequested", request: changed, by },
  ];
}

/** Tells a tap on an older offer from one on this. */
export const keyOf = ({ forIncidentId, kind, burns }: BurnChange): string =>
  [forIncidentId, kind, burns?.[0].startAt, burns && totalDeltaVMps(burns)].join();
