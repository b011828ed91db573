import { type Instant, MINUTE } from "../../../physics/time.ts";
import { faultOf } from "../../../policy/anomaly/fault.ts";
import { governingAssessment } from "../../../policy/conjunction/approach.ts";
import { formatDuration, formatSpeed, formatUtc } from "../../../policy/figures.ts";
import { type Fleet, nameOf } from "../../../policy/fleet/fleet.ts";
import type { IncidentContext, Lock } from "../../../policy/incident/context.ts";
import type { Incident } from "../../../policy/incident/incident.ts";
import { shiftFor } from "../../../policy/rota/cover.ts";
import { describeStatus } from "../card/status.ts";
import { topicOf } from "../phrases.ts";
import { capitalise, defuseText, type Message, type TextPart } from "../text.ts";
import { describeWatchList } from "../watch-list.ts";
import { fitMessage, listNames, nameVehicles } from "./lists.ts";
import { GRADE_ICONS, GRADES, gradeOf, needsPerson, nextDeadline } from "./ranking.ts";

// The sections that status, the handover and Home are made of.

export interface VehicleHealth {
  name: string;
  leftMps?: number;
  link: "manual" | { heardAt?: Instant };
}

/** The address of each card, by its incident's id. */
export type CardUrls = Map<string, string | undefined>;

/** The whole fleet at one moment. */
export interface Overview {
  now: Instant;
  fleet: Fleet;
  locks: Lock[];
  /** The open incidents that have a card and that nobody has resolved, the worst first. */
  contexts: IncidentContext[];
  /** The yellow approaches that have no card. */
  watched: Incident[];
  vehicles: VehicleHealth[];
  feeds: { feed: string; trouble?: string }[];
}

/** Each row's link costs a call to Slack. */
export const ROWS_IN_MESSAGE = 12;
const MOST_IDS = 40;

/** Shorter than a card's, to fit beside an id on a phone. */
export function describeTopic(incident: Incident): string {
  const other = governingAssessment(incident)?.other.name;
  const topic = other ? `approach by ${other}` : (faultOf(incident)?.runbook?.title ?? topicOf(incident));
  return capitalise(defuseText(topic.replace(/\s+/g, " "), 60));
}

function incidentRow(context: IncidentContext, urls: CardUrls): TextPart[] {
  const { incident, fleet, now } = context;
  const { id, onIt } = incident;
  const next = nextDeadline(context);
  const state = [
    capitalise(defuseText(describeStatus(context).headline, 100)),
    next && `${next.of} ${formatUtc(next.at, now)}`,
    onIt && now < onIt.until && `${nameOf(fleet, onIt.by)} is on it`,
  ];
  return [
    `\n${GRADE_ICONS[gradeOf(context)]} `,
    { bold: id, url: urls.get(id) },
    ` ${describeTopic(incident)}\n${state.filter(Boolean).join("; ")}.`,
  ];
}

/** The rest of a list, by grade: each id or, if there are too many, each vehicle. */
function nameTheRest(rest: IncidentContext[], mostIds: number): TextPart[] {
  const lines = GRADES.flatMap((grade) => {
    const some = rest.filter((one) => gradeOf(one) === grade).map(({ incident }) => incident);
    const names =
      rest.length > mostIds
        ? nameVehicles(some.map(({ vehicle }) => vehicle))
        : listNames(some.map(({ id }) => id));
    return some.length > 0 ? [`\n${GRADE_ICONS[grade]} `, ...names] : [];
  });
  return rest.length > 0
    ? [`\n\n${rest.length} more, none worse. See /gonogo incidents NAME.`, ...lines]
    : [];
}

export const incidentRows = (
  contexts: IncidentContext[],
  urls: CardUrls,
  { rows, ids = MOST_IDS }: { rows: number; ids?: number },
): TextPart[] => [
  ...contexts
    .slice(0, rows)
    .flatMap((context, index) => [index > 0 ? "\n" : "", ...incidentRow(context, urls)]),
  ...nameTheRest(contexts.slice(rows), ids),
];

export function incidentSection(contexts: IncidentContext[], urls: CardUrls, rows: number): TextPart[] {
  if (contexts.length === 0) return [{ bold: "Open incidents" }, "\nNone."];
  const count = `: ${contexts.length} open, ${contexts.filter(needsPerson).length} waiting for a person`;
  return [{ bold: "Incidents" }, count, ...incidentRows(contexts, urls, { rows })];
}

export const lockSection = ({ locks: [lock] }: Overview): TextPart[] =>
  lock ? [{ bold: "🔒 Commanding is locked" }, `: ${lock.reason}.`] : [];

