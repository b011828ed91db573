import type { BurnLimits } from "../../../physics/avoidance/burn-limits.ts";
import type { ScreenedOption } from "../../../physics/avoidance/side-effects.ts";
import type { Conjunction } from "../../../physics/probability/conjunction.ts";
import { approachOf } from "../../../policy/conjunction/approach.ts";
import type { CdmAssessment } from "../../../policy/conjunction/assessment.ts";
import { type EarlierBurn, listEarlierBurns } from "../../../policy/conjunction/earlier-burns.ts";
import { listOtherSeries } from "../../../policy/conjunction/series.ts";
import type { IncidentContext } from "../../../policy/incident/context.ts";
import { loadWithKnownBurns } from "../../cdms.ts";
import type { Surroundings } from "../../physics.ts";
import type { Services } from "../../ports/services.ts";
import type { DecisionServices } from "../../submit.ts";

// Planning for what the governing message leaves out: our earlier burns, and the approach's other series.

type Needs = DecisionServices & Pick<Services, "feeds" | "physics" | "cdms">;

/** The most times that the planner is run again with a lower target, to make room for burns that are in doubt. */
const MOST_TIGHTENINGS = 2;

/** A target below this means that the doubt is as large as any burn that could answer it. */
const LEAST_TARGET_PC = 1e-30;

/** What a plan must allow for. */
export interface Allowances {
  /** The message's geometry, with the burns that it is known to lack. */
  conjunction: Conjunction;
  burns: EarlierBurn[];
  series: Surroundings["neighbours"];
}

export async function gatherAllowances(
  services: Needs,
  context: IncidentContext,
  warning: CdmAssessment,
): Promise<Allowances> {
  const approach = approachOf(context.incident);
  const others = approach ? listOtherSeries(approach) : [];
  return {
    conjunction: await loadWithKnownBurns(services, context, warning),
    burns: listEarlierBurns(context, warning),
    series: await Promise.all(
      others.map(async (one) => ({
        id: one.id,
        conjunction: await loadWithKnownBurns(services, context, one),
      })),
    ),
  };
}

/** Adds to each option how it fares by the other series, and if the burns in doubt turn out as badly as they can. */
export async function checkOptions(
  { physics }: Pick<Services, "physics">,
  { conjunction, burns, series }: Allowances,
  options: ScreenedOption[],
): Promise<ScreenedOption[]> {
  const possible = burns.filter(({ isAdded }) => !isAdded);
  const planned = options.map(({ burns }) => burns);
  const worst = possible.length > 0 ? await physics.worstOutcomes({ conjunction, planned, possible }) : [];
  const check = async (option: ScreenedOption, index: number): Promise<ScreenedOption> => {
    const { knockOns } = option;
    const outcomes = series.map(async ({ id, conjunction }) => ({
      id,
      outcome: await physics.outcome({ conjunction, burns: option.burns }),
    }));
    return {
      ...option,
      knockOns: knockOns.filter((knockOn) => !series.some(({ id }) => id === knockOn.id)),
      checked: {
        burns: burns.map(({ name }) => name),
        worst: worst[index],
        series: await Promise.all(outcomes),
      },
    };
  };
  return Promise.all(options.map(check));
}

/**
 * Burns that clear the approach by every live series, whichever way the burns in doubt turn out. Where there is no
 * such burn, one that answers the governing message is still offered, and a person weighs the doubt.
 */
export async function planAllowing(
  services: Needs,
  allowances: Allowances,
  limits: BurnLimits,
  alone: Surroundings,
): Promise<{ options: ScreenedOption[]; dropped: ScreenedOption[] }> {
  const { conjunction, series } = allowances;
  const planFor = async (targetPc: number, surroundings: Surroundings) => {
    const found = await services.physics.plan({ conjunction, limits: { ...limits, targetPc }, surroundings });
    return { ...found, surroundings, options: await checkOptions(services, allowances, found.options) };
  };
  const worstPc = ({ checked }: ScreenedOption) => checked?.worst?.pc ?? 0;
  const holds = (option: ScreenedOption) => option.reachesTarget && worstPc(option) <= limits.targetPc;

  let first = await planFor(limits.targetPc, { ...alone, neighbours: [...alone.neighbours, ...series] });
  if (series.length > 0 && !first.options.some(({ reachesTarget }) => reachesTarget))
    first = await planFor(limits.targetPc, alone);

  let { options } = first;
  let [tried, targetPc] = [options, limits.targetPc];
  for (let round = 0; round < MOST_TIGHTENINGS; round++) {
    const wanting = tried.filter((one) => one.reachesTarget && !holds(one));
    // Further out the same displacement costs more orders of magnitude, so the shortfall is made up twice over.
    targetPc *= (limits.targetPc / Math.max(...wanting.map(worstPc)) / 2) ** 2;
    if (wanting.length === 0 || targetPc < LEAST_TARGET_PC) break;
    tried = (await planFor(targetPc, first.surroundings)).options;
    const better = tried.filter(holds);
    options = options.map((one) =>
      holds(one) ? one : (better.find(({ kind }) => kind === one.kind) ?? one),
    );
  }
  return { options, dropped: first.dropped };
}
