import { setTimeout } from "node:timers/promises";
import type { ChannelReading } from "../../agent/facts/channels.ts";
import type { FleetContext } from "../../agent/facts/fleet.ts";
import { DAY, SECOND } from "../../physics/time.ts";
import { governingAssessment } from "../../policy/conjunction/approach.ts";
import { logIdOf, type Vehicle } from "../../policy/fleet/vehicle.ts";
import type { Incident } from "../../policy/incident/incident.ts";
import { readHistory } from "../jobs/history.ts";
import type { Services } from "../ports/services.ts";
import { type DecisionServices, loadOpenIncidents } from "../submit.ts";
import { actionPhrase, topicOf } from "../views/phrases.ts";
import { writeStatusLine } from "../views/thread/cited-text.ts";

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

async function listEarlier({ logs }: Needs, incident: Incident): Promise<Incident[]> {
  const keyOf = (one: Incident) => governingAssessment(one)?.other.id ?? one.subject;
  const { incidents } = await logs.list({ limit: 2000 });
  return incidents.filter(
    (one) =>
      one.announced &&
      one.id !== incident.id &&
      one.openedAt <= incident.openedAt &&
      keyOf(one) === keyOf(incident),
  );
}

function describeEnding({ sequence, declined, closedAt }: Incident): string {
  const action =
    sequence && `${actionPhrase(sequence.proposal)} was ${sequence.stopped ? "stopped" : "authorised"}`;
  return `${action ?? (declined ? "a person turned the action down" : "nothing was sent")}; ${closedAt === undefined ? "still open" : "closed"}`;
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
    stateOf: (vehicle) => logs.state(logIdOf(vehicle)),
    readLatest: (vehicle, channel) =>
      Promise.race([
        readLatest(services, vehicle, channel),
        setTimeout(TELEMETRY_PATIENCE, undefined, { ref: false }),
      ]),
    nameTopic: topicOf,
    writeStatus: writeStatusLine,
    describeEnding,
  };
}
