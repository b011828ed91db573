import { z } from "zod";
import type { Fleet } from "../../policy/fleet/fleet.ts";
import { nameKey, type Vehicle } from "../../policy/fleet/vehicle.ts";
import { httpError } from "./problem.ts";

const named = z.object({ name: z.string() });

/** The vehicle that a route's `:name` stands for, whatever its letter case and punctuation. */
export function findVehicle(fleet: Fleet, params: unknown): Vehicle {
  const wanted = nameKey(named.parse(params).name);
  const vehicle = fleet.vehicles.find(({ name }) => nameKey(name) === wanted);
  if (!vehicle) throw httpError(404, "There is no such vehicle in the fleet.");
  return vehicle;
}
