import type { Conjunction } from "../probability/conjunction.ts";
import { collisionProbability } from "../probability/risk.ts";
import type { Rescreen } from "../screening/rescreen.ts";
import { listOutcomesIfStopped, type Manoeuvre, outcomeOf, totalDeltaVMps } from "./burn.ts";
import { withSunlight } from "./burn-limits.ts";
import { leavesInReserve } from "./loading.ts";
import {
  knockOnsOf,
  neighboursOf,
  type OtherConjunction,
  type Settlement,
  settle,
} from "./other-conjunctions.ts";
import {
  type BurnChoice,
  type BurnLimits,
  type BurnOption,
  chooseBurns,
  findLastResorts,
  KINDS,
  needsBurn,
  optionOf,
} from "./planner.ts";
import { planReturnToSlot } from "./return-to-slot.ts";
import { type AvoidanceProblem, setUpProblem } from "./search/problem.ts";
import { DEPARTURES, type Departure, substitutesFor } from "./search/substitutes.ts";
import { harmedApproach, type ScreenedOption, worseApproach } from "./side-effects.ts";

/** What else a burn must keep clear of. */
export interface OtherTraffic {
  /** The vehicle's other open approaches. */
  neighbours: { id: string; conjunction: Conjunction }[];
  redPc: number;
  rescreen(manoeuvres: Manoeuvre[]): Rescreen;
}

export interface ScreenedOptions {
  /** At most one of each kind. */
  options: ScreenedOption[];
  /** First choices that would meet something else. Another burn of the same kind may be among the options. */
  dropped: ScreenedOption[];
}

/** The burns to try first, and how to go on when some are dropped. */
interface Candidates {
  first: BurnChoice[];
  /** Lists of burns in order of preference. One from each list is wanted. */
  next(sofar: ScreenedOptions, departure: Departure): BurnChoice[][];
}

/** As many last resorts as are worth re-screening at once. */
const MOST_RESORTS = 8;
/** A substitute that leaves every near approach under this share of red comes before a cheaper one that does not. */
const WELL_CLEAR = 0.1;

/** One given burn against a conjunction and its company. */
export function reviewBurn(
  conjunction: Conjunction,
  option: BurnOption,
  company: OtherTraffic,
): ScreenedOption {
  const flown = {
    ...option,
    ...describeStops(conjunction, option.burns),
    outcome: outcomeOf(conjunction, option.burns),
  };
  const [reviewed] = screened([flown], neighboursOf(conjunction, company.neighbours), company);
  if (!reviewed) throw new Error("Each option has a review");
  return reviewed;
}

/**
 * The burns that avoid a conjunction without meeting something else, and those dropped because they would.
 * If none reaches the target it gives the best there is, provided that it improves on doing nothing.
 * It takes one re-screen, and at most two more when a burn is dropped.
 */
export function planScreenedOptions(
  conjunction: Conjunction,
  limits: BurnLimits,
  company: OtherTraffic,
): ScreenedOptions {
  const { options, dropped } = findClearOptions(conjunction, withSunlight(conjunction, limits), company);
  const { loading, returnToSlot } = limits;
  const latest = options.find(({ kind, reachesTarget }) => kind === "latest" && reachesTarget)?.burns;
  const complete = (option: ScreenedOption): ScreenedOption => ({
    ...option,
    ...describeStops(conjunction, option.burns),
    ...(loading && latest && leavesInReserve(loading, option.burns, latest) && { reserve: latest }),
    ...(returnToSlot && { returnToSlot: planReturnToSlot(conjunction, option.burns, limits) }),
  });
  return { options: options.map(complete), dropped };
}

const describeStops = (conjunction: Conjunction, burns: Manoeuvre): Pick<ScreenedOption, "ifStopped"> =>
  burns.length > 1 ? { ifStopped: listOutcomesIfStopped(conjunction, burns) } : {};

