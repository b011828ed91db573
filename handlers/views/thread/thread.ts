import { isDeepStrictEqual } from "node:util";
import type { KnownBlock } from "@slack/types";
import { type Instant, MINUTE } from "../../../physics/time.ts";
import { evolveIncident, openIncident } from "../../../policy/engine/evolve.ts";
import type { Incident } from "../../../policy/incident/incident.ts";
import { wakesSomebody } from "../../../policy/paging/page-limit.ts";
import type { StoredEvent } from "../../ports/logs.ts";
import { footnote, type Message, messageOf, richText, type TextPart } from "../text.ts";
import { ADVICE_REPLIES } from "./advice-replies.ts";
import { COMMAND_REPLIES } from "./command-replies.ts";
import { CONJUNCTION_REPLIES } from "./conjunction-replies.ts";
import { CONTACT_REPLIES } from "./contact-replies.ts";
import { DECISION_REPLIES } from "./decision-replies.ts";
import { summaryMessage, tellWoken } from "./endings.ts";
import { INCIDENT_REPLIES } from "./incident-replies.ts";
import { PLANNED_BURN_REPLIES } from "./planned-burn-replies.ts";
import { PROVIDER_SCREENING_REPLIES } from "./provider-screening-replies.ts";
import type { ReplyTable, ThreadReply, Transition } from "./reply.ts";

/** Each kind of event is worded, or kept silent, in exactly one place. */
const REPLIES: ReplyTable = {
  ...INCIDENT_REPLIES,
  ...CONJUNCTION_REPLIES,
  ...PLANNED_BURN_REPLIES,
  ...PROVIDER_SCREENING_REPLIES,
  ...DECISION_REPLIES,
  ...COMMAND_REPLIES,
  ...CONTACT_REPLIES,
  ...ADVICE_REPLIES,
};

const FLOOD = { count: 5, within: 5 * MINUTE };

export function replayTransitions(events: StoredEvent[]): Transition<StoredEvent>[] {
  let incident: Incident | undefined;
  return events.flatMap((event) => {
    const before = event.type === "Opened" ? openIncident(event) : incident;
    incident = before && evolveIncident(before, event);
    return before && incident ? [{ event, before, after: incident }] : [];
  });
}

interface Line extends ThreadReply {
  version: number;
  at: Instant;
}

function lineFor(turn: Transition<StoredEvent>): Line[] {
  const { event, before, after } = turn;
  const reply = (REPLIES[event.type] as (turn: Transition) => ThreadReply | undefined)(turn);
  if (!reply) return [];
  // Whoever is paged before the card goes up is mentioned on the card.
  const paged = before.announced ? (event.page ?? []) : [];
  const broadcast = paged.length > 0 || reply.broadcast;
  // In the channel, a reply stands apart from its card.
  const address: TextPart[] = broadcast
    ? [...paged.flatMap((user) => [{ user }, " "]), `${after.vehicle}: `]
    : [];
  return [{ ...reply, parts: [...address, ...reply.parts], broadcast, version: event.version, at: event.at }];
}

/** What the thread says of each event. */
export const describeEvents = (turns: Transition<StoredEvent>[]): Line[] => turns.flatMap(lineFor);

const ends = ({ event, after }: Transition<StoredEvent>): boolean =>
  after.announced && (event.type === "Closed" || event.type === "Resolved");

/** A flood of alerts about one fault gets a few replies, and word that there are more. Notes the time of each. */
function alertLines(turn: Transition<StoredEvent>, earlier: Instant[]): Line[] {
  const { at } = turn.event;
  const recent = earlier.slice(-FLOOD.count).filter((time) => time > at - FLOOD.within).length;
  const [line] = recent < FLOOD.count ? lineFor(turn) : [];
  if (!line) return [];
  earlier.push(at);
  const more = footnote(
    "Alerts are coming fast. Those of the next minutes are in the incident's record, and not here.",
  );
  return [recent === FLOOD.count - 1 ? { ...line, blocks: [more] } : line];
}

interface RenderedReply {
  /** That of its event. */
  version: number;
  message: Message;
  /** What it is to become, now that its buttons answer nothing. */
  withoutButtons?: Message;
}

/** An incident's replies. The one that ends an incident carries its summary. */
export function renderReplies(turns: Transition<StoredEvent>[]): RenderedReply[] {
  const alertTimes: Instant[] = [];
  const latest = turns.at(-1)?.after;
  const woken = new Set<string>();
  return turns.flatMap((turn, index) => {
    const lines =
      turn.event.type === "AlertReceived" && !turn.event.worse && !turn.event.renewed
        ? alertLines(turn, alertTimes)
        : lineFor(turn);
    const told = lines.length > 0 ? tellWoken(turn, woken) : [];
    if (wakesSomebody(turn.event)) for (const id of turn.event.page ?? []) woken.add(id);
    return lines.map(({ version, parts, blocks = [], buttons, broadcast }): RenderedReply => {
      if (ends(turn))
        return {
          version,
          message: { ...summaryMessage(turns.slice(0, index + 1), [...parts, ...told]), broadcast },
        };
      const message = (...more: KnownBlock[]) => ({
        ...messageOf([...parts, ...told], ...blocks, ...more),
        broadcast,
      });
      const offered = buttons?.(turn.after) ?? [];
      const current = latest && latest.closedAt === undefined ? buttons?.(latest) : [];
      const isOutdated = offered.length > 0 && !isDeepStrictEqual(offered, current);
      return { version, message: message(...offered), ...(isOutdated && { withoutButtons: message() }) };
    });
  });
}

/** A page is read in the channel or at the end of its thread, and the buttons that answer it may be screens away. */
export const withCardLink = (message: Message, url: string | undefined): Message =>
  url ? { ...message, blocks: [...message.blocks, richText([{ bold: "Go to the card", url }])] } : message;
