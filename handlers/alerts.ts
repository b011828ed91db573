import { z } from "zod";
import { DAY, type Instant } from "../physics/time.ts";
import { findAlertChannel } from "../policy/anomaly/alert-channel.ts";
import { relatedRecords } from "../policy/anomaly/defects.ts";
import { FAULT_NAMES } from "../policy/anomaly/detectors/run-detectors.ts";
import { type AlertLink, faultOf } from "../policy/anomaly/fault.ts";
import { severityOf } from "../policy/anomaly/severity.ts";
import { instant } from "../policy/fleet/fields.ts";
import type { Fleet } from "../policy/fleet/fleet.ts";
import { logIdOf, type Vehicle } from "../policy/fleet/vehicle.ts";
import type { Incident } from "../policy/incident/incident.ts";
import { findRunbookForAlert, plainSpelling, subjectOf } from "../policy/runbooks/runbook.ts";
import type { IncomingAlert } from "./ports/ground.ts";
import type { Services } from "./ports/services.ts";
import { type DecisionServices, submit } from "./submit.ts";

type Needs = DecisionServices & Pick<Services, "receipts">;

const text = (most: number) => z.string().trim().min(1).max(most);

/** Outside text as part of a key in the store, which takes no control characters. */
const toStoreKey = (given: string): string => given.toWellFormed().replace(/\p{C}/gu, " ");

export const alertSchema = z.object({
  id: z.union([text(200), z.int().transform(String)]),
  vehicle: text(100),
  summary: text(10_000),
  fault: text(200).nullish(),
  severity: text(50).nullish(),
  at: instant.nullish(),
  channel: text(200).nullish(),
});

/** Slack refuses a message with a longer address in it. */
const MAX_URL = 3000;

/** Only a web address with no password in it becomes a link. */
function toLinks(given: IncomingAlert["links"] = {}): AlertLink[] | undefined {
  const links = Object.entries(given).flatMap(([label, address = ""]) => {
    const url = URL.parse(address);
    const isWeb = url && ["http:", "https:"].includes(url.protocol) && !url.username && !url.password;
    return isWeb && url.href.length <= MAX_URL ? [{ label, url: url.href }] : [];
  });
  return links.length > 0 ? links : undefined;
}

/** A loose spelling that fits two vehicles, as "sat 1 1" fits SAT-11 and SAT-1-1, names neither. An old name still counts. */
function findVehicle({ vehicles }: Fleet, given: string): Vehicle | undefined {
  const alike = vehicles.filter(
    ({ name, names = [name], catalogId }) =>
      names.some((one) => plainSpelling(one) === plainSpelling(given)) || catalogId === Number(given),
  );
  return alike.length === 1 ? alike[0] : alike.find(({ name }) => name.toLowerCase() === given.toLowerCase());
}

/** The log that takes a vehicle's alerts, whether or not it is in the fleet. */
export function logOfAlerts({ fleet }: Pick<Services, "fleet">, name: string): string {
  const vehicle = findVehicle(fleet, name);
  return vehicle ? logIdOf(vehicle) : `unknown:${plainSpelling(name)}`;
}

const receiptKey = (logId: string, alertId: string): string =>
  `alert@${JSON.stringify([logId, toStoreKey(alertId)])}`;

/** The incident that has taken an alert in. Two vehicles may use the same id. */
export async function findIncidentOfAlert(
  services: Needs,
  logId: string,
  alertId: string,
): Promise<string | undefined> {
  const incidentId = await services.receipts.find(receiptKey(logId, alertId));
  if (incidentId) return incidentId;
  // The receipts that 0.1.0 stored name no vehicle.
  const released = await services.receipts.find(`alert:${toStoreKey(alertId)}`);
  return released && (await services.logs.find(released))?.state.id === logId ? released : undefined;
}

const resolvedKey = (alertId: string): string => `resolved:${toStoreKey(alertId)}`;

/**
 * A monitor can raise a resolved alert again under its old id, as when its source only fell silent. Each return
 * therefore gets an id of its own. `earlier` is the incident of the last one that was resolved.
 */
export async function findEpisode(services: Needs, first: string): Promise<{ id: string; earlier?: string }> {
  let episode: { id: string; earlier?: string } = { id: first };
  for (let count = 2; ; count++) {
    const earlier = await services.receipts.find(resolvedKey(episode.id));
    if (earlier === undefined) return episode;
    episode = { id: `${first}-${count}`, earlier };
  }
}

export const endEpisode = (services: Needs, id: string, incidentId: string) =>
  services.receipts.save(resolvedKey(id), incidentId);

/** A sender may try again for this long. After that, the same id stands for a new occurrence unless its time is the same. */
const REPEATS_FOR = DAY;

function isRepeat({ id, at, severity }: IncomingAlert, incident: Incident, now: Instant): boolean {
  const first = faultOf(incident)?.alerts.find((one) => one.id === id);
  if (first && severityOf({ severity: severity ?? undefined }) > severityOf(first)) return false;
  if (at && at === first?.at) return true;
  const isAfterClose = !!at && at > (incident.closedAt ?? Infinity);
  return !isAfterClose && now < Math.max(first?.at ?? 0, incident.openedAt) + REPEATS_FOR;
}

/** Takes in an alert whose sender chose its id, and may use that id each time that the fault comes. */
export async function receivePostedAlert(services: Needs, alert: IncomingAlert): Promise<string> {
  const logId = logOfAlerts(services, alert.vehicle);
  let last: { id: string; incidentId: string } | undefined;
  let id = alert.id;
  for (let count = 2; ; count++) {
    const incidentId = await findIncidentOfAlert(services, logId, id);
    if (!incidentId) break;
    [last, id] = [{ id, incidentId }, `${alert.id} (${count})`];
  }
  const incident = last && (await services.logs.find(last.incidentId))?.incident;
  return last && incident && isRepeat({ ...alert, id: last.id }, incident, services.now())
    ? last.incidentId
    : receiveAlert(services, { ...alert, id });
}

/** Takes in an alert, and gives its incident. Alerts about one fault share an incident for as long as it is open. */
export async function receiveAlert(
  services: Needs,
  { id, summary, severity, at, series, ...given }: IncomingAlert,
): Promise<string> {
  const logId = logOfAlerts(services, given.vehicle);
  const earlier = await findIncidentOfAlert(services, logId, id);
  if (earlier) return earlier;

  const known = findVehicle(services.fleet, given.vehicle);
  const vehicle = known?.name ?? toStoreKey(given.vehicle);
  const fault = FAULT_NAMES.find((name) => plainSpelling(name) === plainSpelling(given.fault ?? ""));
  const runbook = findRunbookForAlert(known, given.fault ?? summary);
  const channel =
    known &&
    findAlertChannel(known, {
      channel: given.channel ?? undefined,
      fault: given.fault ?? undefined,
      query: given.query,
      summary,
    });
  const { incidentId } = await submit(services, logId, {
    type: "receiveAlert",
    vehicle,
    fault: runbook ? undefined : fault,
    subject: runbook
      ? subjectOf(runbook)
      : (fault ?? `alert:${toStoreKey(given.fault ?? summary).slice(0, 200)}`),
    alert: {
      id,
      summary,
      severity: severity ?? undefined,
      at: at ?? services.now(),
      series,
      channel,
      links: toLinks(given.links),
    },
    related: known ? relatedRecords(known, `${given.fault ?? ""} ${summary}`) : [],
  });
  if (!incidentId) throw new Error("An alert always belongs to an incident");
  await services.receipts.save(receiptKey(logId, id), incidentId);
  return incidentId;
}
