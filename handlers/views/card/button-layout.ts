import type { ActionsBlock, Button, KnownBlock } from "@slack/types";
import { button } from "./buttons.ts";

// A phone's card has room for four buttons. Any more are under Other options.

const MOST_ON_CARD = 4;

/** These keep their place, whatever else there is. */
const PINNED = ["approve", "reject", "abort", "on_it"];

const isOptions = ({ action_id }: Button): boolean => action_id === "options";

export const listButtons = (blocks: KnownBlock[] = []): Button[] =>
  blocks
    .flatMap((block) => (block.type === "actions" ? block.elements : []))
    .filter((element): element is Button => element.type === "button");

export const optionsButton = (incidentId: string): Button =>
  button("options", "Other options", { incidentId });

/** Divides an incident's buttons, which come most important first, between its card and Other options. */
export function divideButtons(incidentId: string, all: Button[]): { onCard: Button[]; others: Button[] } {
  if (all.length <= MOST_ON_CARD) return { onCard: all, others: [] };
  const rank = ({ action_id = "" }: Button) => (PINNED.includes(action_id) ? 0 : 1);
  const others = all
    .filter((one) => !isOptions(one))
    .sort((a, b) => rank(a) - rank(b))
    .slice(MOST_ON_CARD - 1);
  const kept = all.filter((one) => !others.includes(one));
  return { onCard: kept.some(isOptions) ? kept : [...kept, optionsButton(incidentId)], others };
}

/** As few rows as Slack allows: an action id can be in a row only once. */
export function arrangeInRows(buttons: Button[]): ActionsBlock[] {
  const rows: Button[][] = [];
  for (const one of buttons) {
    const row = rows.at(-1);
    if (row?.every(({ action_id }) => action_id !== one.action_id)) row.push(one);
    else rows.push([one]);
  }
  return rows.map((elements) => ({ type: "actions", elements }));
}