function findClearOptions(
  conjunction: Conjunction,
  limits: BurnLimits,
  company: OtherTraffic,
): ScreenedOptions {
  if (!needsBurn(conjunction, limits)) return { options: [], dropped: [] };
  const { redPc } = company;
  const { pc } = collisionProbability(conjunction);
  const [problem, neighbours] = [
    setUpProblem(conjunction, limits),
    neighboursOf(conjunction, company.neighbours),
  ];
  const review = (choices: BurnChoice[]) =>
    screened(
      choices.map((each) => optionOf(problem, each)),
      neighbours,
      company,
    );
  const isClear = (option: ScreenedOption) =>
    !worseApproach(option, pc, redPc) && !harmedApproach(option, redPc);

  const settlement = settle(problem, neighbours, redPc);
  const { first, next } = settlement ? solutions(settlement) : leastBad(problem, neighbours);
  const all = review(first);
  const [options, dropped] = [all.filter(isClear), all.filter((option) => !isClear(option))];
  // A burn that the catalogue ruled out is never replaced by one that could not be re-screened.
  const mayReplace = (option: ScreenedOption) =>
    isClear(option) && option.rescreen.status === dropped[0]?.rescreen.status;

  for (const departure of dropped.length > 0 ? DEPARTURES : []) {
    const lists = next({ options, dropped }, departure);
    const reviewed = review(lists.flat());
    for (const { length } of lists) {
      const clear = reviewed.splice(0, length).filter(mayReplace);
      const best = clear.find((option) => !worseApproach(option, 0, redPc * WELL_CLEAR)) ?? clear[0];
      if (best) options.push(best);
    }
  }
  return { options: options.sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind)), dropped };
}

function screened(
  options: BurnOption[],
  neighbours: OtherConjunction[],
  { rescreen }: OtherTraffic,
): ScreenedOption[] {
  if (options.length === 0) return [];
  const found = rescreen(options.map(({ burns }) => burns));
  function shareOf(index: number): ScreenedOption["rescreen"] {
    if (found.status !== "screened") return found;
    const { byManoeuvre, ...common } = found;
    return { ...common, approaches: byManoeuvre[index] ?? [] };
  }
  return options.map((option, index) => ({
    ...option,
    rescreen: shareOf(index),
    knockOns: knockOnsOf(neighbours, option.burns),
  }));
}

/** Burns that reach the target. One that is dropped gives way to another of its kind. */
function solutions({ choices, problem, suitsAll }: Settlement): Candidates {
  function inPlaceOf(lost: BurnChoice, options: BurnChoice[], departure: Departure): BurnChoice[] {
    const { kind } = lost;
    const rivals = options
      .map(({ burns }) => burns)
      .filter(([{ startAt }]) => startAt >= problem.limits.earliestStartAt);
    return [
      ...substitutesFor(problem, lost, departure).filter(suitsAll),
      ...(kind === "min_dv" ? rivals : []),
    ]
      .sort(
        (a, b) =>
          (kind === "latest" ? b[0].startAt - a[0].startAt : 0) || totalDeltaVMps(a) - totalDeltaVMps(b),
      )
      .map((burns) => ({ kind, burns }));
  }
  return {
    first: choices,
    next: ({ options, dropped }, departure) =>
      dropped
        .filter((lost) => !options.some(({ kind }) => kind === lost.kind))
        .map((lost) => inPlaceOf(lost, options, departure)),
  };
}

/** No burn both reaches the target and suits the neighbours. If the best are dropped, a lesser one is better than none. */
function leastBad(problem: AvoidanceProblem, neighbours: OtherConjunction[]): Candidates {
  const [reaching, resorts] = [neighbours.length > 0 ? chooseBurns(problem) : [], findLastResorts(problem)];
  const first = reaching.length > 0 ? reaching : resorts.splice(0, 1);
  return { first, next: ({ options }) => (options.length > 0 ? [] : [resorts.splice(0, MOST_RESORTS)]) };
}
