import { setTimeout } from "node:timers/promises";
import type { ChannelReading } from "../../agent/facts/channels.ts";
import type { FleetContext } from "../../agent/facts/fleet.ts";
import { DAY, SECOND } from "../../physics/time.ts";
import { faultOf } from "../../policy/anomaly/fault.ts";
import { governingAssessment } from "../../policy/conjunction/approach.ts";
import { logIdOf, type Vehicle } from "../../policy/fleet/vehicle.ts";
import type { Incident } from "../../policy/incident/incident.ts";
import { plainSpelling } from "../../policy/runbooks/runbook.ts";
import { readHistory } from "../jobs/history.ts";
import type { Services } from "../ports/services.ts";
import { type DecisionServices, loadOpenIncidents } from "../submit.ts";
import { topicOf } from "../views/phrases.ts";
import { writeStatusLine } from "../views/thread/cited-text.ts";
import { describeEarlier } from "../views/thread/evidence.ts";

type Needs = DecisionServices & Pick<Services, "log">;

/** A dead link must not hold up the answer that says so. */
const TELEMETRY_PATIENCE = 5 * SECOND;

/** Between contacts a source may have no latest value, and still have the last one in its history. */
async function readLatest(
  services: Needs,
  vehicle: Vehicle,
  channel: string,
): Promise<ChannelReading | undefined> {
  const sample = await services
    .telemetryOf(vehicle)
    ?.latest(vehicle.name, [channel])
    .catch(() => undefined);
  const value = sample?.values[channel];
  if (sample && value !== undefined && Number.isFinite(value)) return { at: sample.generatedAt, value };
  const now = services.now();
  const history = await readHistory(services, vehicle.name, channel, { from: now - DAY, to: now });
  return history.findLast((one) => Number.isFinite(one.value));
}

/** How many of each vehicle's incidents are searched where no index can do it. */
const MOST_SEARCHED = 300;

async function listLatest({ logs }: Needs, vehicles: Vehicle[], subject?: string): Promise<Incident[]> {
  const all = await Promise.all(
    vehicles.map((vehicle) => logs.latest(logIdOf(vehicle), { subject, limit: MOST_SEARCHED })),
  );
  return all
    .flat()
    .filter(({ announced }) => announced)
    .sort((a, b) => b.openedAt - a.openedAt);
}

/** A fault is known by its subject, on any vehicle. Each close approach has a subject of its own, so its object counts. */
async function listEarlier(services: Needs, incident: Incident): Promise<Incident[]> {
  const subject = faultOf(incident) && incident.subject;
  const keyOf = (one: Incident) =>
    subject ?? `${one.kind} ${governingAssessment(one)?.other.id ?? topicOf(one)}`;
  return (await listLatest(services, services.fleet.vehicles, subject)).filter(
    (one) => one.id !== incident.id && one.openedAt <= incident.openedAt && keyOf(one) === keyOf(incident),
  );
}

async function search(services: Needs, vehicles: Vehicle[], words: string[]): Promise<Incident[]> {
  return (await listLatest(services, vehicles)).filter((one) => {
    const title = plainSpelling(`${topicOf(one)} ${one.subject} ${one.kind}`);
    return words.every((word) => title.includes(plainSpelling(word).replace(/s$/, "")));
  });
}

export function buildFleetContext(services: Needs): FleetContext {
  const { logs } = services;
  return {
    now: services.now(),
    fleet: services.fleet,
    async listOpen() {
      const logIds = await logs.busyLogIds();
      return (await Promise.all(logIds.map((logId) => loadOpenIncidents(services, logId)))).flat();
    },
    listEarlier: (incident) => listEarlier(services, incident),
    search: (vehicles, words) => search(services, vehicles, words),
    stateOf: (vehicle) => logs.state(logIdOf(vehicle)),
    readLatest: (vehicle, channel) =>
      Promise.race([
        readLatest(services, vehicle, channel),
        setTimeout(TELEMETRY_PATIENCE, undefined, { ref: false }),
      ]),
    nameTopic: topicOf,
    writeStatus: writeStatusLine,
    async tellStory(incident) {
      const closing = (await logs.eventsOf(incident.id)).findLast((event) => event.type === "Closed");
      return describeEarlier({ incident, closing }, services.now());
    },
  };
}
