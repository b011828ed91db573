import { delayBurns } from "../../../physics/avoidance/burn.ts";
import { type BurnLimits, MAX_LEAD } from "../../../physics/avoidance/burn-limits.ts";
import type { ScreenedOption } from "../../../physics/avoidance/side-effects.ts";
import { DAY, SECOND, type Span } from "../../../physics/time.ts";
import { approachOf, governingAssessment, listLeftoverEnds } from "../../../policy/conjunction/approach.ts";
import type { CdmAssessment } from "../../../policy/conjunction/assessment.ts";
import { burnLimits, ignitionSlipS, planningHorizon } from "../../../policy/conjunction/burn-limits.ts";
import { listUncheckedBurns } from "../../../policy/conjunction/doubts.ts";
import { explainNoSpell, listSpellsInDoubt } from "../../../policy/conjunction/drag.ts";
import {
  addKnownBurns,
  fellShort,
  listEarlierBurns,
  listUntracked,
} from "../../../policy/conjunction/earlier-burns.ts";
import { planningBasis } from "../../../policy/conjunction/other-conjunctions.ts";
import type { PlannerResult } from "../../../policy/conjunction/planning.ts";
import { findPartlyFlown } from "../../../policy/conjunction/under-way.ts";
import { BURN, DRAG } from "../../../policy/fleet/actions.ts";
import type { Vehicle } from "../../../policy/fleet/vehicle.ts";
import type { IncidentContext } from "../../../policy/incident/context.ts";
import { awaitsPlanning, liveSequence } from "../../../policy/incident/incident.ts";
import { spentMps } from "../../../policy/incident/rule-inputs.ts";
import { listBurns } from "../../../policy/ledger/ledger.ts";
import { completedBurns, uncertainBurns } from "../../../policy/procedure/sequence.ts";
import { stoppableSequence } from "../../../policy/procedure/stopping.ts";
import { outagesAt } from "../../../policy/schedule/outages.ts";
import { findSunlight, inferDrag, passesOf, surroundingsOf } from "../../catalog.ts";
import { conjunctionIn } from "../../cdms.ts";
import type { Surroundings } from "../../physics.ts";
import type { Services } from "../../ports/services.ts";
import { type DecisionServices, loadIncidentContext, submitToIncident } from "../../submit.ts";
import { type Allowances, checkOptions, gatherAllowances, planAllowing } from "./allowances.ts";
import { verifyOwnBurn } from "./own-burn.ts";
import { recheckRest } from "./under-way.ts";

type Needs = DecisionServices & Pick<Services, "feeds" | "ephemerides" | "physics" | "log" | "cdms">;

const PLANNER_FAILED = "the planner failed on this message";

/** A burn problem as the planner sees it. */
interface PlanningTask extends Allowances {
  limits: BurnLimits | { impossible: string };
  passes?: Span[];
  surroundings: Surroundings;
}

export async function buildPlanningTask(
  services: Needs,
  context: IncidentContext,
  vehicle: Vehicle,
  warning: CdmAssessment,
): Promise<PlanningTask> {
  const { state, incident, fleet, now } = context;
  const { tca } = warning;
  const allowances = await gatherAllowances(services, context, warning);
  const span = { from: Math.max(now, tca - MAX_LEAD - DAY), to: tca + planningHorizon(vehicle) };
  const passes = await passesOf(services, vehicle, span, allowances.conjunction);
  const isTopUp = !!approachOf(incident)?.flown;
  const flyable = {
    ...vehicle,
    // An attitude that the file has no command for cannot be flown.
    drag: vehicle.drag && { ...vehicle.drag, ...(!vehicle.actions[DRAG]?.steps.low && { lowM2: undefined }) },
    // The return from a top-up alone would leave the drift of the burns before it. Drag flies no return.
    avoidance: {
      ...vehicle.avoidance,
      ...((isTopUp || vehicle.propulsion?.status !== "working") && { returnToSlot: false }),
    },
  };
  const limits = burnLimits(flyable, {
    tca,
    now,
    passes,
    spellEnds: listLeftoverEnds(state.incidents, now),
    spentMps: spentMps(state, incident),
    targetPc: fleet.risk.targetPc,
    lastBurnEndAt: Math.max(0, ...listBurns(state.ledger).map(({ endedAt }) => endedAt)),
    outages: outagesAt(state.ledger.outageForecast, now),
    // A later burn costs more, which could take it out of a grant that the first one is inside.
    // Waiting only makes a top-up dearer.
    unhurried: !vehicle.actions[BURN]?.standing?.anyLead && !isTopUp,
  });
  if ("drag" in limits && !allowances.conjunction.dragMps2) {
    const dragMps2 = await inferDrag(services, vehicle);
    allowances.conjunction = { ...allowances.conjunction, dragMps2 };
  }
  const sunlit = await findSunlight(services, vehicle, span, allowances.conjunction);
  return {
    ...allowances,
    limits: sunlit ? { ...limits, sunlit } : limits,
    passes,
    surroundings: await surroundingsOf(services, context, vehicle, warning),
  };
}

