import type { Cdm } from "../../physics/formats/cdm/cdm.ts";
import { hardBodyRadius } from "../../physics/probability/hard-body-radius.ts";
import type { Fleet } from "./fleet.ts";
import type { Vehicle } from "./vehicle.ts";

/**
 * Which of a message's two objects is ours. When both are, the answer does not depend on their order: it is the first
 * in the fleet with a working thruster. The bot then weighs the two, in `chooseMover`.
 */
export function findOurVehicle(fleet: Fleet, cdm: Cdm): { vehicle: Vehicle; index: 0 | 1 } | undefined {
  const named = fleet.vehicles.filter(({ catalogId }) => cdm.objects.some(({ id }) => id === catalogId));
  const vehicle = named.find(({ propulsion }) => propulsion?.status === "working") ?? named[0];
  return vehicle && { vehicle, index: cdm.objects[0].id === vehicle.catalogId ? 0 : 1 };
}

/** The combined hard-body radius and its source. With a fleet there always is one, if only assumed. */
export function radiusFor(
  fleet: Fleet,
  vehicle: Vehicle | undefined,
  cdm: Cdm,
  index: 0 | 1,
  explicitM?: number,
): { hbrM: number; source: string } {
  const assumedM = fleet.risk.assumedRadiusM;
  const radius = hardBodyRadius(cdm, index, { explicitM, ownM: vehicle?.radiusM, assumedM });
  if (!radius) throw new Error("An assumed radius always gives a hard-body radius");
  return radius;
}

/** The combined radius against a catalogue object, whose size is unknown. */
export const screeningHbrM = ({ risk }: Fleet, { radiusM }: Vehicle): number =>
  (radiusM ?? risk.assumedRadiusM) + risk.assumedRadiusM;
