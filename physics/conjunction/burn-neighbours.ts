import { type Burn, type Outcome, outcomeOf } from "./burn.ts";
import { envelopeOf, MAX_LEAD } from "./burn-envelope.ts";
import { hasTimeToBurn, type Problem } from "./burn-problem.ts";
import {
  allOf,
  estimateFor,
  type Goal,
  remembered,
  type Target,
  type Test,
  targetOf,
} from "./burn-target.ts";
import type { Conjunction } from "./conjunction.ts";
import { pc2d } from "./encounter.ts";
import { type Choice, choicesFor } from "./planner.ts";
import { collisionProbability } from "./risk.ts";
import type { KnockOn } from "./side-effects.ts";

/** Another open approach of the same vehicle. */
export interface Neighbour {
  id: string;
  conjunction: Conjunction;
  before: Pick<Outcome, "pc" | "pc2d">;
  after(burn: Burn): Outcome;
}

/** Burns that reach the target and suit the neighbours. */
export interface Settlement {
  choices: Choice[];
  /** The problem that they solve, which has in its target the neighbours that were in the way. */
  problem: Problem;
  /** Whether another solution of that problem suits all the neighbours as well. */
  suitsAll: Test;
}

/** What a burn must do for one neighbour. */
interface Demand {
  isMetBy: Test;
  target(): Target;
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
  others: Pick<Neighbour, "id" | "conjunction">[],
): Neighbour[] =>
  others
    .filter(({ conjunction }) => Math.abs(conjunction.tca - own.tca) <= MAX_LEAD)
    .map(({ id, conjunction }) => ({
      id,
      conjunction,
      before: { pc: collisionProbability(conjunction).pc, pc2d: pc2d(conjunction) },
      after: remembered((burn) => outcomeOf(conjunction, burn)),
    }));

/** What a burn does to the neighbours that come after its ignition. */
export const knockOnsOf = (neighbours: Neighbour[], burn: Burn): KnockOn[] =>
  neighbours
    .filter(({ conjunction }) => conjunction.tca > burn.startAt)
    .map(({ id, before, after }) => ({ id, pcBefore: before.pc, outcome: after(burn) }));

/**
 * The burns that do most for the neighbours. At best they come before the red ones and clear them too. Failing that
 * they make none worse while it is over the target, and failing that none worse while it is red.
 */
export function settle(problem: Problem, neighbours: Neighbour[], redPc: number): Settlement | undefined {
  const { limits } = problem;
  const reds = neighbours.filter(
    ({ conjunction, before }) => before.pc >= redPc && hasTimeToBurn(conjunction, limits),
  );
  const goal = { targetPc: limits.targetPc, leastMissM: 0, lateS: limits.lateS };
  const noWorse = (some: Neighbour[], targetPc: number) =>
    some.map((one) => demandOf(one, problem, { ...goal, targetPc, tolerated: one.before }));

  if (reds.length > 0) {
    const toClear = reds.map((red) => demandOf(red, problem, goal));
    const whole = including(toClear, inTimeFor(reds, problem));
    const others = neighbours.filter((one) => !reds.includes(one));
    const clearing = meet(whole, choicesFor(whole), noWorse(others, goal.targetPc));
    if (clearing) return clearing;
  }
  const choices = choicesFor(problem);
  return (
    meet(problem, choices, noWorse(neighbours, goal.targetPc)) ??
    meet(problem, choices, noWorse(neighbours, redPc))
  );
}

/** The same problem, with the thrust over in time for each of these neighbours. */
function inTimeFor(neighbours: Neighbour[], problem: Problem): Problem {
  const { limits, firstAt } = problem;
  const tooLate = neighbours.map(({ conjunction }) => ({
    from: envelopeOf(conjunction, limits, firstAt).span.to,
    to: Infinity,
  }));
  return { ...problem, limits: { ...limits, keepOut: [...limits.keepOut, ...tooLate] } };
}

/** Most neighbours never matter, so one joins the search only when a burn that was found without it fails it. */
function meet(problem: Problem, choices: Choice[], demands: Demand[]): Settlement | undefined {
  if (choices.length === 0) return undefined;
  const inTheWay = demands.filter(({ isMetBy }) => choices.some(({ burn }) => !isMetBy(burn)));
  if (inTheWay.length === 0) {
    return { choices, problem, suitsAll: (burn) => demands.every(({ isMetBy }) => isMetBy(burn)) };
  }
  const harder = including(inTheWay, problem);
  const rest = demands.filter((demand) => !inTheWay.includes(demand));
  return meet(harder, choicesFor(harder), rest);
}

const including = (demands: Demand[], problem: Problem): Problem => ({
  ...problem,
  target: allOf([problem.target, ...demands.map(({ target }) => target())]),
});

function demandOf({ conjunction, after }: Neighbour, { firstAt }: Problem, goal: Goal): Demand {
  let known: Target | undefined;
  const target = () => {
    known ??= targetOf(conjunction, goal, estimateFor(conjunction, firstAt));
    return known;
  };
  const isRemote = ({ pc, pc2d, doubt }: Outcome) => Math.max(pc, pc2d) < REMOTE_PC && !doubt;
  return {
    isMetBy: (burn) => burn.startAt >= conjunction.tca || isRemote(after(burn)) || target().verified(burn),
    target,
  };
}
