import { createHash } from "node:crypto";
import { z } from "zod";
import { type Instant, MINUTE } from "../physics/time.ts";
import { faultOf } from "../policy/anomaly/fault.ts";
import type { Fleet } from "../policy/fleet/fleet.ts";
import { endEpisode, findEpisode, findIncidentOfAlert, logOfAlerts, receiveAlert } from "./alerts.ts";
import type { IncomingAlert } from "./ports/ground.ts";
import type { Services } from "./ports/services.ts";
import { type DecisionServices, loadIncidentContext, submitToIncident } from "./submit.ts";
import { UNSEEN_ALERT } from "./views/notice.ts";

// Alertmanager's webhook, and Grafana's, which extends it.

type Needs = DecisionServices & Pick<Services, "notices" | "receipts">;

const MAX_BATCH = 2000;

/** A real alert has two levels. */
const MAX_DEPTH = 16;

/** Grafana's `grafana_state_reason` for a resolve that is no recovery. It joins several with commas. */
const LOST_BECAUSE = new Map([
  ["MissingSeries", "its data stopped"],
  ["NoData", "its data stopped"],
  ["Error", "its query failed"],
  ["Paused", "its rule was paused"],
  ["RuleDeleted", "its rule was deleted"],
  ["Updated", "its rule was edited"],
]);

const isShallow = (value: unknown, levels = MAX_DEPTH): boolean =>
  typeof value !== "object" ||
  value === null ||
  (levels > 0 && Object.values(value).every((one) => isShallow(one, levels - 1)));

const UNNAMED = "Unnamed vehicle";

const labels = z
  .record(z.string(), z.coerce.string())
  .nullish()
  .transform((given) => new Map(Object.entries(given ?? {})));

type Labels = z.infer<typeof labels>;

/** A link that cannot be read must not cost the alert. */
const address = z.string().optional().catch(undefined);

const entrySchema = z.object({
  status: z.enum(["firing", "resolved"]),
  labels,
  annotations: labels,
  startsAt: z.string().default(""),
  endsAt: z.string().catch(""),
  generatorURL: address,
  dashboardURL: address,
  panelURL: address,
});

export const batchSchema = z.object({
  alerts: z.array(z.unknown()).max(MAX_BATCH, `a batch holds at most ${MAX_BATCH} alerts`),
  // Group labels only describe alerts cut from the batch, so unreadable labels must not make the batch fail.
  groupLabels: labels.catch(new Map()),
  truncatedAlerts: z.int().nullish(),
});

interface Report {
  resolved: boolean;
  /** Why it was resolved, if not because the fault is over. */
  lost?: string;
  endedAt?: Instant;
  alert: IncomingAlert;
}

const hashText = (value: unknown): string =>
  createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 16);

const firstOf = (names: string[], given: Labels): string | undefined =>
  names.map((name) => given.get(name)?.trim()).find(Boolean);

/** An alert's subject, by the fleet's names for the labels. Long values are cut, since to refuse would lose the alert. */
function described({ alerts: names }: Fleet, given: Labels, said: string | undefined) {
  const shown = ["alertname", ...names.vehicle, ...names.severity];
  const others = [...given].filter(([name]) => !shown.includes(name) && !name.startsWith("__"));
  const title = [given.get("alertname"), said].filter(Boolean).join(": ") || "An alert with no name";
  const detail = others.map(([name, value]) => `${name}=${value}`).join(", ");
  return {
    vehicle: firstOf(names.vehicle, given)?.slice(0, 100) ?? UNNAMED,
    fault: firstOf([...names.fault, "alertname"], given)?.slice(0, 200),
    severity: firstOf(names.severity, given)?.slice(0, 50),
    channel: firstOf(names.channel, given),
    summary: (detail ? `${title} (${detail})` : title).slice(0, 2000),
  };
}

function toReport(fleet: Fleet, entry: unknown): Report {
  const parsed = entrySchema.safeParse(entry);
  if (!parsed.success) {
    const summary = `An alert could not be read: ${JSON.stringify(entry).slice(0, 500)}`;
    return {
      resolved: false,
      alert: { id: hashText(entry), vehicle: UNNAMED, fault: "unreadable", summary },
    };
  }
  const { status, labels, annotations, startsAt, endsAt, generatorURL, dashboardURL, panelURL } = parsed.data;
  const series = hashText([...labels].sort());
  const startedAt = Date.parse(startsAt);
  const reasons = annotations.get("grafana_state_reason")?.split(",") ?? [];
  return {
    resolved: status === "resolved",
    lost: reasons.map((reason) => LOST_BECAUSE.get(reason.trim())).find(Boolean),
    endedAt: Date.parse(endsAt) || undefined,
    alert: {
      ...described(fleet, labels, firstOf(fleet.alerts.summary, annotations)),
      id: `${series}-${startedAt || 0}`,
      series,
      at: startedAt > 0 ? startedAt : undefined,
      // Prometheus links to a graph of the rule's expression.
      query: URL.parse(generatorURL ?? "")?.searchParams.get("g0.expr") ?? undefined,
      links: {
        Runbook: firstOf(["runbook_url", "runbook"], annotations) ?? labels.get("runbook_url"),
        Dashboard: firstOf(["dashboard_url", "dashboard"], annotations) ?? (panelURL || dashboardURL),
        "Alert rule": generatorURL,
      },
    },
  };
}

