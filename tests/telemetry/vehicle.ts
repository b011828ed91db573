import { NO_RECORD } from "../../policy/fleet/record/tables.ts";
import { vehicleSchema } from "../../policy/fleet/vehicle.ts";
import { openTelemetry } from "../../src/telemetry/sources.ts";

/** EP-3 on the manual link, with a channel for each of `sources`. */
export const vehicleWith = (telemetry, sources, more = {}) =>
  vehicleSchema(NO_RECORD).parse({
    name: "EP-3",
    catalogId: 3,
    massKg: 20,
    uplinkMin: 1,
    telemetry,
    channels: Object.fromEntries(Object.entries(sources).map(([name, source]) => [name, { source }])),
    ...more,
  });

export function telemetryOf(vehicle, env, now = Date.now) {
  const source = openTelemetry(env, () => undefined, now)(vehicle);
  return {
    latest: (...names) => source.latest(vehicle.name, names),
    history: (name, from, to = now()) => source.history(vehicle.name, name, { from, to }),
  };
}
