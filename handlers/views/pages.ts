import type { Instant } from "../../physics/time.ts";
import { governingAssessment } from "../../policy/conjunction/approach.ts";
import { type Fleet, nameOf } from "../../policy/fleet/fleet.ts";
import type { IncidentContext } from "../../policy/incident/context.ts";
import { openOffer } from "../../policy/incident/incident.ts";
import { wakesSomebody } from "../../policy/paging/page-limit.ts";
import { openVisit } from "../../policy/procedure/sequence.ts";
import type { StoredEvent } from "../ports/logs.ts";
import type { PagerAlert } from "../ports/pager.ts";
import { renderCard } from "./card/card.ts";
import { defuseText } from "./text.ts";
import type { Transition } from "./thread/reply.ts";
import { renderReplies } from "./thread/thread.ts";

// The pager is a view of the log, as the thread is.

type Step = Transition<StoredEvent>;

/** An event that should wake somebody, and what has come of it. */
export interface Page {
  turn: Step;
  /** The version of its event. */
  version: number;
  at: Instant;
  people: string[];
  state: "ringing" | "acknowledged" | "resolved";
}

function isAnswer({ event }: Step): boolean {
  if (["Approved", "Rejected", "Resolved"].includes(event.type)) return true;
  if (event.type === "Stopped") return event.cause === "aborted";
  return (
    (event.type === "CommandMoved" || event.type === "StepAnswered" || event.type === "Closed") &&
    event.by !== undefined
  );
}

/** A page that asks for something ends when the need does. One that reports an action or a failure waits for a person. */
function isOutlived({ event, after: then }: Step, { event: next, after }: Step): boolean {
  const closed = after.closedAt !== undefined;
  switch (event.type) {
    case "Escalated":
    case "HandedOver":
      return closed || !after.escalation;
    case "Approved":
      return openOffer(after)?.number !== then.offer?.number;
    case "StepAnswered":
      return openVisit(after.sequence)?.step !== event.step;
    case "LastCallMade":
      return (
        closed ||
        governingAssessment(after)?.level === "yellow" ||
        governingAssessment(after)?.level === "green"
      );
    case "CommandOverdue":
    case "CommandMoved":
      return next.type === "CommandMoved" && next.commandId === event.commandId && next.status === "done";
    default:
      return false;
  }
}

/** The page that a chain of failed deliveries began with. */
function originOf(turn: Step, transitions: Step[]): Step {
  const { event } = turn;
  const failed = event.type === "PageFailed" && transitions.find((one) => one.event.version === event.of);
  return failed ? originOf(failed, transitions) : turn;
}

function stateOf(turn: Step, transitions: Step[]): Page["state"] {
  const origin = originOf(turn, transitions);
  const later = transitions.filter(({ event }) => event.version > origin.event.version);
  if (later.some((next) => isAnswer(next) || isOutlived(origin, next))) return "resolved";
  return later.some(({ event }) => event.type === "Acknowledged") ? "acknowledged" : "ringing";
}

export const pagesOf = (transitions: Step[]): Page[] =>
  transitions
    .filter(({ event }) => wakesSomebody(event))
    .map((turn) => {
      const { version, at, page: people = [] } = turn.event;
      return { turn, version, at, people, state: stateOf(turn, transitions) };
    });

/** A message's push text without Slack's markup. Leading and trailing mentions only say whom it is for. */
export const withoutMarkup = (text: string, fleet: Fleet): string =>
  text
    .replace(/^(<@\w+> ?)+|(\s<@\w+>)+$/g, "")
    .replace(/<@(\w+)>/g, (_, id) => nameOf(fleet, id))
    .replaceAll("&amp;", "&")
    .replace(/\s+/g, " ")
    .trim();

/** PagerDuty cuts an incident's title at 255 characters, and the id at its end must survive. */
export const TITLE_LENGTH = 190;

/** Each page has a key of its own, because a pager stays silent for a key that somebody has acknowledged. */
export const pageKey = ({ turn: { event } }: Page): string =>
  `gonogo/${event.incidentId}/${event.version}-${event.hash.slice(0, 8)}`;

export function toPagerAlert(page: Page, transitions: Step[], context: IncidentContext): PagerAlert {
  const { fleet, incident } = context;
  const origin = originOf(page.turn, transitions);
  const [reply] = origin.before.announced ? renderReplies([origin]) : [];
  const card = withoutMarkup(renderCard(context).text, fleet);
  const said = reply ? withoutMarkup(reply.message.text, fleet) : card;
  return {
    key: pageKey(page),
    people: page.people,
    summary: `${defuseText(said, TITLE_LENGTH)} [${incident.id}]`,
    source: incident.vehicle,
    channel: fleet.channel,
    details: { page: said, card, for: page.people.map((id) => nameOf(fleet, id)).join(", ") },
  };
}

/** The incident that a page was about, from what the pager says of it. Not every event of a pager has the key. */
export const incidentOfPage = (key: string, title: string): string | undefined =>
  (/^gonogo\/(\P{C}+)\/[^/]+$/u.exec(key) ?? / \[([^[\]\p{C}]+)\]$/u.exec(title))?.[1];
