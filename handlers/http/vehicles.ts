import { z } from "zod";
import type { Fleet } from "../../policy/fleet/fleet.ts";
import { idPrefix, type Vehicle } from "../../policy/fleet/vehicle.ts";
import { httpError } from "./problem.ts";

const named = z.object({ name: z.string() });

/** The vehicle that a route's `:name` stands for, whatever its letter case and punctuation. */
export function findVehicle(fleet: Fleet, params: unknown): Vehicle {
  const wanted = idPrefix(named.parse(params).name).toLowerCase();
  const vehicle = fleet.vehicles.find(({ name }) => idPrefix(name).toLowerCase() === wanted);
  if (!vehicle) throw httpError(404, "There is no such vehicle in the fleet.");
  return vehicle;
}
