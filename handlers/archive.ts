import { DAY, type Span } from "../physics/time.ts";
import type { Incident } from "../policy/incident/incident.ts";
import { listOpenIncidents, type VehicleLogs } from "./ports/logs.ts";
import type { Services } from "./ports/services.ts";
import type { IncidentRecord, Picture } from "./views/record/export.ts";
import { type PeriodReport, type ReportRow, rowOf } from "./views/record/report.ts";
import { tallyVehicles } from "./views/record/vehicle-totals.ts";
import { listAttachments } from "./views/thread/attachments.ts";
import { replayTransitions } from "./views/thread/thread.ts";

/** What exports and reports read. It is all in the store, so they need neither Slack nor the fleet folder. */
export type Archive = Pick<Services, "logs" | "pictures" | "fleets" | "rules">;

const pictureKey = (incidentId: string, kind: string, version: number): string =>
  `${incidentId}/${kind}-${version}`;

/** Keeps a chart as the thread showed it. */
export const savePicture = (
  { pictures }: Pick<Archive, "pictures">,
  incidentId: string,
  { kind, version }: { kind: string; version: number },
  png: Uint8Array,
): Promise<void> => pictures.save(pictureKey(incidentId, kind, version), Buffer.from(png).toString("base64"));

export async function loadRecord(archive: Archive, incidentId: string): Promise<IncidentRecord | undefined> {
  const events = await archive.logs.eventsOf(incidentId);
  const transitions = replayTransitions(events);
  const incident = transitions.at(-1)?.after;
  if (!incident) return undefined;

  const pictures: Picture[] = [];
  for (const { kind, version, at, title } of listAttachments(transitions)) {
    const pngBase64 = await archive.pictures.find(pictureKey(incidentId, kind, version));
    if (pngBase64) pictures.push({ version, at, title, pngBase64 });
  }
  const names: Record<string, string> = {};
  for (const version of new Set(
    events.flatMap((event) => (event.type === "Judged" ? event.ruleInputs.fleetVersion : [])),
  )) {
    const fleet = await archive.fleets.find(version);
    for (const { id, name } of fleet?.people ?? []) names[id] = name;
  }
  return { incident, events, pictures, names };
}

/** How long an incident that has closed can have been open. A planned burn is entered up to 60 days ahead. */
const LONGEST_OPEN = { carded: 75 * DAY, any: 15 * DAY };
const PAGE = 200;

/** The incidents that were open at some time in a span, a page at a time, the newest first. */
export async function* walkIncidents(
  logs: VehicleLogs,
  { from, to }: Span,
  which: keyof typeof LONGEST_OPEN,
): AsyncGenerator<Incident> {
  const carded = which === "carded";
  const seen = new Set<string>();
  const isWanted = ({ id, announced, openedAt, closedAt = to }: Incident) =>
    openedAt < to && closedAt >= from && (announced || !carded) && !seen.has(id);
  let before: number | undefined;
  do {
    const { incidents, next } = await logs.list({ before, limit: PAGE, carded });
    for (const incident of incidents.filter(isWanted)) {
      seen.add(incident.id);
      yield incident;
    }
    before = incidents.some(({ openedAt }) => openedAt >= from - LONGEST_OPEN[which]) ? next : undefined;
  } while (before !== undefined);
  yield* (await listOpenIncidents(logs)).filter(isWanted);
}

export async function buildReport({ logs, rules }: Archive, period: Span): Promise<PeriodReport> {
  const rows: ReportRow[] = [];
  const tally = tallyVehicles(await logs.vehicles(), period);
  for await (const incident of walkIncidents(logs, period, "any")) tally.addMessages(incident);
  for await (const incident of walkIncidents(logs, period, "carded")) {
    const events = await logs.eventsOf(incident.id);
    tally.addBurns(incident, events);
    if (incident.openedAt >= period.from) rows.push(rowOf(incident, events));
  }
  for (const { logId, event } of await logs.burnRecords()) tally.addRecord(logId, event);
  return {
    ...period,
    rows: rows.reverse(),
    vehicles: tally.list(),
    ruleDraftingUsd: await rules.draftingUsd(period),
  };
}
