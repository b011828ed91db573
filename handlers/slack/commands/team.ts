import { DAY } from "../../../physics/time.ts";
import { isListed } from "../../../policy/fleet/fleet.ts";
import { logIdOf } from "../../../policy/fleet/vehicle.ts";
import { buildReport } from "../../archive.ts";
import { loadLatest, loadOverview, type OverviewServices, writeHandover } from "../../overview.ts";
import { submitToIncident } from "../../submit.ts";
import { MAX_NOTE } from "../../views/forms.ts";
import { incidentsMessage, ROWS_IN_MESSAGE, statusMessage } from "../../views/home/overview.ts";
import { recentMessage } from "../../views/home/recent.ts";
import { privateReportMessage } from "../../views/record/report.ts";
import { type Message, messageOf } from "../../views/text.ts";
import { findCardUrls } from "../card-links.ts";
import { type ExportServices, NOT_LISTED, shareExport } from "../exports.ts";
import { refusalMessage } from "../private-replies.ts";
import { findVehicleIn, type SlashCall, type Subcommand, whichVehicle } from "./subcommand.ts";

// The fleet at a glance, for the team and the manager.

type Needs = OverviewServices & ExportServices;

const LATEST = 20;
const MAX_REPORT_DAYS = 366;

async function report({ services, text }: SlashCall<Needs>): Promise<Message> {
  const days = text === "" ? 7 : Number(/^(\d+) ?(?:d|days?)?$/i.exec(text)?.[1]);
  if (!(days >= 1 && days <= MAX_REPORT_DAYS))
    return messageOf([`Give a number of days, up to ${MAX_REPORT_DAYS}: “report 30”.`]);
  const now = services.now();
  return privateReportMessage(await buildReport(services, { from: now - days * DAY, to: now + 1 }));
}

async function resolve({ services, user, text }: SlashCall<Needs>): Promise<Message> {
  const [typedId = "", ...words] = text.split(" ");
  const note = words.join(" ");
  if (!note) return messageOf(["Give the incident's id, which is at the foot of its card, and a note."]);
  if (note.length > MAX_NOTE) return messageOf([`Keep the note to ${MAX_NOTE} characters.`]);
  const incidentId = await services.logs.spellId(typedId);
  const refusal = await submitToIncident(services, { type: "resolve", incidentId, by: user, note });
  return refusal ? refusalMessage(refusal) : messageOf([`${incidentId} is resolved.`]);
}

async function status({ services, poster }: SlashCall<Needs>): Promise<Message> {
  const overview = await loadOverview(services);
  const urls = await findCardUrls(services, poster, overview.contexts.slice(0, ROWS_IN_MESSAGE));
  return statusMessage(overview, urls);
}

async function incidents({ services, poster, text }: SlashCall<Needs>): Promise<Message> {
  const name = text === "" ? undefined : findVehicleIn(services.fleet, text)?.vehicle.name;
  if (text !== "" && !name) return whichVehicle(services.fleet);
  const overview = await loadOverview(services);
  const contexts = overview.contexts.filter(({ incident }) => !name || incident.vehicle === name);
  const watched = overview.watched.filter(({ vehicle }) => !name || vehicle === name);
  const urls = await findCardUrls(services, poster, contexts.slice(0, 2 * ROWS_IN_MESSAGE));
  return incidentsMessage({ ...overview, contexts, watched }, urls);
}

/** Given no id, it lists the latest incidents of the fleet or of a vehicle. */
async function exportRecord({ services, poster, user, text }: SlashCall<Needs>): Promise<Message> {
  if (!isListed(services.fleet, user)) return NOT_LISTED;
  const named = text === "" ? undefined : findVehicleIn(services.fleet, text);
  if (text === "" || named?.rest === "") {
    const recent = await loadLatest(services, { limit: LATEST, logId: named && logIdOf(named.vehicle) });
    return recentMessage(recent, await findCardUrls(services, poster, recent), named?.vehicle.name);
  }
  const incidentId = await services.logs.spellId(text);
  const shared = await shareExport(services, poster, incidentId);
  if (!shared) return messageOf(["There is no such incident. For the latest, say /gonogo export."]);
  const url = await poster.linkTo(shared.thread);
  return messageOf([
    "The export is in the thread of ",
    { bold: incidentId, url },
    ", as Markdown, JSON and HTML.",
  ]);
}

export const TEAM_SUBCOMMANDS: Record<string, Subcommand<Needs>> = {
  status: { usage: "status", does: "the worst incidents, who is on call, and every vehicle", run: status },
  incidents: { usage: "incidents [NAME]", does: "what is open, the worst first", run: incidents },
  handover: {
    usage: "handover",
    does: "what the next shift must know",
    run: ({ services, poster }) => writeHandover(services, poster),
  },
  report: { usage: "report [DAYS]", does: "the last 7 days, or more", run: report },
  export: {
    usage: "export [ID|NAME]",
    does: "an incident's record, or a list of the latest",
    run: exportRecord,
  },
  resolve: { usage: "resolve INCIDENT NOTE", does: "resolve an incident by hand", run: resolve },
};
