import { totalDeltaVMps } from "../physics/avoidance/burn.ts";
import type { Instant } from "../physics/time.ts";
import { approachOf } from "../policy/conjunction/approach.ts";
import { type CdmAssessment, SAME_APPROACH, sameApproach } from "../policy/conjunction/assessment.ts";
import { chooseMover, type MoveCost, type Mover } from "../policy/conjunction/own-pair.ts";
import { proposeBurn } from "../policy/conjunction/planning.ts";
import { decide, incidentContext } from "../policy/engine/decide.ts";
import type { Vehicle } from "../policy/fleet/vehicle.ts";
import { judgeInContext } from "../policy/incident/offers.ts";
import { spentMps } from "../policy/incident/rule-inputs.ts";
import { planAllowing } from "./jobs/planning/allowances.ts";
import { buildPlanningTask } from "./jobs/planning/plan.ts";
import type { Services } from "./ports/services.ts";
import { type DecisionServices, linkOf } from "./submit.ts";

// When two of our own vehicles meet, one of them is chosen to move, once, for the whole approach.

export type PairServices = DecisionServices &
  Pick<Services, "feeds" | "ephemerides" | "physics" | "cdms" | "receipts" | "log">;

/** A message as one of our two vehicles sees it. */
interface PairSide {
  vehicle: Vehicle;
  warning: CdmAssessment;
}

/** What it would cost this vehicle, from the planner and the rules as they would meet the message. Nothing is stored. */
async function estimateCost(
  services: PairServices,
  { vehicle, warning }: PairSide,
  subject: string,
): Promise<MoveCost> {
  const world = { now: services.now(), fleet: services.fleet, manualLink: !linkOf(services, vehicle.name) };
  const input = { type: "receiveCdm", vehicle: vehicle.name, subject, warning } as const;
  const { state, incidentId } = decide(await services.logs.state(vehicle.name), input, world);
  const incident = state.incidents.find(({ id }) => id === incidentId);
  if (!incident) throw new Error("A warning always belongs to an incident");
  const context = incidentContext(state, incident, world);
  const task = await buildPlanningTask(services, context, context.vehicle ?? vehicle, warning);
  if ("impossible" in task.limits) return { vehicle };
  const { options } = await planAllowing(services, task, task.limits, task.surroundings);
  const leftMps = (vehicle.propulsion?.budgetMps ?? 0) - spentMps(state, incident);
  const moves = options
    .filter((option) => judgeInContext(context, proposeBurn(context, option, task.passes)).tier !== "refused")
    .map(({ burns, reachesTarget }) => ({
      reachesTarget,
      isDrag: !!burns[0].isDrag,
      deltaVMps: totalDeltaVMps(burns),
      leftMps,
    }));
  return { vehicle, moves };
}

/** The vehicle whose log already has the card for this approach, or will have it once its options are worked out. */
async function findCardHolder(
  services: PairServices,
  sides: PairSide[],
  subject: string,
): Promise<Mover | undefined> {
  for (const { vehicle, warning } of sides.toSorted((a, b) => a.vehicle.name.localeCompare(b.vehicle.name))) {
    const earlier = (await services.logs.state(vehicle.name)).incidents
      .filter((one) => one.subject === subject)
      .flatMap((one) => approachOf(one)?.warnings ?? [])
      .find((one) => one.notable && sameApproach(one, warning));
    if (earlier) return { catalogId: vehicle.catalogId, why: earlier.ownPair?.why };
  }
  return undefined;
}

const keyOf = (subject: string, tca: Instant): string =>
  `mover/${subject}/${Math.floor(tca / SAME_APPROACH)}`;

async function findStoredMover(
  services: PairServices,
  subject: string,
  tca: Instant,
): Promise<Mover | undefined> {
  for (const at of [tca - SAME_APPROACH, tca, tca + SAME_APPROACH]) {
    const stored = await services.receipts.find(keyOf(subject, at));
    if (stored) return JSON.parse(stored);
  }
  return undefined;
}

/**
 * Which of the two moves. It is chosen at the first message that deserves a card. The logs of two vehicles cannot be
 * locked together, so of two messages that come at once, the choice that is stored first holds for both.
 */
export async function findMover(
  services: PairServices,
  sides: [PairSide, PairSide],
  subject: string,
): Promise<Mover> {
  const [{ vehicle, warning }] = sides;
  const known =
    (await findCardHolder(services, sides, subject)) ??
    (await findStoredMover(services, subject, warning.tca));
  if (known) return known;
  if (!sides.some((side) => side.warning.notable)) return { catalogId: vehicle.catalogId };

  const estimate = (side: PairSide) =>
    estimateCost(services, side, subject).catch((err: unknown): MoveCost => {
      services.log.error({ err, vehicle: side.vehicle.name }, "the cost of a move could not be worked out");
      return { vehicle: side.vehicle };
    });
  const chosen = chooseMover(await Promise.all([estimate(sides[0]), estimate(sides[1])]));
  await services.receipts.save(keyOf(subject, warning.tca), JSON.stringify(chosen));
  return (await findStoredMover(services, subject, warning.tca)) ?? chosen;
}
