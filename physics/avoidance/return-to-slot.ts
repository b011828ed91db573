import { orbitPeriodS } from "../orbit/propagate.ts";
import type { Conjunction } from "../probability/conjunction.ts";
import { DAY, SECOND } from "../time.ts";
import { DELTA_V_STEP_MPS, nextSecond } from "./arcs.ts";
import {
  applyBurns,
  type Burn,
  type Manoeuvre,
  manoeuvreMidpoint,
  netDeltaVMps,
  totalDeltaVMps,
} from "./burn.ts";
import { type BurnLimits, findFlyableBurnsIn } from "./burn-limits.ts";
import { findEarliestIgnition } from "./loading.ts";

/** What stops the drift that a manoeuvre starts. */
export type SlotReturn =
  /** `burns` is empty if there is no drift. `aheadM` is where the vehicle then stays, along its track from its slot. */
  | { burns: Burn[]; aheadM: number }
  /** A phrase that can follow "no return: ". */
  | { obstacle: string };

/** A return is looked for within this time after closest approach. */
export const RETURN_HORIZON = 7 * DAY;

/** As many orbits are tried for an ignition at the manoeuvre's own point of the orbit. */
const ORBITS_TRIED = 3;

/**
 * The burns after closest approach that give the orbit its old period back. Only delta-v along the track changes the
 * period. They start at the same point of the orbit as the manoeuvre if they can, which also restores its shape.
 */
export function planReturnToSlot(conjunction: Conjunction, burns: Manoeuvre, limits: BurnLimits): SlotReturn {
  const driftMps = netDeltaVMps(burns).t;
  const sizeMps = Math.abs(driftMps);
  if (sizeMps <= limits.minDeltaVMps / 2) return { burns: [], aheadM: 0 };
  if (limits.drag && limits.drag.lowM2 === undefined)
    return { obstacle: "the vehicle has no attitude with less drag" };
  const leftMps = (limits.returnToSlot?.budgetMps ?? Infinity) - totalDeltaVMps(burns);
  if (sizeMps > leftMps) return { obstacle: "too little delta-v would be left" };

  const after = applyBurns(conjunction, burns);
  const orbitMs = orbitPeriodS(after.ours) * SECOND;
  const { loading } = limits;
  // The objects can stay close for half an orbit, and the return is approved only once they have parted.
  const partedAt = Math.max(after.tca, conjunction.tca) + orbitMs / 2;
  const from = loading ? findEarliestIgnition(loading, partedAt + loading.decisionS * SECOND) : partedAt;
  const span = { from, to: conjunction.tca + RETURN_HORIZON };
  const flyable = findFlyableBurnsIn(
    after,
    { ...limits, maxDeltaVMps: Math.min(limits.maxDeltaVMps, leftMps) },
    span,
  );

  const firstOrbit = Math.ceil((from - burns[0].startAt) / orbitMs);
  const samePoint = Array.from({ length: ORBITS_TRIED }, (_, orbit) =>
    nextSecond(burns[0].startAt + (firstOrbit + orbit) * orbitMs),
  );
  const direction = { r: 0, t: -Math.sign(driftMps), n: 0 };
  for (const startAt of [...samePoint, ...flyable.edges]) {
    const back = flyable.nearest({ startAt, direction }, sizeMps);
    if (!back || totalDeltaVMps(back) < sizeMps - DELTA_V_STEP_MPS) continue;
    // Clohessy and Wiltshire: a prograde delta-v makes the vehicle fall behind three times as fast.
    return {
      burns: back,
      aheadM: (-3 * driftMps * (manoeuvreMidpoint(back) - manoeuvreMidpoint(burns))) / SECOND,
    };
  }
  return { obstacle: `none fits in the ${RETURN_HORIZON / DAY} days after closest approach` };
}
