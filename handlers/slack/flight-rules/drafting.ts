import { randomUUID } from "node:crypto";
import type { App } from "@slack/bolt";
import { Conversation } from "../../../agent/model/conversation.ts";
import { catchOutage } from "../../../agent/model/model.ts";
import { draftRule } from "../../../agent/rule-draft.ts";
import { vehicleNamed } from "../../../policy/fleet/fleet.ts";
import type { Vehicle } from "../../../policy/fleet/vehicle.ts";
import { findRuleObstacle } from "../../../policy/flight-rules/effects.ts";
import { MAX_RATIONALE } from "../../../policy/flight-rules/rule.ts";
import { recordSuggestion } from "../../flight-rules.ts";
import type { Services } from "../../ports/services.ts";
import { buttonRow } from "../../views/card/buttons.ts";
import { ruleButton, ruleSetMessage } from "../../views/flight-rules/card.ts";
import type { RuleSuggestion } from "../../views/flight-rules/form.ts";
import { type Message, messageOf } from "../../views/text.ts";
import { OUTAGE } from "../../views/thread/advice-replies.ts";
import { replyPrivately, unescapeSlackText } from "../private-replies.ts";

type Needs = Pick<
  Services,
  "now" | "fleet" | "agent" | "logs" | "rules" | "posts" | "receipts" | "ruleSuggestions"
>;

const IN_A_THREAD = /^(?:flight )?rule(?::|\s*$)(.*)/is;

/** What the form begins with, and what to tell its author. */
interface Beginning {
  start: RuleSuggestion;
  says: string;
  model?: string;
}

async function suggestRule(services: Needs, vehicle: Vehicle, words: string): Promise<Beginning> {
  const { agent } = services;
  const byHand = {
    start: { rationale: words },
    says: `Fill in the form to try a flight rule for ${vehicle.name}.`,
  };
  if (!agent || words === "") return byHand;
  const conversation = new Conversation(agent);
  const beginning = await catchOutage<Beginning>(
    async () => ({
      start: await draftRule(conversation, vehicle, words),
      model: conversation.spent.models.join(", "),
      says: "A model has filled in what it could of the form. Check each part, because you are the rule's author.",
    }),
    ({ cause }) => ({ ...byHand, says: `There is no draft: ${OUTAGE[cause]}. ${byHand.says}` }),
  );
  await recordSuggestion(services, vehicle.name, conversation.spent);
  return beginning;
}

/** The private answer to somebody who wants a rule. Nothing is drafted until they submit the form. */
export async function beginRule(
  services: Needs,
  vehicle: Vehicle,
  words: string,
  incidentId?: string,
): Promise<Message> {
  if (words === "" && !incidentId) return ruleSetMessage(await services.rules.load(vehicle.name));
  const obstacle = findRuleObstacle(vehicle);
  if (obstacle) return messageOf([obstacle]);
  if (words.length > MAX_RATIONALE)
    return messageOf([`Describe the rule in at most ${MAX_RATIONALE} characters.`]);

  const { start, says, model } = await suggestRule(services, vehicle, words);
  const suggestionId = `rule-suggestion:${randomUUID()}`;
  await services.ruleSuggestions.save(suggestionId, start);
  return messageOf(
    [says],
    ...buttonRow(
      ruleButton("rule_write", "Open the form…", { vehicle: vehicle.name, incidentId, suggestionId, model }),
    ),
  );
}

/** Slack allows no slash command in a thread, so there a rule begins with a reply of "rule: …". */
export function listenToRuleDescriptions(app: App, services: Needs): void {
  app.event("message", async ({ event, client }) => {
    if (event.subtype !== undefined || event.bot_id || !event.thread_ts) return;
    const { user, channel, ts, thread_ts: threadTs, text = "" } = event;
    const words = IN_A_THREAD.exec(unescapeSlackText(text))?.[1]?.trim();
    const incidentId = words === undefined ? undefined : await services.posts.cardAt(channel, threadTs);
    const found = incidentId === undefined ? undefined : await services.logs.find(incidentId);
    const vehicle = found && vehicleNamed(services.fleet, found.state.id);
    // Slack delivers an event again if its ack is lost.
    const receipt = `rule-words:${channel}:${ts}`;
    if (!vehicle || (await services.receipts.find(receipt))) return;
    await services.receipts.save(receipt, user);
    await replyPrivately(
      client,
      { user, channel, threadTs },
      await beginRule(services, vehicle, words ?? "", incidentId),
    );
  });
}
