import { DRIFT_HISTORY } from "../../../physics/telemetry/drift.ts";
import { SECOND, type Span } from "../../../physics/time.ts";
import { listFollowedFaults } from "../../../policy/anomaly/deadline.ts";
import { faultOf } from "../../../policy/anomaly/fault.ts";
import { canBeForecast, findFreshFrom, forecastLimit } from "../../../policy/anomaly/forecast.ts";
import { vehicleNamed } from "../../../policy/fleet/fleet.ts";
import type { Vehicle } from "../../../policy/fleet/vehicle.ts";
import { awaitsPlanning } from "../../../policy/incident/incident.ts";
import type { Services } from "../../ports/services.ts";
import { type DecisionServices, submit } from "../../submit.ts";
import { readChannels } from "../history.ts";

/** In wall time. A card that is not up yet waits only briefly for a slow database, and then has the usual deadline. */
const WAIT_MS = { beforeCard: 2 * SECOND, later: 30 * SECOND };

/** Brings the forecasts of a vehicle's open faults up to date. Resolves to whether any fault has a limit to follow. */
export async function updateForecasts(
  services: DecisionServices & Pick<Services, "log">,
  logId: string,
  findPasses: (vehicle: Vehicle) => Promise<Span[] | undefined>,
): Promise<boolean> {
  const vehicle = vehicleNamed(services.fleet, logId);
  if (!vehicle) return false;
  const hasTelemetry = !!services.telemetryOf(vehicle);
  const followed = listFollowedFaults(await services.logs.state(logId), services).filter(
    ({ incident, channel }) => (hasTelemetry && canBeForecast(channel)) || faultOf(incident)?.forecast,
  );
  if (followed.length === 0) return false;

  const now = services.now();
  const channels = new Map(followed.map(({ channel }) => [channel.name, channel]));
  const names = [...channels.keys()];
  const isCardWaiting = followed.some(({ incident }) => awaitsPlanning(incident) && !incident.announced);
  const span = { from: now - DRIFT_HISTORY, to: now };
  const read = await readChannels(
    services,
    vehicle,
    names,
    span,
    WAIT_MS[isCardWaiting ? "beforeCard" : "later"],
  );
  const from = findFreshFrom(vehicle, now, await findPasses(vehicle));
  const forecasts = [...channels.values()].flatMap(
    (channel) => forecastLimit(channel, read.get(channel.name) ?? [], from) ?? [],
  );
  await submit(services, logId, { type: "applyForecasts", channels: names, forecasts });
  return true;
}
