import type { KnownBlock } from "@slack/types";
import { formatUtc } from "../../../policy/figures.ts";
import type { IncidentContext } from "../../../policy/incident/context.ts";
import { buttonWith } from "../card/buttons.ts";
import { describeStatus } from "../card/status.ts";
import {
  defuseText,
  footnote,
  type Message,
  markup,
  messageOf,
  richText,
  type TextPart,
  toMarkup,
} from "../text.ts";
import { type CardUrls, describeTopic } from "./overview.ts";

// The latest incidents, for whoever wants their record.

export const HOME_EXPORT = "home_export";

const describeOutcome = (context: IncidentContext): string =>
  `${describeTopic(context.incident)}: ${defuseText(describeStatus(context).headline, 100)}`;

/** Home's list. `exported` is the one whose files the reader has just asked for. */
export function recentBlocks(recent: IncidentContext[], urls: CardUrls, exported?: string): KnownBlock[] {
  if (recent.length === 0) return [];
  const rows = recent.flatMap((context): KnownBlock[] => {
    const { id, openedAt } = context.incident;
    const url = urls.get(id);
    const name = url ? `<${url}|${toMarkup([id])}>` : toMarkup([id]);
    const thread = url ? `<${url}|its thread>` : "its thread";
    const news = id === exported ? `\n✓ The export is in ${thread}.` : "";
    return [
      {
        type: "section",
        text: markup(`*${name}*, ${formatUtc(openedAt)}${news}`),
        accessory: buttonWith(HOME_EXPORT, "Export", { incidentId: id }),
      },
      footnote(describeOutcome(context)),
    ];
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
    ...recent.flatMap((context): TextPart[] => {
      const { id, openedAt } = context.incident;
      return [
        "\n• ",
        { bold: id, url: urls.get(id) },
        `, ${formatUtc(openedAt)}\n${describeOutcome(context)}`,
      ];
    }),
    recent.length > 0 ? "\n\nFor the record of one, say /gonogo export ID." : "\nNone has had a card.",
  ]);
