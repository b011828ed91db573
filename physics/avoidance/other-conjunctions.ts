import type { Conjunction } from "../probability/conjunction.ts";
import { pc2d } from "../probability/encounter-plane.ts";
import { collisionProbability } from "../probability/risk.ts";
import { type BurnOutcome, type Manoeuvre, outcomeOf } from "./burn.ts";
import { findFlyableBurns, MAX_LEAD } from "./burn-limits.ts";
import { type BurnChoice, chooseBurns } from "./planner.ts";
import { type AvoidanceProblem, hasTimeToBurn } from "./search/problem.ts";
import {
  allOf,
  type BurnTarget,
  type BurnTest,
  estimateFor,
  type Goal,
  memoiseByBurn,
  targetOf,
} from "./search/target.ts";
import type { SideEffect } from "./side-effects.ts";

/** Another open approach of the same vehicle. */
export interface OtherConjunction {
  id: string;
  conjunction: Conjunction;
  before: Pick<BurnOutcome, "pc" | "pc2d">;
  after(burns: Manoeuvre): BurnOutcome;
}

/** Burns that reach the target and suit the neighbours. */
export interface Settlement {
  choices: BurnChoice[];
  /** The problem that they solve, which has in its target the neighbours that were in the way. */
  problem: AvoidanceProblem;
  /** Whether another solution of that problem suits all the neighbours as well. */
  suitsAll: BurnTest;
}

/** What a burn must do for one neighbour. */
interface Demand {
  isMetBy: BurnTest;
  target(): BurnTarget;
}

/** About 16 sigmas out: further than a late ignition or an error in thrust moves an approach. */
const REMOTE_PC = 1e-60;

/**
 * The approaches that a burn for `own` can bear on, with their present figures and a memory of what each burn does
 * to them. One that is weeks later is left out: drag then moves the vehicle far more than the burn does, and the
 * cost of flying a burn grows with the time.
 */
export const neighboursOf = (
  own: Conjunction,
  others: Pick<OtherConjunction, "id" | "conjunction">[],
): OtherConjunction[] =>
  others
    .filter(({ conjunction }) => Math.abs(conjunction.tca - own.tca) <= MAX_LEAD)
    .map(({ id, conjunction }) => ({
      id,
      conjunction,
      before: { pc: collisionProbability(conjunction).pc, pc2d: pc2d(conjunction) },
      after: memoiseByBurn((burns) => outcomeOf(conjunction, burns)),
    }));

/** What a burn does to the neighbours that come after its ignition. */
export const knockOnsOf = (neighbours: OtherConjunction[], burns: Manoeuvre): SideEffect[] =>
  neighbours
    .filter(({ conjunction }) => conjunction.tca > burns[0].startAt)
    .map(({ id, before, after }) => ({ id, pcBefore: before.pc, outcome: after(burns) }));

/**
 * The burns that do most for the neighbours. At best they come before the red ones and clear them too. Failing that
 * they make none worse while it is over the target, and failing that none worse while it is red.
 */
export function settle(
  problem: AvoidanceProblem,
  neighbours: OtherConjunction[],
  redPc: number,
): Settlement | undefined {
  const { limits } = problem;
  const reds = neighbours.filter(
    ({ conjunction, before }) => before.pc >= redPc && hasTimeToBurn(conjunction, limits),
  );
  const goal = {
    targetPc: limits.targetPc,
    leastMissM: 0,
    lateS: limits.lateS,
    thrustError: limits.thrustError,
  };
  const noWorse = (some: OtherConjunction[], targetPc: number) =>
    some.map((one) => demandOf(one, problem, { ...goal, targetPc, tolerated: one.before }));

  if (reds.length > 0) {
    const toClear = reds.map((red) => demandOf(red, problem, goal));
    const whole = including(toClear, inTimeFor(reds, problem));
    const others = neighbours.filter((one) => !reds.includes(one));
    const clearing = meet(whole, chooseBurns(whole), noWorse(others, goal.targetPc));
    if (clearing) return clearing;
  }
  const choices = chooseBurns(problem);
  return (
    meet(problem, choices, noWorse(neighbours, goal.targetPc)) ??
    meet(problem, choices, noWorse(neighbours, redPc))
  );
}

/** The same problem, with the thrust over in time for each of these neighbours. */
function inTimeFor(neighbours: OtherConjunction[], problem: AvoidanceProblem): AvoidanceProblem {
  const { limits, firstAt } = problem;
  const tooLate = neighbours.map(({ conjunction }) => ({
    from: findFlyableBurns(conjunction, limits, firstAt).span.to,
    to: Infinity,
  }));
  return { ...problem, limits: { ...limits, keepOut: [...limits.keepOut, ...tooLate] } };
}

/** Most neighbours never matter, so one joins the search only when a burn that was found without it fails it. */
function meet(problem: AvoidanceProblem, choices: BurnChoice[], demands: Demand[]): Settlement | undefined {
  if (choices.length === 0) return undefined;
  const inTheWay = demands.filter(({ isMetBy }) => choices.some(({ burns }) => !isMetBy(burns)));
  if (inTheWay.length === 0) {
    return { choices, problem, suitsAll: (burns) => demands.every(({ isMetBy }) => isMetBy(burns)) };
  }
  const harder = including(inTheWay, problem);
  const rest = demands.filter((demand) => !inTheWay.includes(demand));
  return meet(harder, chooseBurns(harder), rest);
}

const including = (demands: Demand[], problem: AvoidanceProblem): AvoidanceProblem => ({
  ...problem,
  target: allOf([problem.target, ...demands.map(({ target }) => target())]),
});

function demandOf(
  { conjunction, after }: OtherConjunction,
  { firstAt }: AvoidanceProblem,
  goal: Goal,
): Demand {
  let known: BurnTarget | undefined;
  const target = () => {
    known ??= targetOf(conjunction, goal, estimateFor(conjunction, firstAt));
    return known;
  };
  const isRemote = ({ pc, pc2d, doubt }: BurnOutcome) => Math.max(pc, pc2d) < REMOTE_PC && !doubt;
  return {
    isMetBy: (burns) =>
      burns[0].startAt >= conjunction.tca || isRemote(after(burns)) || target().verified(burns),
    target,
  };
}
