import { orbitPeriodS } from "../orbit/propagate.ts";
import type { Conjunction } from "../probability/conjunction.ts";
import { pc2d } from "../probability/encounter-plane.ts";
import { collisionProbability } from "../probability/risk.ts";
import { SECOND } from "../time.ts";
import type { Aim } from "./arcs.ts";
import { type BurnOutcome, delayBurns, type Manoeuvre, outcomeOf, totalDeltaVMps } from "./burn.ts";
import type { BurnLimits } from "./burn-limits.ts";
import { missOf } from "./closest-approach.ts";
import { leavesInReserve } from "./loading.ts";
import { type AvoidanceProblem, hasTimeToBurn, searchesFor } from "./search/problem.ts";
import {
  ALONG_TRACK,
  aimsAt,
  type BurnSearch,
  CROSS_TRACK,
  EVERY_WAY,
  fewOf,
  findLatestBurn,
  findLeastBurn,
  findLeastBurnAlong,
  findSpell,
  smallest,
} from "./search/search.ts";
import { allOf, only } from "./search/target.ts";

export { type BurnLimits, hasTimeToBurn };

/** The kinds of burn, in the order in which they are listed. The planner makes all but `own`, which an engineer enters. */
export const KINDS = ["min_dv", "latest", "out_of_plane", "planned", "drag", "own"] as const;

export interface BurnOption {
  kind: (typeof KINDS)[number];
  burns: Manoeuvre;
  outcome: BurnOutcome;
  reachesTarget: boolean;
}

/** One and a half orders of magnitude under the usual red threshold. */
export const DEFAULT_TARGET_PC = 3.2e-6;

/** A burn that falls short of the target must still gain this share, in Pc or in miss distance. */
const LEAST_GAIN = 0.01;

/** Leaving a later manoeuvre in reserve is worth up to this multiple of the least delta-v. */
const RESERVE_PRICE = 2;

export type BurnChoice = Pick<BurnOption, "kind" | "burns">;
type Standing = Pick<BurnOutcome, "pc" | "missM">;

/** Whether a burn is needed, and there is time for one. */
export function needsBurn(conjunction: Conjunction, limits: BurnLimits): boolean {
  const { pc, missM } = standingOf(conjunction);
  return !(pc <= limits.targetPc && missM >= limits.leastMissM) && hasTimeToBurn(conjunction, limits);
}

/** A chosen burn, with what it achieves. */
export const optionOf = (
  { conjunction, target }: AvoidanceProblem,
  { kind, burns }: BurnChoice,
): BurnOption => ({
  kind,
  burns,
  outcome: outcomeOf(conjunction, burns),
  reachesTarget: target.verified(burns),
});

/** The burns that reach the problem's target, at most one of each kind. */
export function chooseBurns(problem: AvoidanceProblem): BurnChoice[] {
  const { planned, preferred, whole } = searchesFor(problem);
  if (problem.limits.drag) return choice("drag", findSpell(whole, preferred));
  const atPlannedTime = findLeastBurnAlong(planned, ALONG_TRACK);
  const choices = (preferred && choicesIn(preferred, atPlannedTime)) ?? choicesIn(whole, atPlannedTime) ?? [];
  const latest = choices.find(({ kind }) => kind === "latest")?.burns;
  return [
    ...choices.map(({ kind, burns }) => ({
      kind,
      burns: kind === "min_dv" && latest ? makeRoomForReserve(problem, whole, burns, latest) : burns,
    })),
    ...choice("planned", atPlannedTime),
  ];
}

