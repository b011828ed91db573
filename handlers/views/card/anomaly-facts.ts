import { channelOfIncident } from "../../../policy/anomaly/alert-channel.ts";
import { bindingForecast } from "../../../policy/anomaly/deadline.ts";
import type { Anomaly, Hold } from "../../../policy/anomaly/fault.ts";
import { reminderAt } from "../../../policy/anomaly/proposals.ts";
import { quietUntil } from "../../../policy/anomaly/recovery.ts";
import { NO_LONGER_SHOWN } from "../../../policy/anomaly/runbook-incidents.ts";
import { formatUtc } from "../../../policy/figures.ts";
import type { IncidentContext } from "../../../policy/incident/context.ts";
import { liveSequence, openOffer } from "../../../policy/incident/incident.ts";
import { findRunbook } from "../../../policy/runbooks/runbook.ts";
import { leadingAlert } from "../phrases.ts";
import { capitalise, defuseText, paragraph, richText } from "../text.ts";
import { linkParts } from "../thread/evidence.ts";
import { describeAsBuilt, summariseForecast } from "./as-built.ts";
import { button, buttonRow } from "./buttons.ts";
import type { CardFacts } from "./parts.ts";
import { listSteps, nameRunbook, warnOfNoUndo } from "./runbook.ts";

export const describeHold = ({ reason, until }: Hold): string =>
  `${capitalise(reason)}. That is not ${until === "proven" ? "yet a recovery, so this stays open" : "a recovery, so this stays open until an approver resolves it"}. Meanwhile no burn is automatic`;

function standing(
  { vehicle, incident }: IncidentContext,
  { name, runbook, finding, blind, clearSince, alerts, held }: Anomaly,
): string | undefined {
  if (!vehicle) return `${incident.vehicle} is not in the fleet`;
  if (name && blind) return `Telemetry cannot confirm or clear this: ${blind}`;
  if (held) return describeHold(held);
  if (clearSince)
    return `The detector has not found it since ${formatUtc(clearSince)}. This stays open in case it returns`;
  if (finding) return finding.distrust && capitalise(finding.distrust);
  if (runbook) return undefined;
  if (name) return `The ${name} detector does not see this in telemetry`;
  const isLinked = alerts.some(({ links }) => links?.some(({ label }) => label === "Runbook"));
  return isLinked ? undefined : "No runbook knows this alert";
}

const MAX_OTHER_ALERTS = 4;

/** Alerts that come in one batch with the first get no reply, since the thread does not exist yet. */
function otherAlerts({ alerts, renewed }: Anomaly): string[] {
  const all = renewed ? [renewed.alert, ...alerts] : alerts;
  const [, ...others] = new Map(all.map(({ series, summary }) => [series ?? summary, summary])).values();
  const shown = others.slice(-MAX_OTHER_ALERTS).map((summary) => `Also: ${defuseText(summary, 200)}`);
  return others.length > shown.length ? [...shown, "…and more, which the incident's record has."] : shown;
}

/** A detector's finding cites the build record by itself. */
function listAsBuilt({ incident, vehicle, now }: IncidentContext): string[] {
  if (incident.kind !== "anomaly" || (incident.fault.finding && !incident.fault.runbook)) return [];
  const channel = channelOfIncident(vehicle, incident);
  const forecast = incident.closedAt === undefined ? bindingForecast(incident.fault) : undefined;
  return vehicle && channel ? describeAsBuilt(vehicle, channel, forecast, now) : [];
}

export function describeAnomaly(context: IncidentContext, fault: Anomaly): CardFacts {
  const { incident, now } = context;
  const { finding, runbook } = fault;
  const asBuilt = listAsBuilt(context);
  const isCited = (line: string) => asBuilt.some((one) => one.startsWith(`• ${line.split(",")[0]},`));
  const related = fault.related.filter((line) => !isCited(line));
  const { action, plan } = openOffer(incident)?.proposal ?? {};
  const listed = findRunbook(context.vehicle, action) && plan;
  const alert = leadingAlert(fault);
  const open = incident.closedAt === undefined;
  // Once the runbook has run, a reading back to normal is its result and no cause for doubt.
  const isRemedied =
    finding?.distrust === NO_LONGER_SHOWN && incident.sequence?.ended && !openOffer(incident) && !fault.held;
  const caution = open && !isRemedied && standing(context, fault);
  const closesAt = open && quietUntil(incident);
  const lost = open && fault.firing?.find((one) => one.lost)?.lost;
  const remindsAt = open && fault.clearSince === undefined && reminderAt(incident);
  const forecast = open && bindingForecast(fault);
  // A runbook's forecast begins with the reading that it was made from.
  const isInForecast =
    runbook && forecast && asBuilt.length > 0 && forecast.latest.at === finding?.reading?.at;
  const reading =
    finding?.reading && !isInForecast
      ? [`Latest reading: ${finding.reading.says}, at ${formatUtc(finding.reading.at, now)}`]
      : [];
  const alertLine =
    alert &&
    `Alert at ${formatUtc(alert.at, now)}${alert.severity ? `, ${alert.severity}` : ""}: ${defuseText(alert.summary, 600)}`;
  const records =
    related.length > 0 ? ["Records that may bear on it:", ...related.map((line) => `• ${line}`)] : [];
  const links = alert?.links?.filter(({ label, url }) => label === "Runbook" && url !== runbook?.link) ?? [];
  // A finding is worded in the present tense, which is no longer true once it is over.
  const asFound = (words: string) =>
    open && !fault.held && !isRemedied ? capitalise(words) : `Was raised as: ${words}`;
  const known = finding
    ? richText([
        { bold: asFound(finding.title) },
        ...[...reading, ...finding.lines].map((line) => `\n• ${line}`),
      ])
    : paragraph([alertLine ?? "", ...otherAlerts(fault), ...records].join("\n"));
  return {
    icon: (finding ?? runbook)?.urgent === false ? "🟡" : "🟠",
    push:
      asFound(finding?.title ?? defuseText(alert?.summary ?? "asked for by hand", 150)) +
      (forecast ? `. ${summariseForecast(forecast, now)}` : ""),
    blocks: [
      ...(finding || alert ? [known] : []),
      ...(asBuilt.length > 0 ? [paragraph(asBuilt.join("\n"))] : []),
      ...(links.length > 0 ? [richText(linkParts(links))] : []),
      ...(runbook ? [nameRunbook(runbook)] : []),
      ...(listed ? [listSteps(listed)] : []),
    ],
    remarks: [
      ...(listed ? warnOfNoUndo(listed) : []),
      ...(caution ? [`⚠ ${caution}`] : []),
      ...(lost ? [`⚠ The monitor dropped an alert because ${lost}, so it may still be true`] : []),
      ...(remindsAt ? [`If it goes on, it is raised again from ${formatUtc(remindsAt, now)}.`] : []),
      ...(closesAt
        ? [`No alert is firing. This closes at ${formatUtc(closesAt, now)} unless one returns.`]
        : []),
    ],
    buttons: buttonRow(
      open &&
        !liveSequence(incident) &&
        (!finding || fault.held?.until === "resolved") &&
        button("resolve", "Resolve…", { incidentId: incident.id }),
    ),
    source: finding
      ? `Computed from telemetry${finding.records.map((id) => `, ${id}`).join("")}.${alertLine ? ` ${alertLine}` : ""}`
      : alert
        ? `Alert ${alert.id}`
        : "Asked for by hand",
  };
}