export function watchSection({ watched, now }: Pick<Overview, "watched" | "now">, most: number): TextPart[] {
  if (watched.length === 0) return [];
  const pcOf = (incident: Incident) => governingAssessment(incident)?.risk.pc ?? 0;
  const sorted = watched.toSorted((a, b) => pcOf(b) - pcOf(a));
  const { title, lines, caveat } = describeWatchList(sorted.slice(0, most), now);
  const rest = sorted.slice(most).map(({ vehicle }) => vehicle);
  return [
    { bold: title },
    ...lines.map((line) => `\n• ${line}`),
    ...(rest.length > 0 ? [`\n${rest.length} more, none worse: `, ...nameVehicles(rest), "."] : []),
    `\n${caveat}`,
  ];
}

export function onCallSection({ fleet, now }: Overview): TextPart[] {
  const shift = shiftFor(fleet, { from: now, to: now });
  const backup: TextPart[] = shift?.backup ? [", backup ", { user: shift.backup }] : [];
  return [
    { bold: "On call" },
    "\n",
    ...(shift
      ? [{ user: shift.person }, ` until ${formatUtc(shift.to, now)}`, ...backup]
      : ["Nobody, so every approver is paged."]),
  ];
}

export const isUnheard = ({ link }: VehicleHealth): boolean =>
  link !== "manual" && link.heardAt === undefined;

const UNHEARD = "❓";
const QUIET = "⚪";
const { critical, urgent, slow, planned, calm } = GRADE_ICONS;

/** What a vehicle's icon means, the worst first. */
const VEHICLE_STATES = new Map([
  [critical, "Critical"],
  [urgent, "Urgent"],
  [UNHEARD, "No telemetry"],
  [slow, "To watch"],
  [planned, "Planned work"],
  [calm, "Cleared"],
  [QUIET, "Nothing open"],
]);

function rankVehicles({ vehicles, contexts, watched }: Overview) {
  const order = [...VEHICLE_STATES.keys()];
  return vehicles
    .map((health) => {
      const own = contexts.filter(({ incident }) => incident.vehicle === health.name);
      const icons = [
        ...own.map((context) => GRADE_ICONS[gradeOf(context)]),
        isUnheard(health) && UNHEARD,
        watched.some(({ vehicle }) => vehicle === health.name) && slow,
      ];
      const place = own[0] ? contexts.indexOf(own[0]) : contexts.length;
      return { ...health, place, icon: order.find((icon) => icons.includes(icon)) ?? QUIET };
    })
    .sort((a, b) => order.indexOf(a.icon) - order.indexOf(b.icon) || a.place - b.place);
}

function describeHealth({ leftMps, link }: VehicleHealth, now: Instant): string {
  const left = leftMps === undefined ? "no thruster" : `${formatSpeed(leftMps)} left`;
  if (link === "manual") return `${left}; manual link`;
  if (link.heardAt === undefined) return `${left}; ⚠ no telemetry`;
  const age = now - link.heardAt;
  return `${left}; telemetry ${age < MINUTE ? "fresh" : `${formatDuration(age)} old`}`;
}

export function vehicleSection(overview: Overview, most: number): TextPart[] {
  const ranked = rankVehicles(overview);
  const rest = [...VEHICLE_STATES].flatMap(([icon, state]) => {
    const names = ranked.slice(most).flatMap((one) => (one.icon === icon ? one.name : []));
    return names.length > 0 ? [`\n${icon} ${state}: `, ...listNames(names)] : [];
  });
  return [
    { bold: "Vehicles" },
    ...ranked.slice(0, most).map((one) => `\n${one.icon} ${one.name}: ${describeHealth(one, overview.now)}`),
    ...rest,
  ];
}

export const feedSection = ({ feeds }: Overview): TextPart[] => [
  { bold: "Feeds" },
  feeds.map(({ feed, trouble }) => `\n${feed}: ${trouble ? `⚠ ${trouble}` : "fresh"}`).join("") ||
    "\nNone is turned on.",
];

export const incidentsMessage = (overview: Overview, urls: CardUrls): Message =>
  fitMessage(2 * ROWS_IN_MESSAGE, (rows) => [
    lockSection(overview),
    incidentSection(overview.contexts, urls, rows),
    watchSection(overview, rows),
  ]);

export const statusMessage = (overview: Overview, urls: CardUrls): Message =>
  fitMessage(ROWS_IN_MESSAGE, (rows) => [
    lockSection(overview),
    incidentSection(overview.contexts, urls, rows),
    onCallSection(overview),
    vehicleSection(overview, 2 * rows),
    feedSection(overview),
  ]);