/** Alerts cut from a batch are never sent. All that is known of them is their number and their group's labels. */
function cutFrom(fleet: Fleet, group: Labels, count: number, sent: Report[]): Report {
  const said = `the monitor cut ${count} more from this batch. Look there, and set max_alerts to 0`;
  const id = `cut-${hashText([[...group].sort(), count, sent.map(({ alert }) => alert.id).sort()])}`;
  const alert = described(fleet, group, said);
  return { resolved: false, alert: { ...alert, id, fault: alert.fault ?? "cut from a batch" } };
}

/** Grafana can resolve an alert under a later start time than it fired with. Its labels then say which it is. */
async function findFiringInSeries(services: Needs, logId: string, { series, at }: IncomingAlert) {
  const { incidents } = await services.logs.state(logId);
  for (const incident of incidents) {
    const fault = faultOf(incident);
    const id = fault?.firing?.find((one) => one.series === series)?.id;
    const startedAt = fault?.alerts.find((one) => one.id === id)?.at ?? 0;
    if (id && (at ?? startedAt) >= startedAt) return { incidentId: incident.id, id };
  }
  return undefined;
}

/** A series that is still there has had a sample this lately. */
const STILL_REPORTING = 2 * MINUTE;

/** Prometheus also resolves an alert whose series has gone, as after a pass, and does not say so. Its channel shows it. */
async function findSilence(
  services: Needs,
  incidentId: string,
  endedAt: Instant,
): Promise<string | undefined> {
  const { incident, vehicle, now = 0 } = (await loadIncidentContext(services, incidentId)) ?? {};
  if (incident?.kind !== "anomaly" || vehicle?.telemetry?.kind !== "prometheus") return undefined;
  const channel = incident.fault.alerts.at(-1)?.channel;
  if (!channel || channel.isGuess) return undefined;
  try {
    const sample = await services.telemetryOf(vehicle)?.latest(vehicle.name, [channel.name]);
    return sample && sample.generatedAt >= Math.min(endedAt, now - STILL_REPORTING)
      ? undefined
      : "its data stopped";
  } catch {
    return "its data may have stopped, and could not be read";
  }
}

async function receiveReport(services: Needs, report: Report): Promise<string | undefined> {
  const { resolved, endedAt = services.now(), alert } = report;
  const episode = await findEpisode(services, alert.id);
  if (!resolved) return receiveAlert(services, { ...alert, id: episode.id });

  const logId = logOfAlerts(services, alert.vehicle);
  const known = await findIncidentOfAlert(services, logId, episode.id);
  if (!known && episode.earlier !== undefined) return episode.earlier || undefined;
  const { summary, series } = alert;
  const firing = known
    ? { incidentId: known, id: episode.id }
    : await findFiringInSeries(services, logId, alert);
  if (!firing) {
    await services.notices.add(UNSEEN_ALERT, `${alert.vehicle}: ${summary.slice(0, 300)}`, services.now());
    await endEpisode(services, episode.id, "");
    return undefined;
  }
  const { incidentId, id } = firing;
  const lost = report.lost ?? (await findSilence(services, incidentId, endedAt));
  await submitToIncident(services, {
    type: "resolveAlert",
    incidentId,
    alert: { id, series, summary, at: services.now() },
    lost,
  });
  if (!lost) for (const over of new Set([id, episode.id])) await endEpisode(services, over, incidentId);
  return incidentId;
}

/**
 * Takes in each alert of a batch by itself, and gives their incidents and why any were refused. The same batch
 * again changes nothing.
 */
export async function receiveBatch(
  services: Needs,
  batch: z.infer<typeof batchSchema>,
): Promise<{ incidentIds: string[]; refusal?: string }> {
  const entries = batch.alerts.filter((entry) => isShallow(entry));
  const reports = entries.map((entry) => toReport(services.fleet, entry));
  const cut = batch.truncatedAlerts
    ? [cutFrom(services.fleet, batch.groupLabels, batch.truncatedAlerts, reports)]
    : [];
  const incidentIds = new Set<string | undefined>();
  for (const report of [...reports, ...cut]) incidentIds.add(await receiveReport(services, report));
  const refused = batch.alerts.length - entries.length;
  return {
    incidentIds: [...incidentIds].filter((id) => id !== undefined),
    refusal:
      refused > 0
        ? `${refused} of ${batch.alerts.length} alerts in the batch are nested deeper than the limit of ${MAX_DEPTH} levels. Any others were taken in.`
        : undefined,
  };
}
