import {
  type BurnOutcome,
  type Manoeuvre,
  manoeuvreSpan,
  totalDeltaVMps,
} from "../../../physics/avoidance/burn.ts";
import type { ScreenedOption } from "../../../physics/avoidance/side-effects.ts";
import { DAY } from "../../../physics/time.ts";
import { approachOf, governingAssessment } from "../../../policy/conjunction/approach.ts";
import type { CdmAssessment } from "../../../policy/conjunction/assessment.ts";
import { listOtherSeries } from "../../../policy/conjunction/series.ts";
import type { Vehicle } from "../../../policy/fleet/vehicle.ts";
import type { IncidentContext } from "../../../policy/incident/context.ts";
import { awaitsPlanning, liveSequence, openOffer } from "../../../policy/incident/incident.ts";
import { canChange, listCandidates, wantsBurnChange } from "../../../policy/planned-burn/changes.ts";
import type { BurnChange } from "../../../policy/planned-burn/planned-burn.ts";
import { findSunlight, passesOf } from "../../catalog.ts";
import type { Services } from "../../ports/services.ts";
import { type DecisionServices, loadOpenIncidents, submitToIncident } from "../../submit.ts";
import { type Allowances, gatherAllowances, planAllowing } from "./allowances.ts";
import { findWorstPc } from "./own-burn.ts";
import { buildPlanningTask } from "./plan.ts";

type Needs = DecisionServices & Pick<Services, "feeds" | "ephemerides" | "physics" | "log" | "cdms">;

/** A planned burn has a purpose, so dropping it must save at least this share of the avoidance's cost. */
const LEAST_SAVING = 0.25;

const findLeastMps = (options: ScreenedOption[]): number =>
  Math.min(...options.filter(({ reachesTarget }) => reachesTarget).map(({ burns }) => totalDeltaVMps(burns)));

/** The outcome of burns that meet the target by every series, with the thrust's error, a late start and the burns in doubt. */
async function findClearingOutcome(
  { physics }: Needs,
  { vehicle, fleet }: IncidentContext,
  { conjunction, series, burns: earlier }: Allowances,
  burns: Manoeuvre,
): Promise<BurnOutcome | undefined> {
  const isClear = ({ pc, doubt }: BurnOutcome) => pc <= fleet.risk.targetPc && !doubt;
  const outcome = await physics.outcome({ conjunction, burns });
  if (!vehicle || !isClear(outcome) || outcome.missM < vehicle.avoidance.leastMissM) return undefined;
  if ((await findWorstPc({ physics }, vehicle, { conjunction }, burns)) > fleet.risk.targetPc)
    return undefined;
  const possible = earlier.filter(({ isAdded }) => !isAdded);
  const others = await Promise.all([
    ...series.map((one) => physics.outcome({ conjunction: one.conjunction, burns })),
    possible.length > 0 ? physics.worstOutcomes({ conjunction, planned: [burns], possible }) : [],
  ]);
  return others.flat().every(isClear) ? outcome : undefined;
}

/** The least that an avoidance burn costs in a context. It is infinite if none reaches the target. */
async function findAvoidanceMps(
  services: Needs,
  context: IncidentContext,
  vehicle: Vehicle,
  warning: CdmAssessment,
): Promise<number> {
  const problem = await buildPlanningTask(services, context, vehicle, warning);
  if ("impossible" in problem.limits) return Infinity;
  return findLeastMps((await planAllowing(services, problem, problem.limits, problem.surroundings)).options);
}

async function findChange(
  services: Needs,
  planned: IncidentContext<"planned_burn">,
  approach: IncidentContext,
): Promise<BurnChange | undefined> {
  const { vehicle, now } = planned;
  const [event, warning] = [approachOf(approach.incident), governingAssessment(approach.incident)];
  const given = planned.incident.plannedBurn.request?.burns;
  if (!vehicle?.propulsion || !event || !warning || !given || given[0].startAt >= warning.tca)
    return undefined;
  if (listOtherSeries(event).some(({ ephemerides }) => ephemerides?.ours)) return undefined;
  const about = { forIncidentId: approach.incident.id, planRequest: event.planRequest };
  const avoidanceMps = findLeastMps(event.planning?.proposals.flatMap(({ option }) => option ?? []) ?? []);

  // The planned burn's own vehicle has a schedule that lacks it.
  const without = { ...approach, vehicle };
  const allowances = await gatherAllowances(services, without, warning);
  const span = { from: now, to: manoeuvreSpan(given).to + DAY };
  const limits = {
    sunlit: await findSunlight(services, vehicle, span),
    passes: await passesOf(services, vehicle, span),
  };
  const thenMps = liveSequence(planned.incident)
    ? await findAvoidanceMps(services, without, vehicle, warning)
    : avoidanceMps;
  const isRefused = openOffer(planned.incident)?.verdict.tier === "refused";
  for (const candidate of listCandidates(
    planned,
    Math.min(avoidanceMps, thenMps, vehicle.propulsion.capMps),
    limits,
  )) {
    if (isRefused && candidate.kind === "approve") continue;
    const outcome = await findClearingOutcome(services, without, allowances, candidate.burns);
    if (outcome) return { ...about, ...candidate, outcome };
  }

  return thenMps < (1 - LEAST_SAVING) * avoidanceMps
    ? { ...about, kind: "drop", avoidanceMps: thenMps, untilAt: given[0].startAt }
    : undefined;
}

/** For each of a vehicle's planned burns, the cheapest change that answers a red approach, the soonest approach first. */
export async function offerBurnChanges(services: Needs, logId: string): Promise<undefined> {
  const open = await loadOpenIncidents(services, logId);
  const tcaOf = ({ incident }: IncidentContext) => governingAssessment(incident)?.tca ?? 0;
  const approaches = open
    .filter(({ incident }) => wantsBurnChange(incident))
    .sort((a, b) => tcaOf(a) - tcaOf(b));
  for (const { incident, ...rest } of open) {
    if (incident.kind !== "planned_burn" || awaitsPlanning(incident)) continue;
    const planned = { ...rest, incident };
    let change: BurnChange | undefined;
    for (const approach of canChange(planned) ? approaches : [])
      change ??= await findChange(services, planned, approach);
    const { screeningNumber, change: before } = incident.plannedBurn;
    if (change || before)
      await submitToIncident(services, {
        type: "offerBurnChange",
        incidentId: incident.id,
        screeningNumber,
        change,
      });
  }
}
