import { logIdOf, type Vehicle } from "../policy/fleet/vehicle.ts";
import type { Refusal } from "../policy/incident/context.ts";
import { type BurnRequest, subjectOfRequest } from "../policy/planned-burn/planned-burn.ts";
import { readBurnRequests } from "../policy/planned-burn/read-requests.ts";
import { type DecisionServices, submit } from "./submit.ts";

export interface ReceivedBurn {
  request: BurnRequest;
  incidentId?: string;
  refusal?: Refusal;
}

/**
 * Opens a planned burn, which is then screened and gets a card of its own. It may be called again: the same id and
 * burns change nothing, and other burns under that id correct one that is not yet approved.
 */
export async function receivePlannedBurn(
  services: DecisionServices,
  vehicle: Vehicle,
  request: BurnRequest,
  by?: string,
): Promise<ReceivedBurn> {
  const { incidentId, refusal } = await submit(
    services,
    logIdOf(vehicle),
    { type: "requestBurn", vehicle: vehicle.name, request, by },
    { subject: subjectOfRequest(request) },
  );
  return { request, incidentId, refusal };
}

/** Takes in an OPM or JSON. If any of it cannot be read, this throws a `BurnRequestError` and stores nothing. */
export async function receivePlannedBurns(
  services: DecisionServices,
  text: string,
  { source, by }: { source: string; by?: string },
): Promise<ReceivedBurn[]> {
  const received: ReceivedBurn[] = [];
  for (const { vehicle, request } of readBurnRequests(services.fleet, text))
    received.push(await receivePlannedBurn(services, vehicle, { ...request, source }, by));
  return received;
}