/** An authorised burn against new data. As when it was planned, its Pc must also hold if it starts late. It must hold too whichever way a burn turns out that was not known of then. */
async function recheck(
  services: Needs,
  problem: PlanningTask,
  vehicle: Vehicle,
  option: ScreenedOption,
): Promise<ScreenedOption> {
  const { conjunction, surroundings, burns } = problem;
  const unchecked = await services.physics.review({ conjunction, option, surroundings });
  const [reviewed = unchecked] = await checkOptions(services, problem, [unchecked]);
  const worst = listUncheckedBurns(burns, option).length > 0 ? reviewed.checked?.worst : undefined;
  if (worst && worst.pc > services.fleet.risk.targetPc) return { ...reviewed, outcome: worst };
  if (option.kind === "drag" && vehicle.drag) {
    const outcomes = await Promise.all(
      listSpellsInDoubt(conjunction, vehicle.drag, option.burns[0]).map((spell) =>
        services.physics.outcome({ conjunction, burns: [spell] }),
      ),
    );
    const spoiled = outcomes.find(({ pc }) => pc > services.fleet.risk.targetPc);
    return { ...reviewed, outcome: spoiled ?? outcomes[0] ?? reviewed.outcome };
  }
  const delayed = delayBurns(option.burns, ignitionSlipS(vehicle) * SECOND);
  const late = await services.physics.outcome({ conjunction, burns: delayed });
  const spoiled =
    option.reachesTarget && late.pc > Math.max(reviewed.outcome.pc, services.fleet.risk.targetPc);
  return spoiled ? { ...reviewed, outcome: late } : reviewed;
}

/** The last plan's burns that do as well with the newest data as they did then, or still reach the target. */
async function recheckOptions(
  services: Needs,
  { incident, fleet }: IncidentContext,
  problem: PlanningTask,
  vehicle: Vehicle,
): Promise<ScreenedOption[]> {
  const kept: ScreenedOption[] = [];
  for (const option of approachOf(incident)?.planning?.proposals.flatMap((one) => one.option ?? []) ?? []) {
    const checked = await recheck(services, problem, vehicle, option);
    if (checked.outcome.pc <= Math.max(fleet.risk.targetPc, option.outcome.pc)) kept.push(checked);
  }
  return kept;
}

async function optionsFor(
  services: Needs,
  context: IncidentContext,
  warning: CdmAssessment,
): Promise<PlannerResult> {
  const { incident, vehicle, fleet } = context;
  if (!vehicle) return { options: [], obstacle: "the vehicle is not in the fleet" };
  // Earlier releases could give each of two vehicles a card for one approach.
  if (warning.ownPair?.moves === false && !liveSequence(incident))
    return { options: [], obstacle: `our own ${warning.ownPair.partner} moves for this approach` };
  const { sequence } = incident;
  const approach = approachOf(incident);
  const begun = findPartlyFlown(context);
  if (begun)
    return recheckRest(
      services,
      context,
      begun,
      warning,
      await buildPlanningTask(services, context, vehicle, warning),
    );
  if (completedBurns(sequence).length > 0) return { options: [], obstacle: "a manoeuvre is being stopped" };
  const hasBurned = approach?.flown ?? uncertainBurns(sequence, context.now)[0];
  if (approach?.predatesBurn && hasBurned && !fellShort(context, approach) && !stoppableSequence(context))
    return { options: [], obstacle: "the warning predates the burn that was flown for it" };

  const problem = await buildPlanningTask(services, context, vehicle, warning);
  const { conjunction, burns, limits, passes, surroundings } = problem;
  const risk = burns.some(({ isAdded }) => isAdded) ? await services.physics.assess(conjunction) : undefined;
  const withBurns = risk && { missM: risk.missM, pc: risk.pc, pc2d: risk.pc2d };
  const authorised = stoppableSequence(context)?.proposal.option;
  const rechecked = authorised && (await recheck(services, problem, vehicle, authorised));
  if ("impossible" in limits) return { options: [], obstacle: limits.impossible, withBurns, rechecked };
  if ((risk ?? warning.risk).pc <= fleet.risk.targetPc) return { options: [], withBurns, rechecked };
  try {
    const found = await planAllowing(services, problem, limits, surroundings);
    const isEmpty = found.options.length + found.dropped.length === 0;
    const ends = listLeftoverEnds(context.state.incidents, context.now);
    const obstacle = isEmpty ? explainNoSpell(conjunction, limits, ends) : undefined;
    return { ...found, obstacle, passes, withBurns, rechecked };
  } catch (error) {
    services.log.error({ err: error, incidentId: incident.id }, "the search for a burn failed");
    const options = await recheckOptions(services, context, problem, vehicle);
    return { options, obstacle: PLANNER_FAILED, failed: "search", passes, withBurns, rechecked };
  }
}

