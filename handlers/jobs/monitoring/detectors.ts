import type { Series } from "../../../physics/telemetry/series.ts";
import { DAY, HOUR, type Instant, MINUTE, type Span } from "../../../physics/time.ts";
import {
  resultOfFailedDetectors,
  resultWithoutDetectors,
  runDetectors,
  telemetryNeeded,
} from "../../../policy/anomaly/detectors/run-detectors.ts";
import { faultOf } from "../../../policy/anomaly/fault.ts";
import type { Vehicle } from "../../../policy/fleet/vehicle.ts";
import type { InputOf } from "../../../policy/incident/inputs.ts";
import { bookedPasses } from "../../../policy/schedule/bookings.ts";
import { scheduledVehicle } from "../../../policy/schedule/effective-schedule.ts";
import { passesOf } from "../../catalog.ts";
import type { Services } from "../../ports/services.ts";
import { type DecisionServices, submit } from "../../submit.ts";
import { readHistory } from "../history.ts";
import { withRuleFindings } from "./flight-rules.ts";
import { updateForecasts } from "./forecasts.ts";

export type WatchServices = DecisionServices &
  Pick<Services, "feeds" | "ephemerides" | "rules" | "physics" | "log" | "cdms">;

const WATCH_EVERY = 10 * MINUTE;
/** The detectors run this often while a card shows a reading. */
const FOLLOW_EVERY = 2 * MINUTE;
/** Passes change only with the element sets, which come every six hours at most. */
const PASSES_KEEP = 2 * HOUR;

const predicted = new WeakMap<Vehicle["stations"], { at: Instant; passes: Span[] }>();

/** From a day back to a week ahead. They are kept for a while, or until the vehicle's file is read again. */
export async function passesAround(
  services: WatchServices,
  vehicle: Vehicle,
  now: Instant,
): Promise<Span[] | undefined> {
  if (vehicle.contacts) return bookedPasses(vehicle, 0);
  const kept = predicted.get(vehicle.stations);
  if (kept && kept.at <= now && now < kept.at + PASSES_KEEP) return kept.passes;
  const passes = await passesOf(services, vehicle, { from: now - DAY, to: now + 7 * DAY });
  if (passes) predicted.set(vehicle.stations, { at: now, passes });
  return passes;
}

export async function examineVehicle(
  services: WatchServices,
  vehicle: Vehicle,
): Promise<InputOf<"applyDetectorResult">> {
  const now = services.now();
  const telemetry: Record<string, Series> = {};
  for (const { field, span } of telemetryNeeded(vehicle, now))
    telemetry[field] = await readHistory(services, vehicle.name, field, span);
  const passes = await passesAround(services, vehicle, now);
  const look = runDetectors(vehicle, telemetry, now, {
    spentMps: (await services.logs.state(vehicle.name)).ledger.spentMps,
    lastContactAt: passes?.findLast(({ to }) => to <= now)?.from,
    nextContactAt: passes?.find(({ to }) => to > now)?.from,
  });
  return { type: "applyDetectorResult", ...look, passes };
}

const hasReading = ({ findings }: InputOf<"applyDetectorResult">): boolean =>
  findings.some(({ reading }) => reading);

/** Works out when the channels of a vehicle's open faults reach their limits, and gives whether there are any. */
export const followLimits = (services: WatchServices, logId: string): Promise<boolean> =>
  updateForecasts(services, logId, (vehicle) => passesAround(services, vehicle, services.now())).catch(
    (err: unknown) => {
      // An alert's card must go up all the same.
      services.log.error({ err, vehicle: logId }, "a forecast failed");
      return true;
    },
  );

/** Looks at a vehicle's telemetry: on a schedule, and at once when an alert comes. */
export async function watchVehicle(services: WatchServices, logId: string): Promise<Instant | undefined> {
  const isFollowing = await followLimits(services, logId);
  const nextAt = await applyDetectors(services, logId);
  return isFollowing ? services.now() + FOLLOW_EVERY : nextAt;
}

async function applyDetectors(services: WatchServices, logId: string): Promise<Instant | undefined> {
  const before = await services.logs.state(logId);
  const vehicle = scheduledVehicle(services.fleet, before);
  const telemetry = vehicle && services.telemetryOf(vehicle);
  if (!vehicle || !telemetry || telemetryNeeded(vehicle, services.now()).length === 0) {
    const look = resultWithoutDetectors(
      telemetry || !vehicle ? "no model covers this vehicle" : "the manual link brings no telemetry",
    );
    const input = await withRuleFindings(services, logId, { type: "applyDetectorResult", ...look });
    const { state } = await submit(services, logId, input);
    if (hasReading(input)) return services.now() + FOLLOW_EVERY;
    // A finding that has cleared is closed only by a later run of the detectors.
    const clearing = state.incidents.some((one) => faultOf(one)?.clearSince && !one.closedAt);
    return clearing ? services.now() + WATCH_EVERY : undefined;
  }
  // An alert's card must go up even if a detector has a fault of its own.
  const input = await examineVehicle(services, vehicle).catch((error: unknown) => {
    services.log.error({ err: error, vehicle: logId }, "the detectors failed");
    return { type: "applyDetectorResult" as const, ...resultOfFailedDetectors(vehicle, services.now()) };
  });
  const look = await withRuleFindings(services, logId, input);
  await submit(services, logId, look);
  return services.now() + (hasReading(look) ? FOLLOW_EVERY : WATCH_EVERY);
}
