import { HOUR, type Instant, SECOND } from "../../../physics/time.ts";
import { receiveAlert } from "../../alerts.ts";
import type { Services } from "../../ports/services.ts";
import { type DecisionServices, telemetryFor } from "../../submit.ts";
import { NO_ALARMS } from "../../views/notice.ts";

type Needs = DecisionServices & Pick<Services, "notices" | "log" | "receipts">;

const LISTEN_EVERY = 10 * SECOND;

/** An unreachable ground system must not look like one with no alarms, so the channel is told once an hour. */
async function reportUnreadableAlarms(services: Needs, vehicle: string, error: Error): Promise<never[]> {
  const receipt = `deaf:${vehicle}:${Math.floor(services.now() / HOUR)}`;
  if (await services.receipts.find(receipt)) return [];
  services.log.warn({ err: error, vehicle }, "alarms cannot be read");
  await services.notices.add(NO_ALARMS, `${vehicle}: ${error.message}.`, services.now());
  await services.receipts.save(receipt, error.message);
  return [];
}

/** Takes a ground system's alarms as alerts. One that is seen again has the same id, and changes nothing. */
export async function takeAlarms(services: Needs, vehicle: string): Promise<Instant | undefined> {
  const telemetry = telemetryFor(services, vehicle);
  if (!telemetry?.alarms) return undefined;
  const alerts = await telemetry
    .alarms()
    .catch((error: Error) => reportUnreadableAlarms(services, vehicle, error));
  for (const alert of alerts) await receiveAlert(services, alert);
  return services.now() + LISTEN_EVERY;
}
