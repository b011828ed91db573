import type { Burn } from "../../../physics/avoidance/burn.ts";
import type { Body, Conjunction } from "../../../physics/probability/conjunction.ts";

// A check on burns that shares no code with the product: classical Runge-Kutta, J2 from its potential,
// closest approach by scanning, and the 2D probability summed on a polar grid.

type Triple = [number, number, number];
type Six = [...Triple, ...Triple];

const GM = 3.986004415e14;
const J2_TERM = 1.08263e-3 * GM * 6_378_136.3 ** 2;
const STEP_S = 8;

const inner = (a: Triple, b: Triple) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const direction = (a: Triple) => a.map((part) => part / Math.hypot(...a)) as Triple;
const normalTo = ([a, b, c]: Triple, [x, y, z]: Triple) =>
  direction([b * z - c * y, c * x - a * z, a * y - b * x]);
const place = (state: Six): Triple => [state[0], state[1], state[2]];
const motion = (state: Six): Triple => [state[3], state[4], state[5]];
const stateOf = ({ positionM, velocityMps }: Body): Six => [...positionM, ...velocityMps];
const plus = (a: Six, b: Six, k: number): Six => [
  a[0] + k * b[0],
  a[1] + k * b[1],
  a[2] + k * b[2],
  a[3] + k * b[3],
  a[4] + k * b[4],
  a[5] + k * b[5],
];

function localAxes(state: Six): [Triple, Triple, Triple] {
  const [up, pole] = [direction(place(state)), normalTo(place(state), motion(state))];
  return [up, normalTo(pole, up), pole];
}

const pushed = (target: Six, state: Six, rtn: Triple): Six =>
  localAxes(state).reduce((sum, axis, index) => plus(sum, [0, 0, 0, ...axis], rtn[index] ?? 0), target);

/** The gradient of GM/r + J2·GM·R²·(1/(2r³) − 3z²/(2r⁵)), plus the thrust. */
function rates(state: Six, j2Term: number, thrust?: Triple): Six {
  const [x, y, z, vx, vy, vz] = state;
  const u = 1 / Math.sqrt(x * x + y * y + z * z);
  const u5 = u * u * u * u * u;
  const k = -GM * u * u * u + j2Term * u5 * (7.5 * z * z * u * u - 1.5);
  const free: Six = [vx, vy, vz, k * x, k * y, k * z - 3 * j2Term * u5 * z];
  return thrust ? pushed(free, state, thrust) : free;
}

function fly(start: Six, seconds: number, j2Term = J2_TERM, thrust?: Triple): Six {
  const steps = Math.ceil(Math.abs(seconds) / STEP_S);
  const h = seconds / steps;
  let state = start;
  for (let step = 0; step < steps; step++) {
    const k1 = rates(state, j2Term, thrust);
    const k2 = rates(plus(state, k1, h / 2), j2Term, thrust);
    const k3 = rates(plus(state, k2, h / 2), j2Term, thrust);
    const k4 = rates(plus(state, k3, h), j2Term, thrust);
    state = plus(plus(state, plus(k1, k4, 1), h / 6), plus(k2, k3, 1), h / 3);
  }
  return state;
}

function stateAfter({ ours, tca }: Conjunction, given: Burn | Burn[], j2Term = J2_TERM): Six {
  const burns = [given].flat();
  const ignition = fly(stateOf(ours), (burns[0].startAt - tca) / 1000, j2Term);
  let [burned, coasted] = [ignition, ignition];
  for (const [
    index,
    {
      startAt,
      durationS,
      deltaVMps: { r, t, n },
    },
  ] of burns.entries()) {
    const coastS = ((burns[index + 1]?.startAt ?? tca) - startAt) / 1000 - durationS;
    const cutoff =
      durationS > 0
        ? fly(burned, durationS, j2Term, [r / durationS, t / durationS, n / durationS])
        : pushed(burned, burned, [r, t, n]);
    burned = fly(cutoff, coastS, j2Term);
    coasted = fly(fly(coasted, durationS, j2Term), coastS, j2Term);
  }
  return plus(stateOf(ours), plus(burned, coasted, -1), 1);
}

/** How far ahead along its track some burns have put the vehicle at any time after them. */
export function secondOffsetM(conjunction: Conjunction, burns: Burn[], at: number): number {
  const unburned = fly(stateOf(conjunction.ours), (at - conjunction.tca) / 1000);
  const ours = { ...conjunction.ours, positionM: place(unburned), velocityMps: motion(unburned) };
  return inner(
    place(plus(stateAfter({ ...conjunction, ours, tca: at }, burns), unburned, -1)),
    localAxes(unburned)[1],
  );
}

