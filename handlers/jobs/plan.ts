import { MAX_LEAD } from "../../physics/conjunction/burn-envelope.ts";
import type { BurnLimits } from "../../physics/conjunction/planner.ts";
import type { ScreenedOption } from "../../physics/conjunction/side-effects.ts";
import { DAY, SECOND, type Span } from "../../physics/time.ts";
import { burnLimits, lateS } from "../../policy/authority/burn-limits.ts";
import { outagesAt } from "../../policy/faults/outages.ts";
import { BURN } from "../../policy/fleet/actions.ts";
import type { Vehicle } from "../../policy/fleet/vehicle.ts";
import { listUncheckedBurns } from "../../policy/incident/doubts.ts";
import { addKnownBurns, fellShort, listEarlierBurns } from "../../policy/incident/earlier-burns.ts";
import { awaitsPlanning, governing } from "../../policy/incident/incident.ts";
import type { PlannerResult } from "../../policy/incident/inputs.ts";
import { basisOf } from "../../policy/incident/neighbours.ts";
import type { Scene } from "../../policy/incident/scene.ts";
import { uncertainBurn } from "../../policy/incident/sequence.ts";
import { spentMps } from "../../policy/incident/situation.ts";
import { revocable } from "../../policy/incident/stopping.ts";
import type { Warning } from "../../policy/incident/warning.ts";
import { conjunctionIn } from "../intake.ts";
import type { Surroundings } from "../physics.ts";
import type { Desk } from "../ports.ts";
import { passesOf, surroundingsOf } from "../sky.ts";
import { look, tell } from "../submit.ts";
import { type Allowances, checkOptions, gatherAllowances, planAllowing } from "./allowances.ts";

const PLANNER_FAILED = "the planner failed on this message";

/** A burn problem as the planner sees it. */
export interface Problem extends Allowances {
  limits: BurnLimits | { impossible: string };
  passes?: Span[];
  surroundings: Surroundings;
}

export async function problemOf(
  desk: Desk,
  scene: Scene,
  vehicle: Vehicle,
  warning: Warning,
): Promise<Problem> {
  const { state, incident, fleet, now } = scene;
  const { tca } = warning;
  const allowances = await gatherAllowances(desk, scene, warning);
  // The passes go on past closest approach, because an undo may be owed then.
  const span = { from: Math.max(now, tca - MAX_LEAD - DAY), to: tca + DAY };
  const passes = await passesOf(desk, vehicle, span, allowances.conjunction);
  const limits = burnLimits(vehicle, {
    tca,
    now,
    passes,
    spentMps: spentMps(state, incident),
    targetPc: fleet.risk.targetPc,
    outages: outagesAt(state.ledger.outlook, now),
    // A later burn costs more, which could take it out of a grant that the first one is inside.
    unhurried: !vehicle.actions[BURN]?.standing?.anyLead,
  });
  return { ...allowances, limits, passes, surroundings: await surroundingsOf(desk, scene, vehicle, warning) };
}

/** An authorised burn against new data. As when it was planned, its Pc must also hold if it starts late. It must hold too whichever way a burn turns out that was not known of then. */
async function recheck(
  desk: Desk,
  problem: Problem,
  vehicle: Vehicle,
  option: ScreenedOption,
): Promise<ScreenedOption> {
  const { conjunction, surroundings, burns } = problem;
  const unchecked = await desk.physics.review({ conjunction, option, surroundings });
  const [reviewed = unchecked] = await checkOptions(desk, problem, [unchecked]);
  const worst = listUncheckedBurns(burns, option).length > 0 ? reviewed.checked?.worst : undefined;
  if (worst && worst.pc > desk.fleet.risk.targetPc) return { ...reviewed, outcome: worst };
  const burn = { ...option.burn, startAt: option.burn.startAt + lateS(vehicle) * SECOND };
  const late = await desk.physics.outcome({ conjunction, burn });
  const spoiled = option.reachesTarget && late.pc > Math.max(reviewed.outcome.pc, desk.fleet.risk.targetPc);
  return spoiled ? { ...reviewed, outcome: late } : reviewed;
}

