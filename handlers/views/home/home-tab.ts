import type { HomeView, KnownBlock } from "@slack/types";
import { formatUtc } from "../../../policy/figures.ts";
import { isApprover } from "../../../policy/fleet/fleet.ts";
import type { RuleEntry } from "../../../policy/flight-rules/rule-set.ts";
import type { IncidentContext } from "../../../policy/incident/context.ts";
import { openOffer } from "../../../policy/incident/incident.ts";
import { defuseText, footnote, paragraph, richText, type TextPart } from "../text.ts";
import { listNames } from "./lists.ts";
import { noteSection } from "./mission-notes.ts";
import {
  type CardUrls,
  feedSection,
  incidentRows,
  lockSection,
  type Overview,
  onCallSection,
  vehicleSection,
  watchSection,
} from "./overview.ts";
import { needsPerson } from "./ranking.ts";
import { recentBlocks } from "./recent.ts";

/** A flight rule that waits for an approver, and the address of its card. */
export interface WaitingRule {
  entry: RuleEntry;
  url?: string;
}

/** One person's Home tab. */
interface HomeContents {
  overview: Overview;
  user: string;
  rules: WaitingRule[];
  recent: IncidentContext[];
  urls: CardUrls;
  exported?: string;
}

/** Each row's link costs a call to Slack. */
const ROWS = 25;
const MOST_IDS = 500;
const MOST_RULES = 10;
const MOST_YELLOWS = 10;
const MOST_VEHICLES = 100;

/** Any approver can answer any card, except one that has their approval already. */
function splitByNeed({ fleet, contexts }: Overview, user: string) {
  const isMine = (context: IncidentContext) =>
    isApprover(fleet, user) &&
    needsPerson(context) &&
    !openOffer(context.incident)?.approvedBy.includes(user);
  return { mine: contexts.filter(isMine), others: contexts.filter((context) => !isMine(context)) };
}

/** The open incidents that get a row, and so a link. */
export const listHomeRows = (overview: Overview, user: string): IncidentContext[] =>
  Object.values(splitByNeed(overview, user)).flatMap((contexts) => contexts.slice(0, ROWS));

function ruleSection(rules: WaitingRule[]): TextPart[] {
  const rows = rules
    .slice(0, MOST_RULES)
    .flatMap(({ entry: { id, checked, state }, url }): TextPart[] => [
      "\n• ",
      { bold: id, url },
      ` ${defuseText(checked?.rule.name ?? "", 100)}: ${state === "approved" ? "approved, to be published" : "needs a review"}`,
    ]);
  const rest = rules.slice(MOST_RULES).map(({ entry }) => entry.id);
  const more = rest.length > 0 ? ["\nAlso ", ...listNames(rest)] : [];
  return rules.length > 0 ? [{ bold: "Flight rules that wait for you" }, ...rows, ...more] : [];
}

export function homeView({ overview, user, rules, recent, urls, exported }: HomeContents): HomeView {
  const { fleet, now } = overview;
  const { mine, others } = splitByNeed(overview, user);
  const list = (contexts: IncidentContext[], none: string): TextPart[] =>
    contexts.length > 0 ? incidentRows(contexts, urls, { rows: ROWS, ids: MOST_IDS }) : [`\n${none}`];
  const sections = [
    lockSection(overview),
    [
      { bold: "Needs you now" },
      ...list(mine, isApprover(fleet, user) ? "Nothing." : "Nothing: only approvers decide."),
    ],
    [{ bold: mine.length > 0 ? "Other open incidents" : "Open incidents" }, ...list(others, "None.")],
    ruleSection(rules),
    noteSection(fleet, now, ROWS),
    watchSection(overview, MOST_YELLOWS),
    onCallSection(overview),
    vehicleSection(overview, MOST_VEHICLES),
    feedSection(overview),
  ];
  return {
    type: "home",
    blocks: [
      footnote(`As of ${formatUtc(now)}. Tap an incident for its card.`),
      ...sections
        .filter((parts) => parts.length > 0)
        .flatMap((parts): KnownBlock[] => [richText(parts), { type: "divider" }]),
      ...recentBlocks(recent, urls, exported),
    ],
  };
}

export const strangersHome = (): HomeView => ({
  type: "home",
  blocks: [paragraph("This page is for the people listed in the fleet.")],
});
