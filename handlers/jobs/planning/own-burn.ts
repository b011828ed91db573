import { delayBurns, type Manoeuvre, manoeuvreSpan, scaleBurns } from "../../../physics/avoidance/burn.ts";
import type { BurnOption } from "../../../physics/avoidance/planner.ts";
import type { ScreenedOption } from "../../../physics/avoidance/side-effects.ts";
import { MINUTE, SECOND } from "../../../physics/time.ts";
import { ignitionSlipS } from "../../../policy/conjunction/burn-limits.ts";
import { formatProbability } from "../../../policy/figures.ts";
import type { Vehicle } from "../../../policy/fleet/vehicle.ts";
import type { IncidentContext } from "../../../policy/incident/context.ts";
import { findBrokenLimit, listOtherThrusts } from "../../../policy/planned-burn/rule-inputs.ts";
import { findFreshOem } from "../../ephemerides.ts";
import type { Surroundings } from "../../physics.ts";
import type { Services } from "../../ports/services.ts";
import type { DecisionServices } from "../../submit.ts";
import { type Allowances, checkOptions } from "./allowances.ts";

type Needs = DecisionServices & Pick<Services, "feeds" | "ephemerides" | "physics" | "cdms">;

/** The highest Pc that burns leave, with the thrust's error and a late start. */
export async function findWorstPc(
  { physics }: Pick<Services, "physics">,
  vehicle: Vehicle,
  { conjunction }: Pick<Allowances, "conjunction">,
  burns: Manoeuvre,
): Promise<number> {
  const error = (vehicle.propulsion?.thrustErrorPct ?? 0) / 100;
  const variants = [burns, delayBurns(burns, ignitionSlipS(vehicle) * SECOND)].flatMap((one) => [
    scaleBurns(one, 1 - error),
    scaleBurns(one, 1 + error),
  ]);
  const outcomes = await Promise.all(variants.map((one) => physics.outcome({ conjunction, burns: one })));
  return Math.max(...outcomes.map(({ pc }) => pc));
}

/** An engineer's burns as an option, held to all that the planner's own are. */
export async function verifyOwnBurn(
  services: Needs,
  context: IncidentContext,
  vehicle: Vehicle,
  problem: Allowances & { surroundings: Surroundings },
  burns: Manoeuvre,
): Promise<ScreenedOption> {
  const { physics, fleet } = services;
  const { conjunction, surroundings } = problem;
  const [before, outcome] = [
    await physics.assess(conjunction),
    await physics.outcome({ conjunction, burns }),
  ];
  const worstPc = Math.max(outcome.pc, await findWorstPc(services, vehicle, problem, burns));
  const reachesTarget =
    worstPc <= fleet.risk.targetPc && !outcome.doubt && outcome.missM >= vehicle.avoidance.leastMissM;
  const option: BurnOption = { kind: "own", burns, outcome, reachesTarget };
  const reviewed = await physics.review({ conjunction, option, surroundings });
  const [checked = reviewed] = await checkOptions(services, problem, [reviewed]);

  const { from, to } = manoeuvreSpan(burns);
  const span = { from: from - MINUTE, to: to + MINUTE };
  const sunlit = vehicle.propulsion?.sunlitOnly
    ? await physics.findSunlight({ oem: await findFreshOem(services, vehicle), orbit: conjunction, span })
    : undefined;
  const flaw =
    outcome.pc >= before.pc && outcome.pc > fleet.risk.targetPc
      ? `it does not lower Pc, which is ${formatProbability(before.pc)} without it`
      : findBrokenLimit(vehicle, burns, { sunlit, others: listOtherThrusts(context) });
  return { ...checked, flaw };
}
