import { listOpenIncidents } from "../../ports/logs.ts";
import { submitToIncident } from "../../submit.ts";
import { firstFew, type Message, messageOf } from "../../views/text.ts";
import { describeWatchList } from "../../views/watch-list.ts";
import { refusalMessage } from "../private-replies.ts";
import type { SlashCall } from "./subcommand.ts";

const MAX_LINES = 100;

/** Posts the card of a yellow approach or, with no id, lists those that have none. It decides nothing, so anybody may. */
export async function answerCard({ services, text }: SlashCall): Promise<Message> {
  if (text === "") {
    const { title, lines, caveat } = describeWatchList(
      await listOpenIncidents(services.logs),
      services.now(),
    );
    if (lines.length === 0) return messageOf(["No yellow approach is without a card."]);
    return messageOf([
      { bold: title },
      ...firstFew(lines, MAX_LINES).map((line) => `\n${line}`),
      `\n${caveat}`,
    ]);
  }
  const incidentId = await services.logs.spellId(text);
  const refusal = await submitToIncident(services, { type: "requestCard", incidentId });
  return refusal ? refusalMessage(refusal) : messageOf([`The card of ${incidentId} is on its way.`]);
}
