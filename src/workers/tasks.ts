import type { Physics, Surroundings } from "../../handlers/physics.ts";
import { outcomeOf } from "../../physics/avoidance/burn.ts";
import { planReturnToSlot } from "../../physics/avoidance/return-to-slot.ts";
import {
  type OtherTraffic,
  planScreenedOptions,
  reviewBurn,
} from "../../physics/avoidance/screened-options.ts";
import { planTopUp as findTopUp } from "../../physics/avoidance/top-up.ts";
import { worstOutcomes as findWorstOutcomes } from "../../physics/avoidance/worst-case.ts";
import { findVehicleSunlight, predictVehiclePasses } from "../../physics/ephemeris/best-orbit.ts";
import { compareWithEphemeris as compare } from "../../physics/ephemeris/compare.ts";
import { summariseEphemeris as summarise } from "../../physics/ephemeris/ephemeris.ts";
import { OemError } from "../../physics/formats/oem/fields.ts";
import { writeCandidate as writeFiles } from "../../physics/formats/screenable.ts";
import type { Body, Conjunction } from "../../physics/probability/conjunction.ts";
import { assessRisk } from "../../physics/probability/risk.ts";
import { screenFleet } from "../../physics/screening/fleet-screen.ts";
import { inferDragMps2 } from "../../physics/screening/orbiter.ts";
import { rescreen } from "../../physics/screening/rescreen.ts";
import { screenManoeuvre } from "../../physics/screening/screen-manoeuvre.ts";
import { cachedCatalog } from "../catalog/read.ts";
import { readCachedOem } from "./ephemerides.ts";

// What a worker thread can be asked to do.

/**
 * An array that was sent to a thread holds its numbers boxed. Once V8 has seen one in the vector functions it boxes
 * their results too, and planning takes three times as long. So each vector is copied as it comes in.
 */
function unbox(conjunction: Conjunction): Conjunction {
  const copy = ({ positionM: [x, y, z], velocityMps: [vx, vy, vz], ...body }: Body): Body => ({
    positionM: [x, y, z],
    velocityMps: [vx, vy, vz],
    ...body,
  });
  return { ...conjunction, ours: copy(conjunction.ours), other: copy(conjunction.other) };
}

/** A catalogue that is absent or unreadable costs the re-screen, and never the burn. */
export async function loadOtherTraffic({
  neighbours,
  redPc,
  catalogs,
  screening,
  oem,
}: Surroundings): Promise<OtherTraffic> {
  const catalog =
    catalogs.length > 0
      ? await cachedCatalog(catalogs).catch(() => "the catalogue cannot be read")
      : "there is no catalogue";
  return {
    neighbours: neighbours.map((one) => ({ ...one, conjunction: unbox(one.conjunction) })),
    redPc,
    rescreen: (manoeuvres) =>
      typeof catalog === "string"
        ? { status: "not_screened", reason: catalog }
        : rescreen(catalog, { ...screening, ephemeris: oem && readCachedOem(oem) }, manoeuvres),
  };
}

export const preload: Physics["preload"] = async (catalogs) =>
  void (await cachedCatalog(catalogs).catch(() => undefined));

export const assess: Physics["assess"] = async (conjunction) => assessRisk(unbox(conjunction));

export const plan: Physics["plan"] = async ({ conjunction, limits, surroundings }) =>
  planScreenedOptions(unbox(conjunction), limits, await loadOtherTraffic(surroundings));

export const review: Physics["review"] = async ({ conjunction, option, surroundings }) =>
  reviewBurn(unbox(conjunction), option, await loadOtherTraffic(surroundings));

export const screenBurns: Physics["screenBurns"] = async ({ burns, surroundings }) =>
  screenManoeuvre(burns, await loadOtherTraffic(surroundings), { mayBeInOrbit: !!surroundings.oem });

export const planTopUp: Physics["planTopUp"] = async ({ conjunction, progress, limits, surroundings }) =>
  findTopUp(unbox(conjunction), progress, limits, await loadOtherTraffic(surroundings));

export const planReturn: Physics["planReturn"] = async ({ conjunction, burns, limits }) =>
  planReturnToSlot(unbox(conjunction), burns, limits);

export const outcome: Physics["outcome"] = async ({ conjunction, burns }) =>
  outcomeOf(unbox(conjunction), burns);

export const worstOutcomes: Physics["worstOutcomes"] = async ({ conjunction, planned, possible }) =>
  findWorstOutcomes(conjunction, planned, possible);

/** The one state that an orbit is flown from where there is no ephemeris. */
async function findFallback({ orbit, span }: Pick<Parameters<Physics["passes"]>[0], "orbit" | "span">) {
  if ("tca" in orbit) return { at: orbit.tca, state: unbox(orbit).ours };
  const catalog =
    orbit.catalogs.length > 0 ? await cachedCatalog(orbit.catalogs).catch(() => undefined) : undefined;
  const fresh = (catalog?.get(orbit.catalogId)?.epoch ?? 0) >= orbit.notBefore;
  const state = fresh ? catalog?.stateAt(orbit.catalogId, span.from) : undefined;
  return state && { at: span.from, state };
}

export const passes: Physics["passes"] = async ({ stations, span, orbit, oem }) =>
  predictVehiclePasses(
    stations,
    { ephemeris: oem && readCachedOem(oem), fallback: await findFallback({ orbit, span }) },
    span,
  );

export const inferDrag: Physics["inferDrag"] = async ({ catalogs, catalogId, notBefore }) => {
  const catalog = catalogs.length > 0 ? await cachedCatalog(catalogs).catch(() => undefined) : undefined;
  const ours = catalog?.get(catalogId);
  return ours && ours.epoch >= notBefore ? inferDragMps2(ours) : undefined;
};

export const findSunlight: Physics["findSunlight"] = async ({ oem, orbit, span }) =>
  findVehicleSunlight(
    { ephemeris: oem && readCachedOem(oem), fallback: await findFallback({ orbit, span }) },
    span,
  );

export const summariseEphemeris: Physics["summariseEphemeris"] = async (oem) => {
  try {
    return summarise(readCachedOem(oem));
  } catch (error) {
    // An error loses its class on the way out of a thread.
    if (error instanceof OemError) return { refused: error.message };
    throw error;
  }
};

export const compareWithEphemeris: Physics["compareWithEphemeris"] = async ({ oem, ...message }) =>
  compare(readCachedOem(oem), message);

export const writeCandidate: Physics["writeCandidate"] = async ({ oem, ...request }) =>
  writeFiles(readCachedOem(oem), request);

export const screen: Physics["screen"] = async ({ catalogs, oems, ...request }) => {
  if (catalogs.length === 0) throw new Error("There is no catalogue.");
  const vehicles = request.vehicles.map((vehicle) => {
    const oem = oems?.[vehicle.id];
    return { ...vehicle, ephemeris: oem && readCachedOem(oem) };
  });
  return screenFleet(await cachedCatalog(catalogs), { ...request, vehicles });
};

// The drawing libraries are slow to load, and a card must not wait for them.
export const chart: Physics["chart"] = async (task) => (await import("./chart.ts")).renderChart(task);
