import { type Series, within } from "../physics/telemetry/series.ts";
import { canJudge, rankChangedChannels } from "../physics/telemetry/unusual.ts";
import { DAY, HOUR, SECOND, type Span } from "../physics/time.ts";
import { type Channel, channelsOf } from "../policy/fleet/channels.ts";
import type { Vehicle } from "../policy/fleet/vehicle.ts";
import type { Incident } from "../policy/incident/incident.ts";
import { mayBeOnBoard } from "../policy/procedure/sequence.ts";
import { readChannels } from "./jobs/history.ts";
import type { Services } from "./ports/services.ts";
import type { ChannelChanges, EarlierIncident, SentCommand } from "./views/thread/evidence.ts";

// What an engineer would look up first about a fault. Each function only reads, and gives plain data.

type Telemetry = Pick<Services, "fleet" | "telemetryOf" | "log">;

/** In wall time. Evidence is wanted in seconds, so what has not come by then is reported as not judged. */
const WAIT_MS = 8 * SECOND;
/** A change counts if it began at most this long before the alert. It is judged against the day before. */
const LEAD = HOUR;
const MAX_COMPARED = 500;
const MAX_INCIDENTS_READ = 100;

export async function readChannel(
  services: Telemetry,
  vehicle: Vehicle,
  { name }: Channel,
  span: Span,
): Promise<Series> {
  return (await readChannels(services, vehicle, [name], span, WAIT_MS)).get(name) ?? [];
}

/** The channels that changed around a time, the most changed first. Those of the same part as `except` are read first. */
export async function findChangedChannels(
  services: Telemetry,
  vehicle: Vehicle,
  around: Span,
  except?: Channel,
): Promise<ChannelChanges> {
  const isKin = ({ part }: Channel) => Number(part !== undefined && part === except?.part);
  const channels = channelsOf(vehicle)
    .filter(({ name, time }) => !time && name !== except?.name)
    .sort((a, b) => isKin(b) - isKin(a));
  const during = { from: around.from - LEAD, to: Math.min(around.to, around.from + LEAD) };
  const before = { from: during.from - DAY, to: during.from - 1 };
  const names = channels.slice(0, MAX_COMPARED).map(({ name }) => name);
  const read = await readChannels(services, vehicle, names, { ...before, to: during.to }, WAIT_MS);
  const judged = [...read].filter(([, series]) => canJudge(within(series, during), within(series, before)));
  const changed = rankChangedChannels(Object.fromEntries(judged), during).flatMap((change) => {
    const channel = channels.find(({ name }) => name === change.field);
    return channel ? [{ ...change, channel }] : [];
  });
  return { changed, judged: judged.length, unjudged: channels.length - judged.length };
}

/** The commands that left Gonogo, or were sent by hand on its word, during a span. The newest is first. */
export async function listRecentCommands(
  { logs }: Pick<Services, "logs">,
  logId: string,
  { from, to }: Span,
): Promise<SentCommand[]> {
  const [latest, { incidents: open }] = [
    await logs.latest(logId, { limit: MAX_INCIDENTS_READ }),
    await logs.state(logId),
  ];
  const incidents = new Map([...latest, ...open].map((one) => [one.id, one]));
  return [...incidents.values()]
    .flatMap(({ id, sequence }) =>
      (sequence?.commands ?? []).filter(mayBeOnBoard).map((command) => ({
        incidentId: id,
        command,
        at: command.sentAt ?? command.intendedAt ?? command.since,
      })),
    )
    .filter(({ at }) => from <= at && at <= to)
    .sort((a, b) => b.at - a.at);
}

/** A vehicle's closed incidents with the same subject, the newest first. */
export async function listEarlierIncidents(
  { logs }: Pick<Services, "logs">,
  logId: string,
  { id, subject }: Pick<Incident, "id" | "subject">,
  limit: number,
): Promise<EarlierIncident[]> {
  const incidents = await logs.latest(logId, { subject, limit: limit + 1 });
  const earlier = incidents.filter((one) => one.id !== id && one.closedAt !== undefined).slice(0, limit);
  return Promise.all(
    earlier.map(async (incident) => ({
      incident,
      closing: (await logs.eventsOf(incident.id)).findLast((event) => event.type === "Closed"),
    })),
  );
}
