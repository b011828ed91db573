import { DAY, type Instant, MINUTE } from "../../physics/time.ts";
import { formatUtc } from "../../policy/figures.ts";
import { withUnit } from "../../policy/fleet/as-built.ts";
import { type Channel, channelsOf } from "../../policy/fleet/channels.ts";
import type { Fleet } from "../../policy/fleet/fleet.ts";
import type { Vehicle } from "../../policy/fleet/vehicle.ts";
import { attempt, type LinkCheck } from "../links/real-link.ts";
import type { Env } from "../links/settings.ts";
import type { TelemetryDatabase } from "./database.ts";
import { chooseDatabase } from "./sources.ts";

const CHANNEL_FIX = "Set its source under `channels` in the vehicle's file, as docs/telemetry.md describes.";

/** A day covers the longest wait between passes. */
async function checkChannel(database: TelemetryDatabase, channel: Channel, now: Instant): Promise<string> {
  const span = { from: now - DAY, to: now };
  await database.checkTimes?.(channel.name, span);
  const last = (await database.read(channel.name, span, MINUTE)).at(-1);
  if (!last) throw new Error("it has had no numeric sample in the last day");
  if (channel.flag && last.value !== 0 && last.value !== 1)
    throw new Error(`it is a flag, but reads ${last.value}`);
  return `${withUnit(last.value, channel.unit)} at ${formatUtc(last.at, now)}`;
}

async function checkVehicle(vehicle: Vehicle, env: Env, now: Instant): Promise<LinkCheck[]> {
  const chosen = chooseDatabase(vehicle, env);
  // The check of the settings reports their problems.
  if (!chosen || chosen.problems.length > 0) return [];
  const { database, settings } = chosen;
  const fix = `Check ${settings.prefix}_URL, and ${settings.prefix}_TOKEN or the user and password. Redirects are not followed.`;
  const connection = await attempt("connection", database.ping, fix);
  if (!connection.ok) return [connection];
  const checks = [connection];
  for (const channel of channelsOf(vehicle))
    checks.push(await attempt(channel.name, () => checkChannel(database, channel, now), CHANNEL_FIX));
  return checks;
}

/** Reads each channel of each vehicle whose telemetry is in a database. It never throws. */
export async function checkTelemetry({ vehicles }: Fleet, env: Env, now = Date.now()): Promise<LinkCheck[]> {
  const checks = await Promise.all(
    vehicles.map(async (vehicle) =>
      (await checkVehicle(vehicle, env, now)).map((check) => ({
        ...check,
        vehicle: vehicle.name,
        name: `${vehicle.name} ${vehicle.telemetry?.kind} telemetry: ${check.name}`,
      })),
    ),
  );
  return checks.flat();
}