/** The last plan's burns that do as well with the newest data as they did then, or still reach the target. */
async function recheckOptions(
  desk: Desk,
  { incident, fleet }: Scene,
  problem: Problem,
  vehicle: Vehicle,
): Promise<ScreenedOption[]> {
  const kept: ScreenedOption[] = [];
  for (const option of incident.approach?.planning?.proposals.flatMap((one) => one.option ?? []) ?? []) {
    const checked = await recheck(desk, problem, vehicle, option);
    if (checked.outcome.pc <= Math.max(fleet.risk.targetPc, option.outcome.pc)) kept.push(checked);
  }
  return kept;
}

async function optionsFor(desk: Desk, scene: Scene, warning: Warning): Promise<PlannerResult> {
  const { incident, vehicle, fleet } = scene;
  if (!vehicle) return { options: [], obstacle: "the vehicle is not in the fleet" };
  const { approach, sequence } = incident;
  const hasBurned = approach?.flown ?? uncertainBurn(sequence, scene.now);
  if (approach?.predatesBurn && hasBurned && !fellShort(scene, approach) && !revocable(scene))
    return { options: [], obstacle: "the warning predates the burn that was flown for it" };

  const problem = await problemOf(desk, scene, vehicle, warning);
  const { conjunction, burns, limits, passes, surroundings } = problem;
  const risk = burns.some(({ isAdded }) => isAdded) ? await desk.physics.assess(conjunction) : undefined;
  const withBurns = risk && { missM: risk.missM, pc: risk.pc, pc2d: risk.pc2d };
  const authorised = revocable(scene)?.proposal.option;
  const rechecked = authorised && (await recheck(desk, problem, vehicle, authorised));
  if ("impossible" in limits) return { options: [], obstacle: limits.impossible, withBurns, rechecked };
  if ((risk ?? warning.risk).pc <= fleet.risk.targetPc) return { options: [], withBurns, rechecked };
  try {
    return { ...(await planAllowing(desk, problem, limits, surroundings)), passes, withBurns, rechecked };
  } catch (error) {
    desk.log.error({ err: error, incidentId: incident.id }, "the search for a burn failed");
    const options = await recheckOptions(desk, scene, problem, vehicle);
    return { options, obstacle: PLANNER_FAILED, failed: "search", passes, withBurns, rechecked };
  }
}

export async function plan(desk: Desk, incidentId: string): Promise<undefined> {
  const scene = await look(desk, incidentId);
  const warning = scene && governing(scene.incident);
  if (!scene?.incident.approach || !warning || !awaitsPlanning(scene.incident)) return;
  // A card that says the planner failed is better than no card.
  const result = await optionsFor(desk, scene, warning).catch((error: unknown): PlannerResult => {
    desk.log.error({ err: error, incidentId }, "the planner failed");
    return { options: [], obstacle: PLANNER_FAILED, failed: "everything" };
  });
  const request = scene.incident.approach.planRequest;
  await tell(desk, { type: "planned", incidentId, request, basis: basisOf(scene), ...result });
}

/** The miss distance to expect from the burn as it was really flown. */
export async function predict(desk: Desk, incidentId: string): Promise<undefined> {
  const scene = await look(desk, incidentId);
  const approach = scene?.incident.approach;
  const flown = approach?.flown;
  const warning = approach?.warnings.find(({ id }) => id === flown?.warningId);
  if (!scene || !flown || !warning) return;
  const earlier = listEarlierBurns(scene, warning).filter(({ burn }) => burn.startAt < flown.burn.startAt);
  const outcome = await desk.physics.outcome({
    conjunction: addKnownBurns(await conjunctionIn(desk, warning), earlier),
    burn: flown.burn,
  });
  await tell(desk, { type: "predicted", incidentId, outcome });
}
