import { type BurnLimits, MAX_LEAD } from "../../physics/avoidance/burn-limits.ts";
import { RETURN_HORIZON } from "../../physics/avoidance/return-to-slot.ts";
import { DAY, HOUR, type Instant, MINUTE, SECOND, type Span } from "../../physics/time.ts";
import { leastGapMin, preparationOf } from "../fleet/burn-preparation.ts";
import { hasPasses } from "../fleet/schedule.ts";
import type { Vehicle } from "../fleet/vehicle.ts";
import { OUTAGE_DRIFT, type Outages } from "../schedule/outages.ts";
import { burnObstacles } from "../schedule/schedule.ts";

/** An option that is not the planned one leaves this long for a person to read the card and answer. */
export const THINKING_MIN = 10;

/** The cheapest burn is usually the first. Giving up this share of its lead leaves time to decide, and for better data. */
const UNHURRIED_SHARE = 1 / 3;

/** With less time than this, an earlier burn would cost a person the little time that there is to decide. */
const TIME_TO_CHOOSE = 6 * HOUR;

/** The time to see in telemetry that the vehicle is ready, and to release the burn. */
const CONFIRM_S = 60;

/**
 * How long ignition may slip. A preparation that starts at the deadline is only done at ignition, and the burn is
 * not sent until that is seen, so the planner makes sure that the burn still works when it arrives.
 */
export const ignitionSlipS = (vehicle: Vehicle): number =>
  preparationOf(vehicle) && !hasPasses(vehicle) ? vehicle.uplinkMin * 60 + CONFIRM_S : 0;

