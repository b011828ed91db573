import type { State } from "../../orbit/frames.ts";
import { axesOf, fromRtn, gravity, propagate, secondsPerRadian } from "../../orbit/propagate.ts";
import { add, dot, scale, subtract, toAxes, type Vector, ZERO } from "../../orbit/vector.ts";
import type { Conjunction } from "../../probability/conjunction.ts";
import { type Instant, SECOND } from "../../time.ts";
import { type Burn, secondsSinceThrust } from "../burn.ts";
import { findNewClosestApproach } from "../closest-approach.ts";

/** How finely an orbit is sampled, and the fewest samples of a lead that is shorter than one. */
export const SAMPLES_PER_ORBIT = 48;

/** Large enough to stand out from rounding, and small enough to stay linear over two weeks. */
const NUDGE_M = 0.1;
const NUDGE_MPS = 1e-4;

/** A quick stand-in for `afterBurn`, to search with. */
export interface LinearModel {
  /** The sampled times, earliest first. They crowd together at perigee, where timing matters most. */
  times: Instant[];
  /** Ours, at the stated closest approach. */
  stateAfter(burns: Burn[]): State;
  after(burns: Burn[]): Conjunction;
}

interface Sample {
  leadS: number;
  /** For each of the six nudges at closest approach, the offset in RTN that it traces back to, per unit. */
  offsets: Vector[];
  /** The offsets integrated over time, from here to closest approach. */
  sums: Vector[];
}

/**
 * Linearises the effect of any burn from `fromAt` on. Orbital motion is symplectic, so the effect at closest
 * approach of a push at an earlier time is the transpose of the earlier offset that a nudge at closest approach
 * traces back to. One backward pass therefore serves every ignition time, with J2 and any eccentricity.
 */
export function buildLinearModel(conjunction: Conjunction, fromAt: Instant): LinearModel {
  const leadOf = (at: Instant) => (conjunction.tca - at) / SECOND;
  const samples = traceBack(conjunction.ours, leadOf(fromAt));

  function stateAfter(burns: Burn[]): State {
    let effects: number[] = [];
    for (const {
      startAt,
      durationS,
      deltaVMps: { r, t, n },
    } of burns) {
      const [startS, spanS] = [leadOf(startAt), Math.max(durationS, 0.01)];
      if (startS <= 0) continue;
      const [atStart, atEnd] = [sumsAt(samples, startS), sumsAt(samples, Math.max(0, startS - spanS))];
      effects = atStart.map(
        (sum, nudge) => (effects[nudge] ?? 0) + dot(subtract(sum, atEnd[nudge] ?? ZERO), [r, t, n]) / spanS,
      );
    }
    return effects.length > 0 ? withEffects(conjunction.ours, effects) : conjunction.ours;
  }

  function after(burns: Burn[]): Conjunction {
    if (burns.every(({ startAt }) => startAt >= conjunction.tca)) return conjunction;
    return findNewClosestApproach(conjunction, stateAfter(burns), secondsSinceThrust(burns, conjunction.tca));
  }

  return { times: samples.map(({ leadS }) => conjunction.tca - leadS * SECOND).reverse(), stateAfter, after };
}

function traceBack(ours: State, totalS: number): Sample[] {
  let [centre, neighbours] = [ours, nudges(ours)];
  const offsetsNow = () => {
    const axes = axesOf(centre);
    return neighbours.map(({ state, size }) =>
      toAxes(scale(subtract(state.positionM, centre.positionM), 1 / size), axes),
    );
  };
  let last: Sample = { leadS: 0, offsets: offsetsNow(), sums: neighbours.map(() => ZERO) };
  const samples = [last];
  while (last.leadS < totalS) {
    const stepS = Math.min(2 * Math.PI * secondsPerRadian(centre), totalS) / SAMPLES_PER_ORBIT;
    centre = propagate(centre, -stepS);
    neighbours = neighbours.map(({ state, size }) => ({ state: propagate(state, -stepS), size }));
    const next = { leadS: last.leadS + stepS, offsets: offsetsNow() };
    last = { ...next, sums: sumsBetween(last, next, next.leadS) };
    samples.push(last);
  }
  return samples;
}

/** Six neighbours of a state: three displaced along its own axes, then three sped up along them. */
function nudges(state: State): { state: State; size: number }[] {
  const { positionM, velocityMps } = state;
  const axes = axesOf(state);
  const moved = axes.map((axis) => ({ positionM: add(positionM, scale(axis, NUDGE_M)), velocityMps }));
  const spedUp = axes.map((axis) => ({ positionM, velocityMps: add(velocityMps, scale(axis, NUDGE_MPS)) }));
  return [
    ...moved.map((state) => ({ state, size: NUDGE_M })),
    ...spedUp.map((state) => ({ state, size: NUDGE_MPS })),
  ];
}

function sumsAt(samples: Sample[], leadS: number): Vector[] {
  let [low, high] = [0, samples.length - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if ((samples[middle]?.leadS ?? 0) <= leadS) low = middle;
    else high = middle;
  }
  const [near, far] = [samples[low], samples[high]];
  if (!near || !far) throw new Error("An estimate always has samples");
  return sumsBetween(near, far, leadS);
}

/** The integral up to `leadS`, taking the offsets as linear between two samples. */
function sumsBetween(near: Sample, far: Omit<Sample, "sums">, leadS: number): Vector[] {
  const spanS = leadS - near.leadS;
  const farS = spanS ** 2 / (2 * (far.leadS - near.leadS));
  return near.sums.map((sum, nudge) =>
    add(sum, add(scale(near.offsets[nudge] ?? ZERO, spanS - farS), scale(far.offsets[nudge] ?? ZERO, farS))),
  );
}

/** Most of a burn's effect is a delay along the orbit. That part is flown, so that it follows the orbit's curve. */
function withEffects(ours: State, [vr = 0, vt = 0, vn = 0, r = 0, t = 0, n = 0]: number[]): State {
  const offsetM = fromRtn({ r: -r, t: -t, n: -n }, ours);
  const changeMps = fromRtn({ r: vr, t: vt, n: vn }, ours);
  const aheadS = dot(offsetM, ours.velocityMps) / dot(ours.velocityMps, ours.velocityMps);
  const beside = {
    positionM: add(ours.positionM, subtract(offsetM, scale(ours.velocityMps, aheadS))),
    velocityMps: add(ours.velocityMps, subtract(changeMps, scale(gravity(ours.positionM), aheadS))),
  };
  return propagate(beside, aheadS);
}