/** What could be flown if the vehicle were always in contact, when its booked contacts leave the target out of reach. */
async function findOptionsNeedingContact(
  services: Needs,
  context: IncidentContext,
  warning: CdmAssessment,
  { options, withBurns, failed }: PlannerResult,
): Promise<ScreenedOption[] | undefined> {
  const { vehicle, fleet, incident, now } = context;
  const isNeeded = (withBurns ?? warning.risk).pc > fleet.risk.targetPc && !liveSequence(incident);
  if (!vehicle?.contacts || !isNeeded || failed || options.some(({ reachesTarget }) => reachesTarget))
    return undefined;
  const contacts = [{ station: "any", from: now, to: warning.tca + planningHorizon(vehicle) }];
  const problem = await buildPlanningTask(services, context, { ...vehicle, contacts }, warning);
  if ("impossible" in problem.limits) return undefined;
  const found = await planAllowing(services, problem, problem.limits, problem.surroundings);
  return found.options.filter(({ reachesTarget }) => reachesTarget);
}

async function reviewOwnBurn(
  services: Needs,
  context: IncidentContext,
  warning: CdmAssessment,
): Promise<PlannerResult["own"]> {
  const { incident, vehicle, now } = context;
  const burns = approachOf(incident)?.ownBurn?.burns;
  if (!vehicle || !burns || burns[0].startAt <= now || liveSequence(incident)) return undefined;
  const problem = await buildPlanningTask(services, context, vehicle, warning);
  return { option: await verifyOwnBurn(services, context, vehicle, problem, burns), passes: problem.passes };
}

export async function planAvoidance(services: Needs, incidentId: string): Promise<undefined> {
  const context = await loadIncidentContext(services, incidentId);
  const warning = context && governingAssessment(context.incident);
  if (context?.incident.kind !== "conjunction" || !warning || !awaitsPlanning(context.incident)) return;
  // A card that says the planner failed is better than no card.
  const result = await optionsFor(services, context, warning).catch((error: unknown): PlannerResult => {
    services.log.error({ err: error, incidentId }, "the planner failed");
    return { options: [], obstacle: PLANNER_FAILED, failed: "everything" };
  });
  const needingContact = await findOptionsNeedingContact(services, context, warning, result).catch(
    (err: unknown) => void services.log.error({ err, incidentId }, "the search for a contact to book failed"),
  );
  const own = await reviewOwnBurn(services, context, warning).catch(
    (err: unknown) => void services.log.error({ err, incidentId }, "an entered burn could not be verified"),
  );
  const request = context.incident.approach.planRequest;
  await submitToIncident(services, {
    type: "receivePlannerResult",
    incidentId,
    request,
    basis: planningBasis(context),
    ...result,
    needingContact,
    own,
  });
}

/** The miss distance to expect from the burn as it was really flown. */
export async function predictMiss(services: Needs, incidentId: string): Promise<undefined> {
  const context = await loadIncidentContext(services, incidentId);
  const approach = approachOf(context?.incident);
  const flown = approach?.flown;
  const warning = approach?.warnings.find(({ id }) => id === flown?.warningId);
  if (!context || !flown || !warning) return;
  const earlier = listEarlierBurns(context, warning).filter(
    ({ burn }) => burn.startAt < flown.burns[0].startAt,
  );
  const outcome = await services.physics.outcome({
    conjunction: addKnownBurns(await conjunctionIn(services, warning), earlier),
    burns: listUntracked(flown.burns, warning),
  });
  await submitToIncident(services, { type: "recordPrediction", incidentId, outcome });
}