/** The least manoeuvre, or one that starts just so much earlier that `latest` could follow if it failed. */
function makeRoomForReserve(
  { conjunction, limits }: AvoidanceProblem,
  whole: BurnSearch,
  least: Manoeuvre,
  latest: Manoeuvre,
): Manoeuvre {
  const { loading, keepReserve, preferredFromAt = Infinity } = limits;
  if (!keepReserve || !loading || leavesInReserve(loading, least, latest)) return least;
  const lastAt = whole.starts.findLast((at) =>
    leavesInReserve(loading, delayBurns(least, at - least[0].startAt), latest),
  );
  if (lastAt === undefined) return least;
  // Going further back takes away time to decide, so it is tried only if the nearer part of the orbit is too dear.
  for (const orbits of [0.25, 2]) {
    const fromAt = Math.min(preferredFromAt, lastAt - orbits * orbitPeriodS(conjunction.ours) * SECOND);
    const inTime = only((burns) => burns[0].startAt >= fromAt && leavesInReserve(loading, burns, latest));
    const starts = whole.starts.filter((at) => fromAt <= at && at <= lastAt);
    const earlier = findLeastBurnAlong({ ...whole, ...allOf([inTime, whole]), starts }, ALONG_TRACK);
    if (earlier && totalDeltaVMps(earlier) <= RESERVE_PRICE * totalDeltaVMps(least)) return earlier;
  }
  return least;
}

/** The largest burns that improve on doing nothing, safest first. */
export function findLastResorts(problem: AvoidanceProblem): BurnChoice[] {
  const { conjunction, limits } = problem;
  // What a spell of drag does is too unsure for one that falls short to be called a gain.
  if (limits.drag) return [];
  const order = saferFirst(limits.targetPc);
  const now = standingOf(conjunction);
  const toBeat = { pc: now.pc * (1 - LEAST_GAIN), missM: now.missM * (1 + LEAST_GAIN) };
  return largestBurns(problem)
    .map((each) => ({ ...each, outcome: outcomeOf(conjunction, each.burns) }))
    .filter(({ outcome }) => order(outcome, toBeat) < 0)
    .sort((a, b) => order(a.outcome, b.outcome));
}

const standingOf = (conjunction: Conjunction): Standing => ({
  pc: collisionProbability(conjunction).pc,
  missM: missOf(conjunction),
});

function choicesIn(search: BurnSearch, atPlannedTime: Manoeuvre | undefined): BurnChoice[] | undefined {
  const [least, outOfPlane] = [findLeastBurn(search), findLeastBurnAlong(search, CROSS_TRACK)];
  if (!least && !outOfPlane) return undefined;
  const latest = findLatestBurn(search);
  const rivals = [least, outOfPlane, latest, atPlannedTime].filter(
    (burns) => burns && burns[0].startAt >= search.envelope.span.from,
  );
  return [
    ...choice("min_dv", smallest(rivals)),
    ...choice("latest", latest),
    ...choice("out_of_plane", outOfPlane),
  ];
}

const choice = (kind: BurnChoice["kind"], burns: Manoeuvre | undefined): BurnChoice[] =>
  burns ? [{ kind, burns }] : [];

/** The lower Pc first, and once both are under the target, the wider miss. */
const saferFirst =
  (targetPc: number) =>
  (a: Standing, b: Standing): number =>
    Math.max(a.pc, targetPc) - Math.max(b.pc, targetPc) || b.missM - a.missM;

/** The largest burns worth verifying: the planned ones, and in each direction the one that looks safest. */
function largestBurns(problem: AvoidanceProblem): BurnChoice[] {
  const { planned, whole } = searchesFor(problem);
  const largest = ({ envelope }: BurnSearch, aims: Aim[]) =>
    aims.map((aim) => envelope.nearest(aim, Infinity)).filter((burns) => burns !== undefined);
  const standing = (burns: Manoeuvre) => {
    const after = problem.estimate.after(burns);
    return { burns, pc: pc2d(after), missM: missOf(after) };
  };
  const safest = EVERY_WAY.flatMap((direction) => {
    const starts = ALONG_TRACK.includes(direction) ? whole.starts : fewOf(whole.starts, 2);
    return largest(whole, aimsAt(starts, [direction]))
      .map(standing)
      .sort(saferFirst(problem.limits.targetPc))
      .slice(0, 1);
  });
  return [
    ...largest(planned, aimsAt(planned.starts, ALONG_TRACK)).flatMap((burns) => choice("planned", burns)),
    ...safest.flatMap(({ burns }) => choice("min_dv", burns)),
  ];
}
