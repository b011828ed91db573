import { DRIFT_HISTORY } from "../../../physics/telemetry/drift.ts";
import { type Series, within } from "../../../physics/telemetry/series.ts";
import { findUnusualSpans } from "../../../physics/telemetry/unusual.ts";
import { DAY, HOUR, type Instant, overlaps, SECOND, type Span } from "../../../physics/time.ts";
import { channelOfIncident } from "../../../policy/anomaly/alert-channel.ts";
import { isOnlyInfo } from "../../../policy/anomaly/fault.ts";
import { findFreshFrom, forecastLimit } from "../../../policy/anomaly/forecast.ts";
import { formatUtc } from "../../../policy/figures.ts";
import { channelsOf } from "../../../policy/fleet/channels.ts";
import { BURN_READINGS } from "../../../policy/fleet/link.ts";
import { logIdOf, type Vehicle } from "../../../policy/fleet/vehicle.ts";
import type { Incident } from "../../../policy/incident/incident.ts";
import { gapsDuring } from "../../../policy/rota/cover.ts";
import { walkIncidents } from "../../archive.ts";
import type { Services } from "../../ports/services.ts";
import { describeForecast } from "../../views/card/as-built.ts";
import type { DigestSection } from "../../views/daily-digest.ts";
import { defuseText } from "../../views/text.ts";
import { nameChannel } from "../../views/thread/evidence.ts";
import { readChannels } from "../history.ts";

// What the daily digest says of the rota, and of faults that paged nobody. Nothing here writes to a log, so no rule can read it.

type Needs = Pick<Services, "fleet" | "telemetryOf" | "log" | "logs">;

const HEALTHY_PAST = 7 * DAY;
/** In wall time. A source that is this slow over one channel is not asked for the rest. */
const WAIT_MS = 60 * SECOND;
const MAX_INCIDENTS_READ = 200;

/** One line for each vehicle and fault that had an `info` alert and no card. */
export async function listInfoAlerts({ logs }: Needs, span: Span): Promise<DigestSection[]> {
  const incidents: Incident<"anomaly">[] = [];
  for await (const incident of walkIncidents(logs, span, "any"))
    if (incident.kind === "anomaly" && !incident.announced && isOnlyInfo(incident.fault))
      incidents.push(incident);
  const lines = new Map<string, string>();
  for (const incident of incidents.sort((a, b) => a.openedAt - b.openedAt)) {
    const { id, vehicle, subject, openedAt, fault } = incident;
    const alert = fault.alerts.findLast(({ at }) => at < span.to) ?? fault.alerts[0];
    if (!alert || Math.max(openedAt, alert.at) < span.from) continue;
    const state = fault.quietSince === undefined ? "" : ", since resolved";
    const line = `${vehicle}, ${formatUtc(alert.at, span.to)}${state}: ${defuseText(alert.summary, 160)} (${id})`;
    lines.set(`${vehicle} ${subject}`, line);
  }
  return [{ title: "Alerts for information", lines: [...lines.values()] }];
}

/** The gaps in the rota on the day after tomorrow, which leaves time to fill them. */
export async function listRotaGaps({ fleet: { rota } }: Needs, { to }: Span): Promise<DigestSection[]> {
  const dayAfterTomorrow = (Math.floor(to / DAY) + 2) * DAY;
  const gaps = rota ? gapsDuring(rota, { from: dayAfterTomorrow, to: dayAfterTomorrow + DAY }) : [];
  const lines = gaps.map((gap) => `${formatUtc(gap.from)} to ${formatUtc(gap.to)}`);
  return [{ title: "Gaps in the rota", lines }];
}

/** The stretches of a channel's past that lie between its faults. */
function cutOut(past: Series, faults: Span[]): Series[] {
  const recordings: Series[] = [[]];
  for (const sample of past) {
    const current = recordings.at(-1) ?? [];
    if (!faults.some(({ from, to }) => from <= sample.at && sample.at <= to)) current.push(sample);
    else if (current.length > 0) recordings.push([]);
  }
  return recordings;
}

