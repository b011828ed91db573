import { applyBurns, type Manoeuvre, manoeuvreSpan } from "../../../physics/avoidance/burn.ts";
import { DAY, MINUTE, type Span } from "../../../physics/time.ts";
import type { CdmAssessment } from "../../../policy/conjunction/assessment.ts";
import type { Vehicle } from "../../../policy/fleet/vehicle.ts";
import type { IncidentContext } from "../../../policy/incident/context.ts";
import { awaitsPlanning, liveSequence } from "../../../policy/incident/incident.ts";
import type { BurnScreening } from "../../../policy/planned-burn/planned-burn.ts";
import {
  listAffectedApproaches,
  listBurnsToScreen,
  screeningBasis,
} from "../../../policy/planned-burn/screening.ts";
import { heldBurns } from "../../../policy/procedure/sequence.ts";
import { describeSky, findSunlight, passesOf } from "../../catalog.ts";
import { loadWithKnownBurns } from "../../cdms.ts";
import type { Services } from "../../ports/services.ts";
import { type DecisionServices, loadIncidentContext, submitToIncident } from "../../submit.ts";

type Needs = DecisionServices & Pick<Services, "feeds" | "ephemerides" | "physics" | "log" | "cdms">;

/** A message's geometry with every other burn that is flown or approved. */
async function findGeometry(services: Needs, context: IncidentContext, warning: CdmAssessment) {
  const avoidance = context.state.incidents
    .flatMap((one) =>
      one.kind === "conjunction" && !liveSequence(one)?.stopped ? heldBurns(one.sequence) : [],
    )
    .sort((a, b) => a.startAt - b.startAt);
  const known = await loadWithKnownBurns(services, context, warning);
  return applyBurns(known, avoidance);
}

async function screen(
  services: Needs,
  context: IncidentContext<"planned_burn">,
  vehicle: Vehicle,
  burns: Manoeuvre,
): Promise<{ screening: BurnScreening; passes?: Span[] }> {
  const approaches = listAffectedApproaches(context);
  const neighbours = await Promise.all(
    approaches.map(async ({ incidentId, warning }) => ({
      id: incidentId,
      conjunction: await findGeometry(services, context, warning),
    })),
  );
  const sky = await describeSky(
    services,
    context,
    vehicle,
    approaches.map(({ warning }) => warning),
  );
  const { from, to } = manoeuvreSpan(burns);
  const thrusting = { from: from - MINUTE, to: to + MINUTE };
  return {
    screening: {
      ...(await services.physics.screenBurns({ burns, surroundings: { ...sky, neighbours } })),
      sunlit: await findSunlight(services, vehicle, thrusting),
    },
    passes: await passesOf(services, vehicle, { from: context.now, to: to + DAY }),
  };
}

/** Screens a planned burn against the catalogue and the vehicle's open approaches. */
export async function screenPlannedBurn(services: Needs, incidentId: string): Promise<undefined> {
  const loaded = await loadIncidentContext(services, incidentId);
  if (loaded?.incident.kind !== "planned_burn" || !awaitsPlanning(loaded.incident)) return;
  const context = { ...loaded, incident: loaded.incident };
  const { request, screeningNumber: number } = context.incident.plannedBurn;
  if (!request) return;
  const [first, ...rest] = listBurnsToScreen(context);
  const unscreened = (reason: string, failed?: boolean): { screening: BurnScreening } => ({
    screening: { burns: request.burns, rescreen: { status: "not_screened", reason }, knockOns: [], failed },
  });
  const found =
    first && context.vehicle
      ? await screen(services, context, context.vehicle, [first, ...rest]).catch((error: unknown) => {
          services.log.error({ err: error, incidentId }, "a planned burn could not be screened");
          return unscreened("the screening failed", true);
        })
      : unscreened(first ? "the vehicle is not in the fleet" : "its last burn has begun");
  await submitToIncident(services, {
    type: "receiveScreening",
    incidentId,
    number,
    basis: screeningBasis(context),
    ...found,
  });
}
