import type { KnownBlock } from "@slack/types";
import { formatUtc } from "../../../policy/figures.ts";
import type { IncidentContext } from "../../../policy/incident/context.ts";
import { buttonRow, buttonWith } from "../card/buttons.ts";
import { describeStatus } from "../card/status.ts";
import { defuseText, footnote, type Message, messageOf, richText, type TextPart } from "../text.ts";
import { type CardUrls, describeTopic } from "./overview.ts";

// The latest incidents, for whoever wants their record.

export const HOME_EXPORT = "home_export";

function recentRow(context: IncidentContext, urls: CardUrls): TextPart[] {
  const { incident } = context;
  const outcome = defuseText(describeStatus(context).headline, 100);
  return [
    { bold: incident.id, url: urls.get(incident.id) },
    ` ${describeTopic(incident)}\nOpened ${formatUtc(incident.openedAt)}; ${outcome}.`,
  ];
}

/** Home's list. `exported` is the one whose files the reader has just asked for. */
export function recentBlocks(recent: IncidentContext[], urls: CardUrls, exported?: string): KnownBlock[] {
  if (recent.length === 0) return [];
  const rows = recent.flatMap((context): KnownBlock[] => {
    const { id } = context.incident;
    const row = recentRow(context, urls);
    return id === exported
      ? [richText([...row, "\n✓ The export is in ", { bold: "its thread", url: urls.get(id) }, "."])]
      : [richText(row), ...buttonRow(buttonWith(HOME_EXPORT, `Export ${id}`, { incidentId: id }))];
  });
  return [
    richText([{ bold: "Recently ended" }]),
    ...rows,
    footnote("For any other, say /gonogo export ID, or /gonogo export NAME for a vehicle's latest."),
  ];
}

/** The answer to `/gonogo export` without an id. */
export const recentMessage = (recent: IncidentContext[], urls: CardUrls, vehicle?: string): Message =>
  messageOf([
    { bold: `The latest incidents${vehicle ? ` of ${vehicle}` : ""}` },
    ...recent.flatMap((context) => ["\n\n", ...recentRow(context, urls)]),
    recent.length > 0 ? "\n\nFor the record of one, say /gonogo export ID." : "\nNone has had a card.",
  ]);
