import {
  applyBurns,
  type Burn,
  cutBurn,
  type Manoeuvre,
  scaleBurns,
  totalDeltaVMps,
} from "../../../physics/avoidance/burn.ts";
import type { BurnLimits } from "../../../physics/avoidance/burn-limits.ts";
import type { ScreenedOption } from "../../../physics/avoidance/side-effects.ts";
import type { Instant } from "../../../physics/time.ts";
import { approachOf } from "../../../policy/conjunction/approach.ts";
import { type CdmAssessment, trackedFrom } from "../../../policy/conjunction/assessment.ts";
import type { PlannerResult } from "../../../policy/conjunction/planning.ts";
import { isWorseThanApproved } from "../../../policy/conjunction/under-way.ts";
import type { IncidentContext } from "../../../policy/incident/context.ts";
import {
  commandedSpell,
  completedBurns,
  heldBurns,
  type Sequence,
} from "../../../policy/procedure/sequence.ts";
import type { Surroundings } from "../../physics.ts";
import type { Services } from "../../ports/services.ts";
import type { Allowances } from "./allowances.ts";

interface Problem extends Allowances {
  limits: BurnLimits | { impossible: string };
  surroundings: Surroundings;
}

/** The approved option with what a check of its remaining burns found. What that could not check stays as it was. */
function updateOption(
  approved: ScreenedOption,
  { outcome, rescreen, knockOns }: ScreenedOption,
): ScreenedOption {
  const unchecked = approved.knockOns.filter(({ id }) => !knockOns.some((one) => one.id === id));
  return {
    ...approved,
    outcome,
    rescreen: rescreen.status === "screened" ? rescreen : approved.rescreen,
    knockOns: [...unchecked, ...knockOns],
  };
}

/** What a manoeuvre has flown that its message lacks, and what it has still to fly. */
function splitManoeuvre(
  { incident, now }: IncidentContext,
  sequence: Sequence,
  warning: CdmAssessment,
  earlier: Allowances["burns"],
): { untracked: Burn[]; left: Burn[]; thrustShare: number } {
  const spell = commandedSpell(sequence);
  if (spell) {
    const cut = (from: Instant, to: Instant) => [cutBurn(spell, { from, to }) ?? []].flat();
    return { untracked: cut(trackedFrom(warning), now), left: cut(now, Infinity), thrustShare: 1 };
  }
  const flown = approachOf(incident)?.flown?.burns ?? [];
  // As in the prediction at the end, a burn of this approach counts unless the message's tracking came after it.
  const untracked = earlier.filter(({ incidentId, isAdded }) => incidentId === incident.id && !isAdded);
  return {
    untracked: untracked.map(({ burn }) => burn),
    left: heldBurns(sequence),
    // A thruster that has been weak is not counted on to recover.
    thrustShare: Math.min(1, totalDeltaVMps(flown) / totalDeltaVMps(completedBurns(sequence))),
  };
}

/** Checks the burns still to come against what flew and the newest data, and looks for a top-up if they fall short. */
export async function recheckRest(
  { physics }: Pick<Services, "physics">,
  context: IncidentContext,
  sequence: Sequence,
  warning: CdmAssessment,
  { conjunction, burns, limits, surroundings }: Problem,
): Promise<PlannerResult> {
  const result = { options: [], obstacle: "a manoeuvre is under way" };
  const approved = sequence.proposal.option;
  const { untracked, left, thrustShare } = splitManoeuvre(context, sequence, warning, burns);
  const [next, ...later] = left;
  if (!approved || !next) return result;

  const pending: Manoeuvre = scaleBurns([next, ...later], thrustShare);
  const now = applyBurns(conjunction, untracked);

  const ifStopped = await physics.outcome({ conjunction: now, burns: [] });
  const reviewed = await physics.review({
    conjunction: now,
    option: { ...approved, burns: pending },
    surroundings,
  });
  const fallsShort = isWorseThanApproved(context, reviewed.outcome);
  const plan =
    fallsShort && !next.isDrag && !("impossible" in limits)
      ? await physics.planTopUp({ conjunction: now, progress: { flown: [], pending }, limits, surroundings })
      : undefined;
  const option = plan?.options.find(({ reachesTarget }) => reachesTarget);
  const topUp = option && { burns: option.burns, replaces: plan?.advice === "replace" };
  return {
    ...result,
    rechecked: updateOption(approved, reviewed),
    rest: {
      burnsDone: completedBurns(sequence).length,
      thrustShare,
      ifStopped,
      ifContinued: reviewed.outcome,
      fallsShort,
      topUp,
    },
  };
}
