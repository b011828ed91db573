import { isUnknownAlert } from "../../../agent/facts/event.ts";
import { type Instant, MINUTE } from "../../../physics/time.ts";
import { evolveIncident, openIncident } from "../../../policy/engine/evolve.ts";
import type { Incident } from "../../../policy/incident/incident.ts";
import type { StoredEvent } from "../../ports/logs.ts";
import { buttonRow, buttonWith } from "../card/buttons.ts";
import { summaryOf, summaryParts } from "../record/summary.ts";
import { footnote, type Message, messageOf, richText, type TextPart } from "../text.ts";
import { ADVICE_REPLIES } from "./advice-replies.ts";
import { COMMAND_REPLIES } from "./command-replies.ts";
import { CONJUNCTION_REPLIES } from "./conjunction-replies.ts";
import { CONTACT_REPLIES } from "./contact-replies.ts";
import { DECISION_REPLIES } from "./decision-replies.ts";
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

/** An incident's replies, each known by its event's version. The reply that ends an incident carries its summary. */
export function renderReplies(turns: Transition<StoredEvent>[]): { version: number; message: Message }[] {
  const alertTimes: Instant[] = [];
  return turns.flatMap((turn, index) => {
    const lines =
      turn.event.type === "AlertReceived" && !turn.event.worse && !turn.event.renewed
        ? alertLines(turn, alertTimes)
        : lineFor(turn);
    return lines.map(({ version, parts, blocks = [], broadcast }) => {
      const summary = ends(turn) ? summaryParts(summaryOf(turns.slice(0, index + 1))) : [];
      const exporting = buttonRow(
        ends(turn) && buttonWith("export", "Export", { incidentId: turn.after.id }),
        ends(turn) &&
          isUnknownAlert(turn.after) &&
          buttonWith("draft_runbook", "Draft a runbook", { incidentId: turn.after.id }),
      );
      return {
        version,
        message: { ...messageOf([...parts, ...summary], ...blocks, ...exporting), broadcast },
      };
    });
  });
}

/** A page is read in the channel or at the end of its thread, and the buttons that answer it may be screens away. */
export const withCardLink = (message: Message, url: string | undefined): Message =>
  url ? { ...message, blocks: [...message.blocks, richText([{ bold: "Go to the card", url }])] } : message;
