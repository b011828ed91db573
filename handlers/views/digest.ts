import { faultOf } from "../../policy/anomaly/fault.ts";
import { governingAssessment } from "../../policy/conjunction/approach.ts";
import type { IncidentContext } from "../../policy/incident/context.ts";
import type { DigestEntry } from "../ports/posting.ts";
import { riskPhrase, topicOf } from "./phrases.ts";
import { defuseText, type Message, messageOf, paragraph, people, plain } from "./text.ts";

export const SHOW_CARDS = "show_cards";

const LINES_A_BLOCK = 20;
const LINE_CHARS = 140;

/** An incident in one line, for when Slack cannot take its card. */
export function entryOf({ incident }: IncidentContext): DigestEntry {
  const { id, closedAt } = incident;
  const fault = faultOf(incident);
  const warning = governingAssessment(incident);
  const about = warning
    ? `${warning.level}, ${riskPhrase(warning.risk, warning)}, ${warning.other.name}`
    : (fault?.alerts.at(-1)?.summary ?? fault?.name ?? topicOf(incident));
  const open = closedAt === undefined;
  return {
    incidentId: id,
    line: defuseText(`${id}${open ? "" : " (closed)"}: ${about}`.replace(/\s+/g, " "), LINE_CHARS),
    paged: open && incident.escalation ? incident.paged : [],
  };
}

/** One message in place of many cards. It mentions everyone whom they would have. */
export function digestMessage(id: string, entries: DigestEntry[]): Message {
  const paged = [...new Set(entries.flatMap((entry) => entry.paged))];
  const lists = entries
    .map((_, index) => entries.slice(index * LINES_A_BLOCK, (index + 1) * LINES_A_BLOCK))
    .filter((some) => some.length > 0)
    .map((some) => paragraph(some.map(({ line }) => line).join("\n")));
  return messageOf(
    [
      { bold: `📚 ${entries.length} ${entries.length === 1 ? "incident" : "incidents"} without a card.` },
      " Too much came at once for Slack to take. None is red or waits for a go. ",
      ...people(paged, " "),
    ],
    ...lists,
    {
      type: "actions",
      elements: [{ type: "button", action_id: SHOW_CARDS, text: plain("Post their cards"), value: id }],
    },
  );
}
