import type { TelemetrySource } from "../../handlers/ports/ground.ts";
import type { Instant } from "../../physics/time.ts";
import { channelsOf } from "../../policy/fleet/channels.ts";
import type { Fleet } from "../../policy/fleet/fleet.ts";
import { templatesIn } from "../../policy/fleet/link.ts";
import type { Vehicle } from "../../policy/fleet/vehicle.ts";
import { listFields } from "../../policy/runbooks/runbook.ts";
import { databaseSettings, type Env, type ServerSettings } from "../links/settings.ts";
import { databaseSource, type TelemetryDatabase } from "./database.ts";
import { influxDatabase } from "./influxdb.ts";
import { prometheusDatabase } from "./prometheus.ts";

/** The database that a vehicle's file chooses, with its settings. Undefined if its link brings the telemetry. */
export function chooseDatabase(
  vehicle: Vehicle,
  env: Env,
): { database: TelemetryDatabase; settings: ServerSettings; problems: string[] } | undefined {
  const { telemetry: choice } = vehicle;
  if (!choice || choice.kind === "link") return undefined;
  const { problems, ...settings } = databaseSettings(env, choice.kind, choice.server);
  const database =
    choice.kind === "prometheus"
      ? prometheusDatabase(vehicle, choice, settings)
      : influxDatabase(vehicle, choice, settings);
  return { database, settings, problems };
}

/** The channels that confirm a vehicle's commands, open a runbook, or choose what it sends. */
const listDecidingChannels = ({ actions, runbooks = [] }: Vehicle): Set<string> =>
  new Set([
    ...templatesIn(actions).flatMap(({ readings }) => readings),
    ...runbooks.flatMap(listFields).map(({ field }) => field),
  ]);

/** Every setting that the fleet's databases lack, and every source that cannot safely be read. It makes no request. */
export function findTelemetryProblems({ vehicles }: Fleet, env: Env): string[] {
  const problems = new Set<string>();
  const readers = new Map<string, { vehicle: Vehicle; decides: boolean }[]>();
  for (const vehicle of vehicles) {
    const chosen = chooseDatabase(vehicle, env);
    if (!chosen) continue;
    for (const problem of chosen.problems) problems.add(problem);
    const evidence = listDecidingChannels(vehicle);
    for (const { name } of channelsOf(vehicle)) {
      try {
        const query = `${chosen.settings.prefix} ${chosen.database.queryOf(name)}`;
        const [earlier, decides] = [readers.get(query) ?? [], evidence.has(name)];
        readers.set(query, [...earlier, { vehicle, decides }]);
        const other = earlier.find((one) => one.vehicle !== vehicle && (decides || one.decides));
        if (other)
          throw new Error(
            `${other.vehicle.name} reads the same series, so one vehicle's telemetry could confirm or choose the other's commands`,
          );
      } catch (error) {
        problems.add(`${vehicle.name}, channel ${name}: ${(error as Error).message}`);
      }
    }
  }
  return [...problems];
}

/** Gives each vehicle its telemetry: from its database, or else from its link. The link's alarms count either way. */
export function openTelemetry(
  env: Env,
  linkTo: (vehicle: Vehicle) => TelemetrySource | undefined,
  now: () => Instant = Date.now,
): (vehicle: Vehicle) => TelemetrySource | undefined {
  // A source remembers the history that it has read, until its vehicle's file is read again.
  const sources = new WeakMap<Vehicle, TelemetrySource | undefined>();
  function open(vehicle: Vehicle): TelemetrySource | undefined {
    const [link, chosen] = [linkTo(vehicle), chooseDatabase(vehicle, env)];
    if (chosen?.problems.length) throw new Error(chosen.problems.join("\n"));
    return chosen ? { ...databaseSource(chosen.database, vehicle, now), alarms: link?.alarms } : link;
  }
  return (vehicle) => {
    if (!sources.has(vehicle)) sources.set(vehicle, open(vehicle));
    return sources.get(vehicle);
  };
}
