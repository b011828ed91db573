import type { Conjunction } from "../physics/probability/conjunction.ts";
import { DAY, type Span } from "../physics/time.ts";
import type { CdmAssessment } from "../policy/conjunction/assessment.ts";
import { otherConjunctions } from "../policy/conjunction/other-conjunctions.ts";
import { screeningHbrM } from "../policy/fleet/our-vehicle.ts";
import type { Vehicle } from "../policy/fleet/vehicle.ts";
import type { IncidentContext } from "../policy/incident/context.ts";
import { bookedPasses } from "../policy/schedule/bookings.ts";
import { loadWithKnownBurns } from "./cdms.ts";
import { findCurrentOem, findFreshOem } from "./ephemerides.ts";
import type { Surroundings } from "./physics.ts";
import type { Services } from "./ports/services.ts";

// Gathers the catalogue, the fleet's other vehicles and the passes, as the physics workers need them.

type Needs = Pick<Services, "now" | "fleet" | "logs" | "feeds" | "ephemerides" | "physics" | "cdms">;

export const listCatalogs = ({ fleet, feeds }: Pick<Services, "fleet" | "feeds">): string[] => [
  ...fleet.sky.catalogs,
  ...(feeds?.catalogFiles() ?? []),
];

export async function surroundingsOf(
  services: Needs,
  context: IncidentContext,
  vehicle: Vehicle,
  own: CdmAssessment,
): Promise<Surroundings> {
  const others = otherConjunctions(context).map(({ warning }) => warning);
  return {
    neighbours: await Promise.all(
      others.map(async (one) => ({
        id: one.id,
        conjunction: await loadWithKnownBurns(services, context, one),
      })),
    ),
    ...(await describeSky(services, context, vehicle, [own, ...others])),
  };
}

/** What a burn is screened against. The approaches of the `covered` messages are left out, since they are known better. */
export async function describeSky(
  services: Needs,
  { fleet, now, state }: IncidentContext,
  vehicle: Vehicle,
  covered: CdmAssessment[],
): Promise<Omit<Surroundings, "neighbours">> {
  return {
    redPc: fleet.risk.red,
    catalogs: listCatalogs(services),
    oem: (await findCurrentOem(services, vehicle)).oem,
    screening: {
      ourId: vehicle.catalogId,
      except: covered.flatMap(({ other: { id }, tca }) => (typeof id === "number" ? [{ id, tca }] : [])),
      companions: vehicle.companions,
      hbrM: screeningHbrM(fleet, vehicle),
      now,
      kp: services.feeds?.kp(),
      freshDays: fleet.sky.freshDays,
      ourEpochAfter: state.ledger.lastBurnEndAt,
    },
  };
}

function describeCatalogOrbit(services: Needs, { catalogId }: Vehicle) {
  const notBefore = services.now() - 2 * services.fleet.sky.freshDays * DAY;
  return { catalogs: listCatalogs(services), catalogId, notBefore };
}

/**
 * A vehicle's booked contacts, or else its passes as predicted from its ephemeris, a message's orbit or the catalogue's.
 * Undefined on a constant link.
 */
export async function passesOf(
  services: Needs,
  vehicle: Vehicle,
  span: Span,
  conjunction?: Conjunction,
): Promise<Span[] | undefined> {
  if (vehicle.contacts) return bookedPasses(vehicle, Math.min(span.from, services.now()));
  if (vehicle.stations.length === 0) return undefined;
  return services.physics.passes({
    stations: vehicle.stations,
    span,
    orbit: conjunction ?? describeCatalogOrbit(services, vehicle),
    oem: await findFreshOem(services, vehicle),
  });
}

/** When a vehicle that thrusts only in sunlight has it, by its ephemeris or else the catalogue. Given a message and no ephemeris, it leaves that to the planner. */
export async function findSunlight(
  services: Needs,
  vehicle: Vehicle,
  span: Span,
  conjunction?: Conjunction,
): Promise<Span[] | undefined> {
  if (!vehicle.propulsion?.sunlitOnly) return undefined;
  const oem = await findFreshOem(services, vehicle);
  if (conjunction && !oem) return undefined;
  return services.physics.findSunlight({
    oem,
    span,
    orbit: conjunction ?? describeCatalogOrbit(services, vehicle),
  });
}

/** The drag on a vehicle by the decay of its element set, if that is fresh. */
export const inferDrag = (services: Needs, { catalogId }: Vehicle): Promise<number | undefined> =>
  services.physics.inferDrag({
    catalogs: listCatalogs(services),
    catalogId,
    notBefore: services.now() - services.fleet.sky.freshDays * DAY,
  });
