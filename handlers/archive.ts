import type { Span } from "../physics/time.ts";
import type { Fleet } from "../policy/fleet/fleet.ts";
import type { Services } from "./ports.ts";
import type { IncidentRecord, Picture } from "./views/record/export.ts";
import { type PeriodReport, type ReportRow, rowOf } from "./views/record/report.ts";
import { listAttachments } from "./views/thread/attachments.ts";
import { replayTransitions } from "./views/thread/thread.ts";

/** What exports and reports read. It is all in the store, so they need neither Slack nor the fleet folder. */
export type Archive = Pick<Services, "logs" | "documents" | "rules">;

const pictureKey = (incidentId: string, kind: string, version: number): string =>
  `picture:${incidentId}/${kind}-${version}`;

/** Keeps a chart as the thread showed it. */
export const savePicture = (
  { documents }: Archive,
  incidentId: string,
  { kind, version }: { kind: string; version: number },
  png: Uint8Array,
): Promise<void> =>
  documents.keep(pictureKey(incidentId, kind, version), Buffer.from(png).toString("base64"));

/** Keeps the fleet under the version that decisions cite. */
export const saveFleet = ({ documents }: Archive, fleet: Fleet): Promise<void> =>
  documents.keep(`fleet:${fleet.version}`, JSON.stringify(fleet));

export async function loadRecord(
  { logs, documents }: Archive,
  incidentId: string,
): Promise<IncidentRecord | undefined> {
  const events = await logs.eventsOf(incidentId);
  const turns = replayTransitions(events);
  const incident = turns.at(-1)?.after;
  if (!incident) return undefined;

  const pictures: Picture[] = [];
  for (const { kind, version, at, title } of listAttachments(turns)) {
    const pngBase64 = await documents.find(pictureKey(incidentId, kind, version));
    if (pngBase64) pictures.push({ version, at, title, pngBase64 });
  }
  const names: Record<string, string> = {};
  for (const version of new Set(
    events.flatMap((event) => (event.type === "Judged" ? event.situation.fleetVersion : [])),
  )) {
    const { people = [] }: Partial<Fleet> = JSON.parse((await documents.find(`fleet:${version}`)) ?? "{}");
    for (const { id, name } of people) names[id] = name;
  }
  return { incident, events, pictures, names };
}

export async function buildReport({ logs, rules }: Archive, period: Span): Promise<PeriodReport> {
  const rows: ReportRow[] = [];
  let before: number | undefined;
  do {
    const { incidents, next } = await logs.list({ before, limit: 200 });
    const counted = incidents.filter(
      ({ announced, openedAt }) => announced && period.from <= openedAt && openedAt < period.to,
    );
    for (const incident of counted) rows.push(rowOf(incident, await logs.eventsOf(incident.id)));
    before = incidents.some(({ openedAt }) => openedAt >= period.from) ? next : undefined;
  } while (before !== undefined);
  return { ...period, rows: rows.reverse(), ruleDraftingUsd: await rules.draftingUsd(period) };
}
