import { type BurnLimits, MAX_LEAD } from "../../physics/avoidance/burn-limits.ts";
import { HOUR, type Instant, MINUTE, SECOND, type Span } from "../../physics/time.ts";
import { preheatOf, preheatRemark } from "../fleet/preheat.ts";
import type { Vehicle } from "../fleet/vehicle.ts";
import { OUTAGE_DRIFT, type Outages } from "../schedule/outages.ts";
import { burnObstacles } from "../schedule/schedule.ts";

/** An option that is not the planned one leaves this long for a person to read the card and answer. */
export const THINKING_MIN = 10;

/** The cheapest burn is usually the first. Giving up this share of its lead leaves time to decide, and for better data. */
const UNHURRIED_SHARE = 1 / 3;

/** The time to see a hot bed in telemetry and release the burn. */
const CONFIRM_S = 60;

/**
 * How long ignition may slip. A preheat that starts at the deadline is only done at ignition, and the burn is
 * not sent until that is seen, so the planner makes sure that the burn still works when it arrives.
 */
export const ignitionSlipS = (vehicle: Vehicle): number =>
  vehicle.heater && vehicle.stations.length === 0 ? vehicle.uplinkMin * 60 + CONFIRM_S : 0;

interface Circumstances {
  tca: Instant;
  now: Instant;
  spentMps: number;
  targetPc: number;
  /** Absent on a constant link. */
  passes?: Span[];
  outages?: Outages;
  /** A person will be asked, so time to decide comes before the least delta-v. */
  unhurried?: boolean;
}

/** So that the next fit does not rule out a burn at an outage's edge. The planned burn cannot move, and gets no such room. */
function widened({ from, to }: Span, plannedAt = 0): Span {
  const room = 2 * OUTAGE_DRIFT;
  const plannedIn = (start: Instant, end: Instant) => start <= plannedAt && plannedAt < end;
  return {
    from: plannedIn(from - 2 * room, from) ? from : from - room,
    to: plannedIn(to, to + room) ? to : to + room,
  };
}

const plannedStartOf = ({ avoidance: { plannedLeadMin } }: Vehicle, tca: Instant): Instant | undefined =>
  plannedLeadMin && tca - plannedLeadMin * MINUTE;

/** When the thruster may not fire. */
function keepOutsOf(vehicle: Vehicle, leadMin: number, { tca, now, outages }: Circumstances): Span[] {
  const ahead = { from: Math.max(now, tca - MAX_LEAD), to: tca };
  const blind = burnObstacles(vehicle, ahead, { outages }).outages;
  // A blackout that has just ended can still be in the way of a preheat.
  const { blackouts, burns } = burnObstacles(vehicle, { from: 0, to: tca }, {});
  return [
    ...blackouts.map(({ from, to }) => ({ from, to: to + leadMin * MINUTE })),
    ...burns,
    ...blind.map((outage) => widened(outage, plannedStartOf(vehicle, tca))),
  ].map(({ from, to }) => ({ from: from - ignitionSlipS(vehicle) * SECOND, to }));
}

/** What this vehicle, as built, lets the planner do. */
export function burnLimits(
  vehicle: Vehicle,
  circumstances: Circumstances,
): BurnLimits | { impossible: string } {
  const { tca, now, spentMps, targetPc, passes, unhurried } = circumstances;
  const { propulsion, avoidance, massKg } = vehicle;
  const preheatMin = preheatOf(vehicle);
  if (propulsion?.status !== "working") return { impossible: `${vehicle.name} has no working propulsion` };
  if (preheatMin === undefined) return { impossible: preheatRemark(vehicle) ?? "The bed never gets hot" };
  const minDeltaVMps = propulsion.minImpulseNs / massKg;
  const maxDeltaVMps = Math.min(propulsion.capMps, propulsion.budgetMps - spentMps);
  if (maxDeltaVMps <= minDeltaVMps) return { impossible: `${vehicle.name} has no delta-v left for a burn` };

  const leadMin = preheatMin && preheatMin + vehicle.marginMin;
  const uplink = vehicle.uplinkMin * MINUTE;
  const ignitionAfter = (decidedAt: Instant): Instant => {
    if (!passes) return decidedAt + uplink + preheatMin * MINUTE;
    const pass = passes.find(({ from, to }) => (decidedAt < from || tca <= to) && from + uplink <= to);
    return pass ? Math.max(pass.from, decidedAt) + uplink + leadMin * MINUTE + SECOND : tca;
  };
  if (passes && ignitionAfter(now) >= tca) return { impossible: "no pass is left that can carry a burn" };
  const unhurriedAt = now + Math.round(UNHURRIED_SHARE * (tca - now));
  return {
    notBeforeAt: ignitionAfter(now),
    earliestStartAt: ignitionAfter(now + THINKING_MIN * MINUTE),
    preferredFromAt: Math.max(tca - avoidance.preferredLeadH * HOUR, unhurried ? unhurriedAt : 0),
    plannedStartAt: plannedStartOf(vehicle, tca),
    keepOut: keepOutsOf(vehicle, leadMin, circumstances),
    accelerationMps2: propulsion.thrustN / massKg,
    maxDurationS: propulsion.maxBurnMin && propulsion.maxBurnMin * 60,
    minDeltaVMps,
    maxDeltaVMps,
    targetPc,
    leastMissM: avoidance.leastMissM,
    lateS: ignitionSlipS(vehicle),
  };
}
