import { setTimeout } from "node:timers/promises";
import { type Instant, SECOND } from "../physics/time.ts";
import { telemetryNeeded } from "../policy/anomaly/detectors/run-detectors.ts";
import { isOnWatchList } from "../policy/conjunction/watch-list.ts";
import { BURN } from "../policy/fleet/actions.ts";
import { channelsOf } from "../policy/fleet/channels.ts";
import { BURN_READINGS } from "../policy/fleet/link.ts";
import type { Vehicle } from "../policy/fleet/vehicle.ts";
import type { Services } from "./ports/services.ts";
import { type DecisionServices, loadOpenIncidents } from "./submit.ts";
import type { Overview } from "./views/home/overview.ts";

type Needs = DecisionServices & Pick<Services, "feeds">;

/** A dead link must not hold up the page that says so. */
const LINK_PATIENCE = 2 * SECOND;

/** One channel that the vehicle is known to have. */
function chooseSignOfLife(vehicle: Vehicle, now: Instant): string[] {
  const needed = vehicle.actions[BURN]
    ? BURN_READINGS
    : telemetryNeeded(vehicle, now).map(({ field }) => field);
  // In a database a flag that has not changed can look stale, so a measurement of the team's own comes first.
  const measured = channelsOf(vehicle).flatMap(({ name, source, flag, time }) =>
    source && !flag && !time && !BURN_READINGS.includes(name) ? name : [],
  );
  return [...measured, ...needed, ...channelsOf(vehicle).map(({ name }) => name)].slice(0, 1);
}

async function healthOf(services: Needs, vehicle: Vehicle): Promise<Overview["vehicles"][number]> {
  const { name, propulsion } = vehicle;
  const { ledger } = await services.logs.state(name);
  const silence = setTimeout(LINK_PATIENCE, undefined, { ref: false });
  const telemetry = services.telemetryOf(vehicle);
  const frame =
    telemetry &&
    (await Promise.race([
      telemetry.latest(name, chooseSignOfLife(vehicle, services.now())).catch(() => undefined),
      silence,
    ]));
  return {
    name,
    leftMps: propulsion && propulsion.budgetMps - ledger.spentMps,
    link: telemetry ? { heardAt: frame?.generatedAt } : "manual",
  };
}

export async function loadOverview(services: Needs): Promise<Overview> {
  const contexts = await Promise.all(
    (await services.logs.busyLogIds()).map((logId) => loadOpenIncidents(services, logId)),
  );
  return {
    now: services.now(),
    fleet: services.fleet,
    contexts: contexts.flat().filter(({ incident }) => incident.announced && !incident.declined?.resolved),
    watched: contexts
      .flat()
      .map(({ incident }) => incident)
      .filter(isOnWatchList),
    vehicles: await Promise.all(services.fleet.vehicles.map((vehicle) => healthOf(services, vehicle))),
    feeds: services.feeds?.health() ?? [],
  };
}
