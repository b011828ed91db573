import { DAY, type Instant, MINUTE } from "../../../physics/time.ts";
import { vehicleNamed } from "../../../policy/fleet/fleet.ts";
import { hasPasses } from "../../../policy/fleet/schedule.ts";
import { logIdOf, type Vehicle } from "../../../policy/fleet/vehicle.ts";
import type { InputOf } from "../../../policy/incident/inputs.ts";
import { isRunbookSubject } from "../../../policy/runbooks/runbook.ts";
import { evaluateTrigger, triggerSpan } from "../../../policy/runbooks/triggers.ts";
import { submit } from "../../submit.ts";
import { readHistory } from "../history.ts";
import { followLimits, passesAround, type WatchServices } from "./detectors.ts";
import { withRuleTriggers } from "./flight-rules.ts";

const CHECK_EVERY = MINUTE;
const REVIEW_EVERY = 2 * MINUTE;

const listTriggers = (services: WatchServices, vehicle: Vehicle) =>
  (services.telemetryOf(vehicle) ? (vehicle.runbooks ?? []) : []).flatMap(({ name, when }) =>
    when.telemetry ? [{ name, trigger: when.telemetry }] : [],
  );

async function readTriggers(services: WatchServices, vehicle: Vehicle): Promise<InputOf<"reviewRunbooks">> {
  const now = services.now();
  const passes = await passesAround(services, vehicle, now);
  // While the passes are unknown, any silence of up to a day may only be the gap between two.
  const unknownGap = hasPasses(vehicle) ? DAY : 0;
  const times = { now, heardAt: passes?.findLast(({ to }) => to <= now)?.from ?? now - unknownGap };
  const triggers = listTriggers(services, vehicle).map(async ({ name, trigger }) => {
    const series = await readHistory(
      services,
      vehicle.name,
      trigger.field,
      triggerSpan(vehicle, trigger, times),
    );
    return evaluateTrigger(vehicle, name, trigger, series, times);
  });
  return withRuleTriggers(services, vehicle, {
    type: "reviewRunbooks",
    triggers: await Promise.all(triggers),
    passes,
  });
}

/** Looks for a condition that opens a runbook. One job does the whole fleet, and a healthy vehicle costs no write. */
export async function checkRunbookTriggers(services: WatchServices): Promise<Instant | undefined> {
  const watched = services.fleet.vehicles.filter((vehicle) => listTriggers(services, vehicle).length > 0);
  const checks = watched.map(async (vehicle) => {
    const review = await readTriggers(services, vehicle);
    if (review.triggers.some(({ firedAt, blind, latest }) => firedAt !== undefined || (blind && latest)))
      await submit(services, logIdOf(vehicle), { ...review, lacksForecast: true });
  });
  for (const check of await Promise.allSettled(checks))
    if (check.status === "rejected")
      services.log.error({ err: check.reason }, "a runbook's trigger could not be checked");
  return watched.length > 0 ? services.now() + CHECK_EVERY : undefined;
}

/** Follows a vehicle's open runbooks for as long as it has any. */
export async function reviewRunbooks(services: WatchServices, logId: string): Promise<Instant | undefined> {
  await followLimits(services, logId);
  const vehicle = vehicleNamed(services.fleet, logId);
  const review = vehicle
    ? await readTriggers(services, vehicle)
    : { type: "reviewRunbooks" as const, triggers: [] };
  const { state } = await submit(services, logId, review);
  const isOpen = state.incidents.some(
    ({ subject, closedAt }) => isRunbookSubject(subject) && closedAt === undefined,
  );
  return isOpen ? services.now() + REVIEW_EVERY : undefined;
}
