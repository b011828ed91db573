import { magnitude, type Rtn } from "../../orbit/vector.ts";
import { type Instant, SECOND } from "../../time.ts";
import type { Aim } from "../arcs.ts";
import { type Manoeuvre, totalDeltaVMps } from "../burn.ts";
import type { FlyableBurns } from "../burn-limits.ts";
import { SAMPLES_PER_ORBIT } from "./linear-model.ts";
import type { BurnTarget, BurnTest } from "./target.ts";

// No loop here waits for a result to converge. Each goes through a fixed list, halves an interval, grows a burn
// geometrically towards its cap, or has a fixed count, so the work is bounded whatever the tests answer.

/** Where to look for a burn, and how to know one. */
export interface BurnSearch extends BurnTarget {
  envelope: FlyableBurns;
  /** Ignition times worth trying, earliest first. */
  starts: Instant[];
}

const unitRtn = (vector: Rtn): Rtn => {
  const length = magnitude(vector);
  return { r: vector.r / length, t: vector.t / length, n: vector.n / length };
};

const SIGNS = [0, 1, -1];
/** Towards the faces, edges and corners of a cube. */
export const EVERY_WAY: Rtn[] = SIGNS.flatMap((n) => SIGNS.flatMap((r) => SIGNS.map((t) => ({ r, t, n }))))
  .slice(1)
  .map(unitRtn);
export const ALONG_TRACK = EVERY_WAY.filter(({ r, n }) => r === 0 && n === 0);
export const CROSS_TRACK = EVERY_WAY.filter(({ r, t }) => r === 0 && t === 0);
const IN_PLANE = EVERY_WAY.filter(({ n }) => n === 0);

/** Sizes closer than this share count as equal, and then the burn found first stays. */
const SIZE_TOLERANCE = 0.005;
/** A burn along the track is the simplest to fly and to read, so another must save this share of the delta-v. */
const WORTH_TURNING = 0.03;
/** Each burn is one more that can fail, so a spacing that needs more must save this share for each. */
const WORTH_A_BURN = 0.03;
/** When verifying adds more than this share to a burn, the 2D probability was a poor guide to its timing too. */
const MISLED = 0.05;
/** The ratio between the sizes tried on the way up from the least burn. */
const RUNG = 1.15;
/** How often a pattern search may move before it takes a smaller step. */
const MOST_MOVES = 8;

/**
 * What a burn does at one point of the orbit changes steadily from one orbit to the next, so the best time is
 * in the first orbits or the last. Between them every seventh sample is kept, which visits all phases in turn.
 */
export function startsIn(envelope: FlyableBurns, times: Instant[]): Instant[] {
  const open = times
    .map(wholeSecond)
    .filter((startAt) => aimsAt([startAt], ALONG_TRACK).some((aim) => envelope.nearest(aim, 0)));
  const dense = 2 * SAMPLES_PER_ORBIT;
  const kept = open.filter((_, index) => index < dense || index >= open.length - dense || index % 7 === 0);
  return [...new Set([...envelope.edges, ...kept])].sort((a, b) => a - b);
}

/** Every pairing of a time and a direction. */
export const aimsAt = (starts: Instant[], directions: Rtn[]): Aim[] =>
  starts.flatMap((startAt) => directions.map((direction) => ({ startAt, direction })));

/** Every `stride`-th start of the first and the last orbit. */
export const fewOf = (starts: Instant[], stride: number): Instant[] =>
  starts.filter(
    (_, index) =>
      index % stride === 0 && (index < SAMPLES_PER_ORBIT || index >= starts.length - SAMPLES_PER_ORBIT),
  );

/** The least verified burn in any direction. */
export function findLeastBurn(search: BurnSearch): Manoeuvre | undefined {
  const alongTrack = findLeastBurnAlong(search, ALONG_TRACK);
  const ceilingMps = alongTrack ? totalDeltaVMps(alongTrack) * (1 - WORTH_TURNING) : Infinity;
  const { envelope, promising, verified } = search;
  const seed = leastOf(envelope, aimsAt(fewOf(search.starts, 4), EVERY_WAY), promising);
  const turned = [seed, alongTrack].flatMap((burns) =>
    burns ? aimOf(refined(search, burns, promising, true)) : [],
  );
  const best = smallest(turned.map((aim) => sized(envelope, aim, promising, ceilingMps)));
  return (best && growUntilVerified(envelope, best, verified, ceilingMps)) ?? alongTrack;
}

/** The least verified manoeuvre in one of these directions, however its burns are spaced. */
export function findLeastBurnAlong(search: BurnSearch, directions: Rtn[]): Manoeuvre | undefined {
  let best = findLeastAsSpaced(search, directions);
  for (const envelope of search.envelope.respaced) {
    // Verifying is slow, so a spacing gets a full search only if it looks as if it could win.
    const rival = leastOf(envelope, aimsAt(search.starts, directions), search.promising, best);
    const found = rival === best ? undefined : findLeastAsSpaced({ ...search, envelope }, directions);
    if (found && (!best || isBetter(found, best))) best = found;
  }
  return best;
}

