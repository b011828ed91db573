import { HOUR, type Instant, MINUTE, SECOND } from "../../../physics/time.ts";
import { faultOf } from "../../../policy/anomaly/fault.ts";
import { listOpenFaults } from "../../../policy/anomaly/proposals.ts";
import { endEpisode, findEpisode, receiveAlert } from "../../alerts.ts";
import type { GroundAlarm } from "../../ports/ground.ts";
import type { Services } from "../../ports/services.ts";
import { type DecisionServices, submitToIncident, telemetryFor } from "../../submit.ts";
import { NO_ALARMS } from "../../views/notice.ts";

type Needs = DecisionServices & Pick<Services, "notices" | "log" | "receipts">;

const LISTEN_EVERY = 10 * SECOND;

/** A resolve stops the pages, and even a brief excursion must first reach somebody. */
const LEAST_FIRING = 10 * MINUTE;

/** Tells a ground system's series from a monitor's, which only that monitor resolves. */
const SERIES_PREFIX = "alarm:";

/** An unreachable ground system must not look like one with no alarms, so the channel is told once an hour. */
async function reportUnreadableAlarms(services: Needs, vehicle: string, error: Error): Promise<undefined> {
  const receipt = `deaf:${vehicle}:${Math.floor(services.now() / HOUR)}`;
  if (await services.receipts.find(receipt)) return;
  services.log.warn({ err: error, vehicle }, "alarms cannot be read");
  await services.notices.add(NO_ALARMS, `${vehicle}: ${error.message}.`, services.now());
  await services.receipts.save(receipt, error.message);
}

/** One that is seen again changes nothing, unless it was resolved in between. */
async function receiveAlarm(services: Needs, alarm: GroundAlarm): Promise<void> {
  const { id, earlier } = alarm.isOver ? { id: alarm.id } : await findEpisode(services, alarm.id);
  const at = earlier === undefined ? alarm.at : services.now();
  await receiveAlert(services, { ...alarm, id, at, series: SERIES_PREFIX + alarm.series });
}

async function resolveEndedAlarms(services: Needs, vehicle: string, alarms: GroundAlarm[]): Promise<void> {
  const standing = new Set(alarms.flatMap(({ series, isOver }) => (isOver ? [] : SERIES_PREFIX + series)));
  for (const incident of listOpenFaults(await services.logs.state(vehicle))) {
    const fault = faultOf(incident);
    if (!fault?.firing || services.now() < incident.openedAt + LEAST_FIRING) continue;
    for (const { id, series } of fault.firing) {
      if (!series?.startsWith(SERIES_PREFIX) || standing.has(series)) continue;
      const summary = fault.alerts.find((one) => one.id === id)?.summary ?? series;
      // In this order, a crash between the two cannot hide the alarm's return.
      await endEpisode(services, id, incident.id);
      await submitToIncident(services, {
        type: "resolveAlert",
        incidentId: incident.id,
        alert: { id, series, summary, at: services.now() },
      });
    }
  }
}

/** Takes a ground system's alarms as alerts, which fire until it shows that they are over. */
export async function takeAlarms(services: Needs, vehicle: string): Promise<Instant | undefined> {
  const telemetry = telemetryFor(services, vehicle);
  if (!telemetry?.alarms) return undefined;
  const alarms = await telemetry
    .alarms()
    .catch((error: Error) => reportUnreadableAlarms(services, vehicle, error));
  if (alarms) {
    for (const alarm of alarms) if (!alarm.isSilenced) await receiveAlarm(services, alarm);
    await resolveEndedAlarms(services, vehicle, alarms);
  }
  return services.now() + LISTEN_EVERY;
}
