import type { Span } from "../physics/time.ts";
import type { Services } from "./ports/services.ts";
import type { IncidentRecord, Picture } from "./views/record/export.ts";
import { type PeriodReport, type ReportRow, rowOf } from "./views/record/report.ts";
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
