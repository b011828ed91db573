import { utc } from "../../policy/figures.ts";
import { reminderAt } from "../../policy/incident/fault.ts";
import type { Fault } from "../../policy/incident/incident.ts";
import { quietUntil } from "../../policy/incident/recovery.ts";
import type { Scene } from "../../policy/incident/scene.ts";
import { button, row } from "./buttons.ts";
import type { Facts } from "./card-parts.ts";
import { leadingAlert } from "./phrases.ts";
import { capital, inert, paragraph, richText } from "./text.ts";

function standing(
  { vehicle, incident }: Scene,
  { name, finding, blind, clearSince }: Fault,
): string | undefined {
  if (!vehicle) return `${incident.vehicle} is not in the fleet`;
  if (name && blind) return `Telemetry cannot confirm or clear this: ${blind}`;
  if (clearSince)
    return `The detector has not found it since ${utc(clearSince)}. This stays open in case it returns`;
  if (finding) return finding.distrust && capital(finding.distrust);
  return name ? `The ${name} detector does not see this in telemetry` : "No runbook knows this alert";
}

const MAX_OTHER_ALERTS = 4;

/** Alerts that come in one batch with the first get no reply, since the thread does not exist yet. */
function otherAlerts({ alerts, renewed }: Fault): string[] {
  const all = renewed ? [renewed.alert, ...alerts] : alerts;
  const [, ...others] = new Map(all.map(({ series, summary }) => [series ?? summary, summary])).values();
  const shown = others.slice(-MAX_OTHER_ALERTS).map((summary) => `Also: ${inert(summary, 200)}`);
  return others.length > shown.length ? [...shown, "…and more, which the incident's record has."] : shown;
}

export function faultFacts(scene: Scene, fault: Fault): Facts {
  const { incident, now } = scene;
  const { finding, related } = fault;
  const alert = leadingAlert(fault);
  const open = incident.closedAt === undefined;
  const caution = open && standing(scene, fault);
  const closesAt = open && quietUntil(incident);
  const lost = open && fault.firing?.find((one) => one.lost)?.lost;
  const remindsAt = open && fault.clearSince === undefined && reminderAt(incident);
  const reading = finding?.reading
    ? [`Latest reading: ${finding.reading.says}, at ${utc(finding.reading.at, now)}`]
    : [];
  const alertLine =
    alert &&
    `Alert at ${utc(alert.at, now)}${alert.severity ? `, ${alert.severity}` : ""}: ${inert(alert.summary, 600)}`;
  const records =
    related.length > 0 ? ["Records that may bear on it:", ...related.map((line) => `• ${line}`)] : [];
  // A finding is worded in the present tense, which is no longer true once it has closed.
  const asFound = (words: string) => (open ? capital(words) : `Was raised as: ${words}`);
  const known = finding
    ? richText([
        { bold: asFound(finding.title) },
        ...[...reading, ...finding.lines].map((line) => `\n• ${line}`),
      ])
    : paragraph([alertLine ?? "", ...otherAlerts(fault), ...records].join("\n"));
  return {
    icon: finding?.urgent === false ? "🟡" : "🟠",
    push: asFound(finding?.title ?? inert(alert?.summary ?? "", 150)),
    blocks: [known],
    remarks: [
      ...(caution ? [`⚠ ${caution}`] : []),
      ...(lost ? [`⚠ The monitor dropped an alert because ${lost}, so it may still be true`] : []),
      ...(remindsAt ? [`If it goes on, it is raised again from ${utc(remindsAt, now)}.`] : []),
      ...(closesAt ? [`No alert is firing. This closes at ${utc(closesAt, now)} unless one returns.`] : []),
    ],
    buttons: row(open && !finding && button("resolve", "Resolve…", { incidentId: incident.id })),
    source: finding
      ? `Computed from telemetry${finding.records.map((id) => `, ${id}`).join("")}.${alertLine ? ` ${alertLine}` : ""}`
      : `Alert ${alert?.id}`,
  };
}
