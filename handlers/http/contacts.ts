import type { FastifyPluginAsync } from "fastify";
import { iso } from "../../physics/time.ts";
import { findPassProblem } from "../../policy/fleet/link.ts";
import type { Contact } from "../../policy/fleet/schedule.ts";
import { logIdOf, type Vehicle } from "../../policy/fleet/vehicle.ts";
import type { VehicleState } from "../../policy/incident/incident.ts";
import { parseContacts } from "../../policy/schedule/contact-table.ts";
import { scheduledVehicle } from "../../policy/schedule/effective-schedule.ts";
import { type DecisionServices, submit } from "../submit.ts";
import { httpError } from "./problem.ts";
import { findVehicle } from "./vehicles.ts";

const URL = "/vehicles/:name/contacts";
const MAX_BYTES = 1e6;

function readBody(body: unknown, vehicle: Vehicle): Contact[] {
  try {
    return parseContacts("body", String(body ?? ""), vehicle);
  } catch (error) {
    throw httpError(400, `${(error as Error).message}. Nothing has changed.`);
  }
}

/** Stores a list, or with none goes back to the fleet folder. */
async function book(services: DecisionServices, vehicle: Vehicle, contacts?: Contact[]) {
  const { state } = await submit(services, logIdOf(vehicle), { type: "bookContacts", contacts });
  return listAhead(services, vehicle, state);
}

function listAhead(services: DecisionServices, vehicle: Vehicle, state: VehicleState) {
  const ahead = scheduledVehicle(services.fleet, state)?.contacts?.filter(({ to }) => services.now() < to);
  return {
    vehicle: vehicle.name,
    contacts: ahead?.map(({ station, from, to }) => ({ station, from: iso(from), to: iso(to) })) ?? null,
  };
}

export const contactRoutes =
  (ready: () => DecisionServices): FastifyPluginAsync =>
  async (app) => {
    app.get(URL, async (request) => {
      const vehicle = findVehicle(ready().fleet, request.params);
      return listAhead(ready(), vehicle, await ready().logs.state(logIdOf(vehicle)));
    });

    app.put(URL, { bodyLimit: MAX_BYTES }, async (request) => {
      const vehicle = findVehicle(ready().fleet, request.params);
      const contacts = readBody(request.body, vehicle);
      const problem = findPassProblem(vehicle);
      if (problem) throw httpError(409, `In the file of ${vehicle.name}, ${problem}. Nothing has changed.`);
      return book(ready(), vehicle, contacts);
    });

    app.delete(URL, async (request) => book(ready(), findVehicle(ready().fleet, request.params)));
  };