/** The times at which a channel was meant to change, because it is the evidence of an authorised command or its undo. */
const listCommandedSpans = (incidents: Incident[], channel: string, until: Instant): Span[] =>
  incidents.flatMap(({ sequence, closedAt = until }) =>
    sequence?.commands
      .flatMap((command) => (command.undo ? [command, command.undo] : [command]))
      .some(({ evidence }) =>
        evidence.kind === "reading" ? evidence.field === channel : BURN_READINGS.includes(channel),
      )
      ? [{ from: sequence.authorisedAt, to: closedAt }]
      : [],
  );

/** Each channel's last day against its week before, one channel at a time to keep memory small. */
async function surveyVehicle(services: Needs, vehicle: Vehicle, day: Span) {
  const incidents = await services.logs.latest(logIdOf(vehicle), { limit: MAX_INCIDENTS_READ });
  const faults = incidents.flatMap((one) =>
    one.kind === "anomaly" && one.announced
      ? [
          {
            name: channelOfIncident(vehicle, one)?.name,
            from: one.openedAt - HOUR,
            to: one.closedAt ?? day.to,
          },
        ]
      : [],
  );
  const channels = channelsOf(vehicle).filter(({ time }) => !time);
  const span = { from: day.from - HEALTHY_PAST, to: day.to };
  const survey = { unusual: [] as RankedLine[], limits: [] as RankedLine[], unjudged: channels.length };
  for (const channel of channels) {
    const series = (await readChannels(services, vehicle, [channel.name], span, WAIT_MS)).get(channel.name);
    if (!series) break;
    const past = series.filter(({ at }) => at < day.from);
    const healthy = cutOut(
      past,
      faults.filter(({ name }) => name === channel.name),
    );
    const spans = findUnusualSpans(within(series, day), healthy);
    if (spans) survey.unjudged -= 1;
    const commanded = listCommandedSpans(incidents, channel.name, day.to);
    const [worst] = (spans ?? [])
      .filter((one) => !commanded.some((other) => overlaps(one, other)))
      .sort((a, b) => b.score - a.score);
    if (worst) {
      const line = `${vehicle.name}: ${nameChannel(channel)}, from ${formatUtc(worst.from, day.to)}. ${worst.says}`;
      survey.unusual.push({ rank: -worst.score, line });
    }
    const recent = within(series, { from: day.to - DRIFT_HISTORY, to: day.to });
    const forecast = forecastLimit(channel, recent, findFreshFrom(vehicle, day.to));
    if (forecast)
      survey.limits.push({
        rank: forecast.reachesAt,
        line: `${vehicle.name}: ${describeForecast(forecast, day.to)}`,
      });
  }
  return survey;
}

interface RankedLine {
  rank: number;
  line: string;
}

const inOrder = (lines: RankedLine[]): string[] =>
  lines.sort((a, b) => a.rank - b.rank).map(({ line }) => line);

/** The channels that are drifting to a limit, and those that were unlike themselves in the last day. */
export async function surveyTelemetry(services: Needs, { to }: Span): Promise<DigestSection[]> {
  const surveys = [];
  for (const vehicle of services.fleet.vehicles.filter((one) => services.telemetryOf(one)))
    surveys.push(await surveyVehicle(services, vehicle, { from: to - DAY, to }));
  const unjudged = surveys.reduce((sum, one) => sum + one.unjudged, 0);
  const missed = unjudged > 0 ? ` Channels with too few samples to judge: ${unjudged}.` : "";
  return [
    { title: "Heading for a limit", lines: inOrder(surveys.flatMap(({ limits }) => limits)) },
    {
      title: "Unusual in the last day",
      lines: inOrder(surveys.flatMap(({ unusual }) => unusual)),
      caveat: `Unusual does not mean faulty.${missed}`,
    },
  ];
}
