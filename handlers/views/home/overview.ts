import type { HomeView, KnownBlock } from "@slack/types";
import type { Instant } from "../../../physics/time.ts";
import { governingAssessment } from "../../../policy/conjunction/approach.ts";
import { formatDuration, formatSpeed, formatUtc } from "../../../policy/figures.ts";
import { type Fleet, isApprover } from "../../../policy/fleet/fleet.ts";
import type { RuleEntry } from "../../../policy/flight-rules/rule-set.ts";
import type { IncidentContext } from "../../../policy/incident/context.ts";
import { type Incident, liveSequence, openOffer } from "../../../policy/incident/incident.ts";
import { isPaging } from "../../../policy/paging/escalation.ts";
import { activeCommands } from "../../../policy/procedure/sequence.ts";
import { onCallNow, shiftFor } from "../../../policy/rota/cover.ts";
import { describeStatus } from "../card/status.ts";
import { nextSendAt, stepNeed } from "../card/step.ts";
import { topicOf } from "../phrases.ts";
import {
  capitalise,
  defuseText,
  firstFew,
  footnote,
  type Message,
  messageOf,
  paragraph,
  richText,
  type TextPart,
} from "../text.ts";
import { describeWatchList } from "../watch-list.ts";

/** The whole fleet at one moment. */
export interface Overview {
  now: Instant;
  fleet: Fleet;
  /** The open incidents that have a card, and that nobody has resolved. */
  contexts: IncidentContext[];
  /** The yellow approaches that have no card. */
  watched?: Incident[];
  vehicles: { name: string; leftMps?: number; link: "manual" | { heardAt?: Instant } }[];
  feeds: { feed: string; trouble?: string }[];
  /** The address of each card, by its incident's id. */
  cardUrls?: Map<string, string | undefined>;
}

const MOST_INCIDENTS = 10;
const MOST_VEHICLES = 10;

function nextDeadline({ incident, now }: IncidentContext): { at: Instant; of: string } | undefined {
  const sequence = liveSequence(incident);
  const step = sequence && activeCommands(sequence).find(({ status }) => status === "offered")?.notAfter;
  const sendAt = sequence && nextSendAt(sequence, now);
  const decideBy = openOffer(incident)?.proposal.plan?.decideBy;
  const tca = governingAssessment(incident)?.tca;
  if (step) return { at: step, of: "send by" };
  if (sendAt) return { at: sendAt, of: "next command at" };
  if (decideBy) return { at: decideBy, of: "decide by" };
  return tca === undefined ? undefined : { at: tca, of: "closest approach" };
}

function needsPerson(context: IncidentContext): boolean {
  const sequence = liveSequence(context.incident);
  const asks = sequence && activeCommands(sequence).some((command) => stepNeed(command, sequence));
  return asks || isPaging(context);
}

/** The incidents that a list has room for, the nearest deadline first. */
export function mostPressing(contexts: IncidentContext[]): IncidentContext[] {
  const when = (context: IncidentContext) => nextDeadline(context)?.at ?? Number.MAX_SAFE_INTEGER;
  return contexts.toSorted((a, b) => when(a) - when(b)).slice(0, MOST_INCIDENTS);
}

function listed({ contexts, cardUrls }: Overview, none: string): TextPart[] {
  const rows = mostPressing(contexts).flatMap((context): TextPart[] => {
    const { incident, now } = context;
    const next = nextDeadline(context);
    const due = next ? `; ${next.of} ${formatUtc(next.at, now)}` : "";
    return [
      "\n• ",
      { bold: incident.id, url: cardUrls?.get(incident.id) },
      ` ${capitalise(defuseText(topicOf(incident), 60))}: ${describeStatus(context).headline}${due}`,
    ];
  });
  const more = contexts.length > MOST_INCIDENTS ? [`\n…and ${contexts.length - MOST_INCIDENTS} more`] : [];
  return contexts.length > 0 ? [...rows, ...more] : [`\n${none}`];
}