function isBetter(rival: Manoeuvre, best: Manoeuvre): boolean {
  const extraBurns = Math.max(0, rival.length - best.length);
  return totalDeltaVMps(rival) < totalDeltaVMps(best) * (1 - WORTH_A_BURN * extraBurns);
}

function findLeastAsSpaced(search: BurnSearch, directions: Rtn[]): Manoeuvre | undefined {
  const { envelope, starts, promising, likely, verified } = search;
  const lowest = aimsAt(starts.slice(0, 1), directions).map((aim) => climbed(envelope, aim, promising));
  const seed = leastOf(envelope, aimsAt(starts, directions), promising, smallest(lowest));
  if (!seed) return undefined;
  const guess = refined(search, seed, promising, false);
  const burns = growUntilVerified(envelope, guess, likely, Infinity);
  const isNear = burns && totalDeltaVMps(burns) <= totalDeltaVMps(guess) * (1 + MISLED) + envelope.stepMps;
  const best = isNear ? burns : retimed(search, directions, likely, burns);
  return (
    best && (growUntilVerified(envelope, best, verified, Infinity) ?? retimed(search, directions, verified))
  );
}

/** The shortest verified spell of drag, in either attitude. */
const findLeastSpell = (search: BurnSearch): Manoeuvre | undefined =>
  ALONG_TRACK.map((direction) => findLeastBurnAlong(search, [direction]))
    .filter((spell) => spell !== undefined)
    .sort(([a], [b]) => a.durationS - b.durationS)[0];

/**
 * The shortest spell in the preferred time, or else the one that starts nearest to it. The shortest of all starts at
 * once, so it would bring the deadline forward by hours, and a longer spell costs no propellant.
 */
export const findSpell = (whole: BurnSearch, preferred: BurnSearch | undefined): Manoeuvre | undefined =>
  (preferred && (findLeastSpell(preferred) ?? findLatestBurn(whole))) ?? findLeastSpell(whole);

/** The verified burn in the orbit's plane that can start last. */
export function findLatestBurn(search: BurnSearch): Manoeuvre | undefined {
  const { envelope, promising, likely, verified } = search;
  const heldTo = (test: BurnTest, burns: Manoeuvre | undefined) =>
    !burns || test(burns) ? burns : latestPassing({ ...search, starts: thinned(search, burns) }, test);
  const full = heldTo(verified, heldTo(likely, latestPassing(search, promising)));
  // When time runs out before delta-v does, a smaller burn may do.
  const smaller = full && leastOf(envelope, aimsAt([full[0].startAt], IN_PLANE), promising, full);
  return smaller && smallest([full, growUntilVerified(envelope, smaller, verified, totalDeltaVMps(full))]);
}

/** The one with the least delta-v, and the first among equals. */
export const smallest = (rivals: (Manoeuvre | undefined)[]): Manoeuvre | undefined =>
  rivals.filter((burns) => burns !== undefined).sort((a, b) => totalDeltaVMps(a) - totalDeltaVMps(b))[0];

/** The starts before a burn, ever further apart, for a test that is too slow to try on them all. */
function thinned({ starts }: BurnSearch, burns: Manoeuvre): Instant[] {
  const earlier = starts.filter((startAt) => startAt <= burns[0].startAt);
  const kept = new Set([0]);
  for (let back = 1; back < earlier.length; back = Math.ceil(back * 1.3)) kept.add(earlier.length - back);
  return earlier.filter((_, index) => kept.has(index));
}

/** A coarser search, for a slow test. */
function retimed(
  search: BurnSearch,
  directions: Rtn[],
  test: BurnTest,
  toBeat?: Manoeuvre,
): Manoeuvre | undefined {
  const seed = leastOf(search.envelope, aimsAt(fewOf(search.starts, 8), directions), test, toBeat);
  return seed && refined(search, seed, test, false);
}

/** The last of the starts at which a full burn passes, moved towards the next start by bisection. */
function latestPassing({ envelope, starts }: BurnSearch, test: BurnTest): Manoeuvre | undefined {
  const fullBurnAt = (startAt: Instant) =>
    aimsAt([startAt], IN_PLANE)
      .map((aim) => envelope.nearest(aim, Infinity))
      .find((burns) => burns && test(burns));
  let tooLateAt = envelope.span.to;
  for (const startAt of starts.toReversed()) {
    let burns = fullBurnAt(startAt);
    for (let gapS = Math.ceil((tooLateAt - startAt) / SECOND); burns && gapS > 1; ) {
      gapS = Math.ceil(gapS / 2);
      burns = fullBurnAt(burns[0].startAt + gapS * SECOND) ?? burns;
    }
    if (burns) return burns;
    tooLateAt = startAt;
  }
  return undefined;
}

/** Each aim is tried once, just under the best size so far, and is sized only if that passes. */
function leastOf(
  envelope: FlyableBurns,
  aims: Aim[],
  test: BurnTest,
  toBeat?: Manoeuvre,
): Manoeuvre | undefined {
  let best = toBeat;
  for (const aim of aims)
    best = sized(envelope, aim, test, best ? justUnder(envelope, best) : Infinity) ?? best;
  return best;
}