interface Circumstances {
  tca: Instant;
  now: Instant;
  spentMps: number;
  targetPc: number;
  /** Absent on a constant link. */
  passes?: Span[];
  outages?: Outages;
  /** When commands already on board will end any spell of drag. */
  spellEnds?: Span[];
  /** When the vehicle's last burn ended. */
  lastBurnEndAt?: Instant;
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

/** How far past closest approach a plan needs the passes: an undo may be due then, or a return to the slot. */
export const planningHorizon = ({ avoidance }: Vehicle): number =>
  avoidance.returnToSlot ? RETURN_HORIZON : DAY;

/** When the vehicle may not manoeuvre. */
function keepOutsOf(
  vehicle: Vehicle,
  leadMin: number,
  { tca, now, outages, lastBurnEndAt }: Circumstances,
): Span[] {
  const to = vehicle.avoidance.returnToSlot ? tca + RETURN_HORIZON : tca;
  const ahead = { from: Math.max(now, tca - MAX_LEAD), to };
  const blind = burnObstacles(vehicle, ahead, { outages }).outages;
  // A blackout that has just ended can still be in the way of the preparation for a burn.
  const { blackouts, burns } = burnObstacles(vehicle, { from: 0, to }, {});
  // A burn that Gonogo flies needs its own preparation and rest, whichever of the two comes first.
  const room = (leastGapMin(vehicle) + vehicle.marginMin) * MINUTE + ignitionSlipS(vehicle) * SECOND;
  const restMs = (vehicle.propulsion?.restMin ?? 0) * MINUTE;
  const flown = lastBurnEndAt && restMs > 0 ? [{ from: lastBurnEndAt, to: lastBurnEndAt }] : [];
  return [
    ...blackouts.map(({ from, to }) => ({ from, to: to + leadMin * MINUTE })),
    ...[...flown, ...burns].map(({ from, to }) => ({ from: from - restMs, to: to + restMs })),
    ...burns
      .filter(({ commanded }) => commanded)
      .map(({ from, to }) => ({ from: from - room, to: to + room })),
    ...blind.map((outage) => widened(outage, plannedStartOf(vehicle, tca))),
  ].map(({ from, to }) => ({ from: from - ignitionSlipS(vehicle) * SECOND, to }));
}

/** The limits that come from how the vehicle moves, and the warm-up that each burn needs. */
type Drive = Pick<BurnLimits, "minDeltaVMps" | "maxDeltaVMps" | "lateS"> &
  Partial<BurnLimits> & { preparationMin: number };

function describeThruster(
  vehicle: Vehicle,
  { tca, spentMps }: Circumstances,
): Drive | { impossible: string } {
  const { name, propulsion, massKg, marginMin, uplinkMin } = vehicle;
  const preparation = preparationOf(vehicle);
  const preparationMin = preparation ? preparation.takesMin : 0;
  if (propulsion?.status !== "working") return { impossible: `${name} has no working propulsion` };
  if (preparationMin === undefined)
    return { impossible: preparation?.remark ?? "It never gets ready to burn" };
  const { capMps, thrustN, maxBurnMin, restMin, sunlitOnly, thrustErrorPct } = propulsion;
  const budgetMps = propulsion.budgetMps - spentMps;
  const [minDeltaVMps, maxDeltaVMps] = [propulsion.minImpulseNs / massKg, Math.min(capMps, budgetMps)];
  if (maxDeltaVMps <= minDeltaVMps) return { impossible: `${name} has no delta-v left for a burn` };
  const lateS = ignitionSlipS(vehicle);
  // Each burn has its own preheat, which starts only once the burn before it is over.
  const turnaroundMin = preparationMin && preparationMin + marginMin + uplinkMin;
  return {
    preparationMin,
    plannedStartAt: plannedStartOf(vehicle, tca),
    accelerationMps2: thrustN / massKg,
    maxDurationS: maxBurnMin && maxBurnMin * 60,
    restS: restMin === undefined ? undefined : Math.max(restMin, turnaroundMin) * 60 + lateS,
    sunlitOnly,
    thrustError: thrustErrorPct / 100,
    minDeltaVMps,
    maxDeltaVMps,
    lateS,
    returnToSlot: vehicle.avoidance.returnToSlot ? { budgetMps } : undefined,
  };
}

/** The thruster if it can burn, and otherwise drag if the vehicle can change it. */
function chooseDrive(vehicle: Vehicle, circumstances: Circumstances): Drive | { impossible: string } {
  const thruster = describeThruster(vehicle, circumstances);
  if (!("impossible" in thruster && vehicle.drag)) return thruster;
  const { densityErrorPct, ...drag } = vehicle.drag;
  return {
    preparationMin: 0,
    drag,
    thrustError: densityErrorPct / 100,
    minDeltaVMps: 0,
    maxDeltaVMps: Infinity,
    lateS: 0,
    returnToSlot: vehicle.avoidance.returnToSlot ? { budgetMps: Infinity } : undefined,
  };
}

/** What this vehicle, as built, lets the planner do. */
export function burnLimits(
  vehicle: Vehicle,
  circumstances: Circumstances,
): BurnLimits | { impossible: string } {
  const { tca, now, targetPc, passes, unhurried } = circumstances;
  const { propulsion, avoidance, marginMin, uplinkMin } = vehicle;
  const chosen = chooseDrive(vehicle, circumstances);
  if ("impossible" in chosen) return chosen;
  const { preparationMin, ...drive } = chosen;

  const leadMin = preparationMin && preparationMin + marginMin;
  const uplink = uplinkMin * MINUTE;
  const ignitionAfter = (decidedAt: Instant): Instant => {
    if (!passes) return decidedAt + uplink + preparationMin * MINUTE;
    const pass = passes.find(({ from, to }) => (decidedAt < from || tca <= to) && from + uplink <= to);
    return pass ? Math.max(pass.from, decidedAt) + uplink + leadMin * MINUTE + SECOND : tca;
  };
  if (passes && ignitionAfter(now) >= tca) return { impossible: "no pass is left that can carry a burn" };
  const unhurriedAt = now + Math.round(UNHURRIED_SHARE * (tca - now));
  // Drag costs no propellant, so waiting for the warning to clear would only make the spell longer.
  const preferredLeadAt = drive.drag ? 0 : tca - avoidance.preferredLeadH * HOUR;
  // Only a preference: a burn that comes too soon to be screened can still be flown on a waiver.
  const screenedAt = vehicle.providerScreening
    ? ignitionAfter(now + (vehicle.providerScreening.turnaroundMin + 2 * THINKING_MIN) * MINUTE)
    : 0;
  return {
    ...drive,
    notBeforeAt: ignitionAfter(now),
    earliestStartAt: ignitionAfter(now + THINKING_MIN * MINUTE),
    preferredFromAt: Math.max(preferredLeadAt, unhurried ? unhurriedAt : 0, screenedAt),
    keepOut: [
      // A spell lasts for orbits, and needs no fine pointing, so the star tracker's outages do not bar it.
      ...keepOutsOf(vehicle, leadMin, drive.drag ? { ...circumstances, outages: undefined } : circumstances),
      ...((drive.drag && circumstances.spellEnds) || []),
    ],
    loading: {
      passes,
      uplinkS: uplinkMin * 60,
      leadS: (preparationMin + marginMin) * 60,
      decisionS: THINKING_MIN * 60,
      maxLoaded: propulsion?.maxLoaded,
    },
    keepReserve: unhurried && tca - now > TIME_TO_CHOOSE,
    targetPc,
    leastMissM: avoidance.leastMissM,
  };
}
