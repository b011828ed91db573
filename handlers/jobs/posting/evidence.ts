import { DAY, HOUR, MINUTE } from "../../../physics/time.ts";
import { channelOfIncident } from "../../../policy/anomaly/alert-channel.ts";
import type { IncidentContext } from "../../../policy/incident/context.ts";
import type { Incident } from "../../../policy/incident/incident.ts";
import { savePicture } from "../../archive.ts";
import {
  findChangedChannels,
  listEarlierIncidents,
  listRecentCommands,
  readChannel,
} from "../../evidence.ts";
import type { Services } from "../../ports/services.ts";
import type { FileToShare, Posted, Poster } from "../../slack/posting/poster.ts";
import { leadingAlert } from "../../views/phrases.ts";
import type { Attachment } from "../../views/thread/attachments.ts";
import { evidenceMessage, SHOWN } from "../../views/thread/evidence.ts";

type Needs = Pick<
  Services,
  "now" | "fleet" | "telemetryOf" | "log" | "logs" | "physics" | "pictures" | "receipts"
>;

/** How many faults get their evidence unasked in each period, so that an alert flood is not a chart flood too. */
const BUDGET = { period: 10 * MINUTE, vehicle: 4, fleet: 12 };

/** A chart reaches back this far before the alert, or to the start of its drift. */
const CHART_SPAN = 6 * HOUR;

/** Takes one of this period's places, and gives how many are left. A job that runs twice takes the same one. */
async function takePlace(
  services: Needs,
  scope: string,
  places: number,
  key: string,
): Promise<number | undefined> {
  const period = Math.floor(services.now() / BUDGET.period);
  const receiptOf = (place: number) => `evidence:${period}:${place}:${scope}`;
  const last = await services.receipts.find(receiptOf(places));
  for (let place = last ? places : 1; place <= places; place++) {
    await services.receipts.save(receiptOf(place), key);
    if ((await services.receipts.find(receiptOf(place))) === key) return places - place;
  }
  return undefined;
}

async function takeBudget(services: Needs, logId: string, key: string): Promise<number | undefined> {
  const own = await takePlace(services, logId, BUDGET.vehicle, key);
  const shared = own === undefined ? undefined : await takePlace(services, "", BUDGET.fleet, key);
  return own === undefined || shared === undefined ? undefined : Math.min(own, shared);
}

async function drawChannel(
  services: Needs,
  { vehicle, now }: IncidentContext,
  incident: Incident<"anomaly">,
  attachment: Attachment,
): Promise<{ file?: FileToShare; note?: string }> {
  if (!vehicle || !services.telemetryOf(vehicle)) return {};
  const channel = channelOfIncident(vehicle, incident);
  if (!channel) return { note: "No chart: the alert names none of this vehicle's channels." };
  const { forecast, finding } = incident.fault;
  const alert = leadingAlert(incident.fault);
  const raisedAt = Math.min(alert?.at ?? incident.openedAt, now);
  const from = Math.max(now - 2 * DAY, Math.min(raisedAt - CHART_SPAN, forecast?.drift?.from ?? now));
  const series = await readChannel(services, vehicle, channel, { from, to: now });
  if (series.length === 0) return { note: `No chart: no samples of ${channel.says} could be read.` };

  const contents = await services.physics
    .chart({ kind: "channel", vehicle: vehicle.name, channel, series, raisedAt, now, forecast })
    .catch(
      (err: unknown) =>
        void services.log.error({ err, incidentId: incident.id }, "a chart could not be drawn"),
    );
  if (!contents) return { note: "No chart: it could not be drawn." };
  await savePicture(services, incident.id, attachment, contents);
  const isGuess = !finding && alert?.channel?.isGuess && alert.channel.name === channel.name;
  return {
    file: { ending: "png", title: `${vehicle.name}: ${channel.says} and its limits`, contents },
    note: isGuess ? `The alert's words suggest ${channel.says}, so that is charted.` : undefined,
  };
}

/** Posts a fault's chart and the rest of its evidence as one reply. One that a person has taken up always gets it. */
export async function postEvidence(
  services: Needs,
  context: IncidentContext,
  attachment: Attachment,
  { poster, key, card }: { poster: Poster; key: string; card: Posted },
): Promise<void> {
  const { incident, vehicle, state, now } = context;
  if (incident.kind !== "anomaly") return;
  const alert = leadingAlert(incident.fault);
  const raisedAt = Math.min(alert?.at ?? incident.openedAt, now);
  const watched = vehicle && services.telemetryOf(vehicle) ? vehicle : undefined;
  const links = alert?.links ?? [];
  const commands = await listRecentCommands(services, state.id, { from: raisedAt - DAY, to: now });
  const earlier = await listEarlierIncidents(services, state.id, incident, SHOWN);
  // With nothing to show, the empty share only records that this is done.
  if (!watched && [...links, ...commands, ...earlier].length === 0)
    return poster.share(key, card, async () => []);

  const left = incident.onIt || incident.sequence ? Infinity : await takeBudget(services, state.id, key);
  if (left === undefined) return;
  const [chart, changes] = await Promise.all([
    drawChannel(services, context, incident, attachment),
    watched &&
      findChangedChannels(
        services,
        watched,
        { from: raisedAt, to: now },
        channelOfIncident(watched, incident),
      ),
  ]);
  const { file, note: chartNote } = chart;
  const message = evidenceMessage(
    { chartNote, changes, commands, earlier, links, isLastOfFlood: left === 0 },
    now,
  );
  await (file ? poster.share(key, card, async () => [file], message) : poster.reply(key, card, message));
}