/** A pattern search around a burn, in ever smaller moves of its time and, if it may turn, its direction. */
function refined(
  { envelope, starts }: BurnSearch,
  burns: Manoeuvre,
  test: BurnTest,
  mayTurn: boolean,
): Manoeuvre {
  const gapMs = Math.min(...starts.map((at) => Math.abs(at - burns[0].startAt)).filter((ms) => ms > 0));
  let best = burns;
  for (const reach of [4, 2, 1, 0.5]) {
    for (let move = 0; move < MOST_MOVES; move++) {
      const { startAt, direction } = aimOf(best);
      const times = [-reach * gapMs, reach * gapMs].map((ms) => wholeSecond(startAt + ms));
      const turns = mayTurn ? EVERY_WAY.map((way) => turnedBy(direction, way, reach / 10)) : [];
      const aims = [...aimsAt(times, [direction]), ...aimsAt([startAt], turns)];
      const better = leastOf(envelope, aims, test, best);
      if (!better || better === best) break;
      best = better;
    }
  }
  return best;
}

/** The least passing burn with this aim, if the largest one up to `ceilingMps` passes. */
function sized(envelope: FlyableBurns, aim: Aim, test: BurnTest, ceilingMps: number): Manoeuvre | undefined {
  const [least, most] = [envelope.nearest(aim, 0), largestUpTo(envelope, aim, ceilingMps)];
  if (!least || !most || !test(most)) return undefined;
  // A rival seldom wins by much, and verifying is slow, so look near the ceiling first.
  const near = envelope.nearest(aim, totalDeltaVMps(most) * (1 - MISLED));
  if (near && !test(near)) return narrowed(envelope, aim, test, near, most);
  return test(least) ? least : narrowed(envelope, aim, test, least, near ?? most);
}

/** The first passing burn on the way up. With a second approach in view, a larger one may fail again. */
function climbed(envelope: FlyableBurns, aim: Aim, test: BurnTest): Manoeuvre | undefined {
  const least = envelope.nearest(aim, 0);
  return least && growUntilVerified(envelope, least, test, Infinity, () => RUNG - 1);
}

/** Rounding to a commandable size can go up, and then the next size down is the one. */
const largestUpTo = (envelope: FlyableBurns, aim: Aim, ceilingMps: number): Manoeuvre | undefined =>
  [ceilingMps, ceilingMps - envelope.stepMps]
    .map((sizeMps) => envelope.nearest(aim, sizeMps))
    .find((burns) => burns && totalDeltaVMps(burns) <= ceilingMps + envelope.stepMps / 100);

/** The burn itself if it passes, or else the next larger one that does, looked for in widening steps. */
export function growUntilVerified(
  envelope: FlyableBurns,
  burns: Manoeuvre,
  test: BurnTest,
  ceilingMps: number,
  growthAt = (step: number) => 0.02 * 4 ** step,
): Manoeuvre | undefined {
  if (test(burns)) return burns;
  const aim = aimOf(burns);
  for (let [failing, step] = [burns, 0]; ; step++) {
    const wantedMps = Math.min(totalDeltaVMps(failing) * (1 + growthAt(step)) + envelope.stepMps, ceilingMps);
    const larger = envelope.nearest(aim, wantedMps);
    if (!larger || totalDeltaVMps(larger) <= totalDeltaVMps(failing)) return undefined;
    if (test(larger)) return narrowed(envelope, aim, test, failing, larger);
    failing = larger;
  }
}

/** Bisection. Pc may rise before it falls, so this relies only on always holding a burn that passes. */
function narrowed(
  envelope: FlyableBurns,
  aim: Aim,
  test: BurnTest,
  failing: Manoeuvre,
  passing: Manoeuvre,
): Manoeuvre {
  const [lowMps, highMps] = [totalDeltaVMps(failing), totalDeltaVMps(passing)];
  const middle = envelope.nearest(aim, Math.sqrt(lowMps * highMps));
  if (
    !middle ||
    lowMps >= justUnder(envelope, passing) ||
    totalDeltaVMps(middle) <= lowMps ||
    totalDeltaVMps(middle) >= highMps
  ) {
    return passing;
  }
  return test(middle)
    ? narrowed(envelope, aim, test, failing, middle)
    : narrowed(envelope, aim, test, middle, passing);
}

const justUnder = (envelope: FlyableBurns, burns: Manoeuvre): number =>
  totalDeltaVMps(burns) - Math.max(totalDeltaVMps(burns) * SIZE_TOLERANCE, envelope.stepMps);

/** The time and direction of the first burn. */
export const aimOf = ([{ startAt, deltaVMps }]: Manoeuvre): Aim => ({
  startAt,
  direction: unitRtn(deltaVMps),
});

const turnedBy = ({ r, t, n }: Rtn, way: Rtn, angle: number): Rtn =>
  unitRtn({ r: r + angle * way.r, t: t + angle * way.t, n: n + angle * way.n });

const wholeSecond = (at: Instant): Instant => Math.floor(at / SECOND) * SECOND;