function onCall({ fleet, now }: Overview): TextPart[] {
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

function vehicleRows({ vehicles, now }: Overview): TextPart[] {
  const rows = vehicles.slice(0, MOST_VEHICLES).map(({ name, leftMps, link }) => {
    const heard =
      link !== "manual" &&
      (link.heardAt === undefined ? "⚠ no telemetry" : `telemetry ${formatDuration(now - link.heardAt)} old`);
    return `\n${name}: ${leftMps === undefined ? "no propulsion" : `${formatSpeed(leftMps)} left`}; ${heard || "manual link"}`;
  });
  const more =
    vehicles.length > MOST_VEHICLES
      ? `\n…and ${vehicles.length - MOST_VEHICLES} more: /gonogo vehicle NAME`
      : "";
  return [{ bold: "Vehicles" }, rows.join("") + more];
}

const feedRows = ({ feeds }: Overview): TextPart[] => [
  { bold: "Feeds" },
  feeds.map(({ feed, trouble }) => `\n${feed}: ${trouble ? `⚠ ${trouble}` : "fresh"}`).join("") ||
    "\nNone is turned on.",
];

const incidentRows = (overview: Overview): TextPart[] => [
  { bold: "Open incidents, by deadline" },
  ...listed(overview, "None."),
];

function watchSections({ watched = [], now }: Overview): TextPart[][] {
  const { title, lines, caveat } = describeWatchList(watched, now);
  const rows = firstFew(lines, MOST_INCIDENTS).map((line) => `\n• ${line}`);
  return rows.length > 0 ? [[{ bold: title }, ...rows, `\n${caveat}`]] : [];
}

const spaced = (...sections: TextPart[][]): TextPart[] =>
  sections.flatMap((parts, index) => (index === 0 ? parts : ["\n\n", ...parts]));

export const incidentsMessage = (overview: Overview): Message =>
  messageOf(spaced(incidentRows(overview), ...watchSections(overview)));

export function statusMessage(overview: Overview): Message {
  const { contexts } = overview;
  const count = `: ${contexts.length} open, ${contexts.filter(needsPerson).length} waiting for a person.`;
  return messageOf(
    spaced([{ bold: "Incidents" }, count], onCall(overview), vehicleRows(overview), feedRows(overview)),
  );
}

/** What the next shift must know. */
export function handoverMessage(overview: Overview): Message {
  const { fleet, now, vehicles, feeds } = overview;
  const notes = fleet.notes
    .filter(({ from, to }) => from <= now && now < to)
    .slice(0, MOST_INCIDENTS)
    .map(({ vehicle, text, to }) => `\n• ${vehicle}, until ${formatUtc(to, now)}: ${defuseText(text, 200)}`);
  const troubles = [
    ...feeds.flatMap(({ feed, trouble }) => (trouble ? [`\n• ${feed}: ${trouble}`] : [])),
    ...vehicles.flatMap(({ name, link }) =>
      link !== "manual" && link.heardAt === undefined ? [`\n• ${name}: no telemetry`] : [],
    ),
  ];
  return messageOf(
    spaced(
      [{ bold: `📟 Handover, ${formatUtc(now)}` }],
      incidentRows(overview),
      ...(notes.length > 0 ? [[{ bold: "Mission notes in force" }, notes.join("")]] : []),
      ...(troubles.length > 0 ? [[{ bold: "Not healthy" }, troubles.join("")]] : []),
    ),
  );
}

/** A flight rule that waits for an approver, and the address of its card. */
export interface WaitingRule {
  entry: RuleEntry;
  url?: string;
}

function ruleRows(rules: WaitingRule[]): TextPart[] {
  const rows = rules
    .slice(0, MOST_INCIDENTS)
    .flatMap(({ entry: { id, checked, state }, url }): TextPart[] => [
      "\n• ",
      { bold: id, url },
      ` ${defuseText(checked?.rule.name ?? "", 100)}: ${state === "approved" ? "approved, to be published" : "needs a review"}`,
    ]);
  const more = rules.length > MOST_INCIDENTS ? [`\n…and ${rules.length - MOST_INCIDENTS} more`] : [];
  return [{ bold: "Flight rules that wait for you" }, ...rows, ...more];
}

export function homeView(overview: Overview, user: string, rules: WaitingRule[] = []): HomeView {
  const { fleet, contexts, now } = overview;
  // `paged` holds only the last page, and one to the backup does not relieve the engineer on call.
  const asked = ({ incident: { paged } }: IncidentContext) =>
    paged.includes(user) || (paged.length > 0 && onCallNow(fleet, now).includes(user));
  const mine = isApprover(fleet, user)
    ? contexts.filter((context) => needsPerson(context) && asked(context))
    : [];
  const sections = [
    [{ bold: "Needs you now" }, ...listed({ ...overview, contexts: mine }, "Nothing.")],
    ...(rules.length > 0 ? [ruleRows(rules)] : []),
    incidentRows(overview),
    ...watchSections(overview),
    onCall(overview),
    vehicleRows(overview),
    feedRows(overview),
  ];
  const blocks = sections.flatMap((parts): KnownBlock[] => [richText(parts), { type: "divider" }]);
  return {
    type: "home",
    blocks: [...blocks, footnote(`As of ${formatUtc(now)}. Tap an incident for its card.`)],
  };
}

export const strangersHome = (): HomeView => ({
  type: "home",
  blocks: [paragraph("This page is for the people listed in the fleet.")],
});
