import type { Series } from "../../physics/subsystems/series.ts";
import { DAY, HOUR, type Instant, MINUTE, type Span } from "../../physics/time.ts";
import { examine, failedLook, telemetryNeeded, unwatched } from "../../policy/faults/runbooks.ts";
import type { Vehicle } from "../../policy/fleet/vehicle.ts";
import type { InputOf } from "../../policy/incident/inputs.ts";
import { scheduledVehicle } from "../../policy/incident/rescheduling.ts";
import type { Desk } from "../ports.ts";
import { passesOf } from "../sky.ts";
import { submit } from "../submit.ts";
import { historyOf } from "./history.ts";
import { withRuleFindings } from "./rules.ts";

const WATCH_EVERY = 10 * MINUTE;
/** While a card shows a reading. */
const FOLLOW_EVERY = 2 * MINUTE;
/** Passes change only with the element sets, which come every six hours at most. */
const PASSES_KEEP = 2 * HOUR;

const predicted = new WeakMap<Vehicle["stations"], { at: Instant; passes: Span[] }>();

/** From a day back to a week ahead. They are kept for a while, or until the vehicle's file is read again. */
async function passesAround(desk: Desk, vehicle: Vehicle, now: Instant): Promise<Span[] | undefined> {
  const kept = predicted.get(vehicle.stations);
  if (kept && kept.at <= now && now < kept.at + PASSES_KEEP) return kept.passes;
  const passes = await passesOf(desk, vehicle, { from: now - DAY, to: now + 7 * DAY });
  if (passes) predicted.set(vehicle.stations, { at: now, passes });
  return passes;
}

export async function examination(desk: Desk, vehicle: Vehicle): Promise<InputOf<"examined">> {
  const now = desk.now();
  const telemetry: Record<string, Series> = {};
  for (const { field, span } of telemetryNeeded(vehicle, now))
    telemetry[field] = await historyOf(desk, vehicle.name, field, span);
  const passes = await passesAround(desk, vehicle, now);
  const look = examine(vehicle, telemetry, now, {
    spentMps: (await desk.logs.state(vehicle.name)).ledger.spentMps,
    lastContactAt: passes?.findLast(({ to }) => to <= now)?.from,
    nextContactAt: passes?.find(({ to }) => to > now)?.from,
  });
  return { type: "examined", ...look, passes };
}

const hasReading = ({ findings }: InputOf<"examined">): boolean => findings.some(({ reading }) => reading);

/** Runs the detectors over a vehicle's telemetry: on a schedule, and at once when an alert comes. */
export async function watch(desk: Desk, logId: string): Promise<Instant | undefined> {
  const before = await desk.logs.state(logId);
  const vehicle = scheduledVehicle(desk.fleet, before);
  const link = vehicle && desk.linkTo(vehicle);
  if (!vehicle || !link || telemetryNeeded(vehicle, desk.now()).length === 0) {
    const look = unwatched(
      link || !vehicle ? "no model covers this vehicle" : "the manual link brings no telemetry",
    );
    const input = await withRuleFindings(desk, logId, { type: "examined", ...look });
    const { state } = await submit(desk, logId, input);
    if (hasReading(input)) return desk.now() + FOLLOW_EVERY;
    // Only a later look closes a finding that has cleared.
    const clearing = state.incidents.some(({ fault, closedAt }) => fault?.clearSince && !closedAt);
    return clearing ? desk.now() + WATCH_EVERY : undefined;
  }
  // An alert's card must go up even if a detector has a fault of its own.
  const input = await examination(desk, vehicle).catch((error: unknown) => {
    desk.log.error({ err: error, vehicle: logId }, "the detectors failed");
    return { type: "examined" as const, ...failedLook(vehicle, desk.now()) };
  });
  const look = await withRuleFindings(desk, logId, input);
  await submit(desk, logId, look);
  return desk.now() + (hasReading(look) ? FOLLOW_EVERY : WATCH_EVERY);
}