/** The Astronomical Almanac's low-precision Sun, in the equator and equinox of date. */
function towardsSun(at: number): Triple {
  const [days, degree] = [(at - Date.UTC(2000, 0, 1, 12)) / 86_400_000, Math.PI / 180];
  const anomaly = (357.528 + 0.9856003 * days) * degree;
  const longitude =
    (280.46 + 0.9856474 * days + 1.915 * Math.sin(anomaly) + 0.02 * Math.sin(2 * anomaly)) * degree;
  const tilt = 23.437 * degree;
  return [Math.cos(longitude), Math.cos(tilt) * Math.sin(longitude), Math.sin(tilt) * Math.sin(longitude)];
}

/** A test of whether the unburned vehicle stays out of a cylindrical shadow, looked at every few seconds. */
export function sunlightCheck({ ours, tca }: Conjunction): (startAt: number, durationS: number) => boolean {
  let [state, at] = [stateOf(ours), tca];
  return (startAt, durationS) => {
    const steps = Math.ceil(durationS / STEP_S);
    for (let step = 0; step <= steps; step++) {
      const next = startAt + (1000 * durationS * step) / Math.max(steps, 1);
      [state, at] = [fly(state, (next - at) / 1000), next];
      const [here, sunwardM] = [place(state), inner(place(state), towardsSun(at))];
      if (sunwardM < 0 && inner(here, here) - sunwardM ** 2 < 6_378_137 ** 2) return false;
    }
    return true;
  };
}

/** Walks downhill in distance, in ever shorter strides. */
function closest(ours: Six, other: Six): { ours: Six; other: Six; shiftS: number } {
  const gap = (pair: { ours: Six; other: Six }) => Math.hypot(...place(plus(pair.other, pair.ours, -1)));
  let best = { ours, other, shiftS: 0 };
  for (let strideS = 16; Math.abs(strideS) > 1e-6; strideS /= -2) {
    for (;;) {
      const next = {
        ours: fly(best.ours, strideS),
        other: fly(best.other, strideS),
        shiftS: best.shiftS + strideS,
      };
      if (gap(next) >= gap(best)) break;
      best = next;
    }
  }
  return best;
}

function covarianceAlong(body: Body, state: Six, a: Triple, b: Triple): number {
  const axes = localAxes(state);
  const terms = axes.flatMap((row, i) =>
    axes.map((column, j) => inner(a, row) * (body.covarianceRtn[i]?.[j] ?? Number.NaN) * inner(b, column)),
  );
  return terms.reduce((sum, term) => sum + term);
}

function overDisc(missM: number, xx: number, xy: number, yy: number, radiusM: number): number {
  const [rings, spokes, determinant] = [200, 200, xx * yy - xy * xy];
  let sum = 0;
  for (let ring = 0; ring < rings; ring++) {
    for (let spoke = 0; spoke < spokes; spoke++) {
      const [outM, angle] = [((ring + 0.5) * radiusM) / rings, (2 * Math.PI * spoke) / spokes];
      const [x, y] = [outM * Math.cos(angle) - missM, outM * Math.sin(angle)];
      sum += outM * Math.exp(-(yy * x * x - 2 * xy * x * y + xx * y * y) / (2 * determinant));
    }
  }
  return (sum * radiusM) / (rings * spokes * Math.sqrt(determinant));
}

function planePc(conjunction: Conjunction, ours: Six, other: Six): number {
  const relative = plus(other, ours, -1);
  const y = normalTo(motion(relative), place(relative));
  const x = normalTo(y, motion(relative));
  const both = (a: Triple, b: Triple) =>
    covarianceAlong(conjunction.ours, ours, a, b) + covarianceAlong(conjunction.other, other, a, b);
  return overDisc(inner(place(relative), x), both(x, x), both(x, y), both(y, y), conjunction.hbrM);
}

/** What a burn or several lead to, with each covariance held fixed in its object's own axes. */
export function secondOpinion(
  conjunction: Conjunction,
  burn: Burn | Burn[],
): { missM: number; pc2d: number; tca: number } {
  const { ours, other, shiftS } = closest(stateAfter(conjunction, burn), stateOf(conjunction.other));
  return {
    missM: Math.hypot(...place(plus(other, ours, -1))),
    pc2d: planePc(conjunction, ours, other),
    tca: conjunction.tca + shiftS * 1000,
  };
}

/** The 2D probability as simpler tools find it: with J2 and without, at the new closest approach and at the old. */
export const simplerOpinions = (conjunction: Conjunction, burn: Burn): number[] =>
  [J2_TERM, 0].flatMap((j2Term) => {
    const atOldTime = { ours: stateAfter(conjunction, burn, j2Term), other: stateOf(conjunction.other) };
    return [atOldTime, closest(atOldTime.ours, atOldTime.other)].map(({ ours, other }) =>
      planePc(conjunction, ours, other),
    );
  });
