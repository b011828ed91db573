import type { App } from "@slack/bolt";
import type { WebClient } from "@slack/web-api";
import { isListed } from "../../policy/fleet/fleet.ts";
import { threadKey } from "../jobs/consult.ts";
import type { Desk } from "../ports.ts";
import { tell } from "../submit.ts";
import { type Message, messageOf } from "../views/text.ts";
import { answer, refusalMessage } from "./answers.ts";
import { typed } from "./entered.ts";

const LONGEST_QUESTION = 1000;
const THREAD_MESSAGES = 15;

/** The end of a thread, as context. A question is still worth answering without it. */
async function threadOf({ log }: Desk, client: WebClient, channel: string, ts: string): Promise<string> {
  try {
    const { messages = [] } = await client.conversations.replies({ channel, ts, limit: 200 });
    return messages
      .slice(-THREAD_MESSAGES)
      .map(({ bot_id, text = "" }) => `${bot_id ? "Gonogo" : "A person"}: ${text.slice(0, 300)}`)
      .join("\n");
  } catch (error) {
    log.warn({ err: error }, "a thread could not be read");
    return "";
  }
}

/** A mention in an incident's thread is a question. It is stored, and the model's queue answers it. */
export function listenToMentions(app: App, desk: Desk): void {
  app.event("app_mention", async ({ event, client, body }) => {
    const { user, channel, ts, thread_ts: threadTs } = event;
    if (!user || event.bot_id) return;
    const text = typed(event.text.replace(/<@\w+(\|[^>]*)?>/g, ""));
    const incidentId = threadTs && (await desk.posts.cardAt(channel, threadTs));

    async function put(): Promise<Message | undefined> {
      if (!user || !threadTs || !incidentId) return messageOf(["Ask in the thread of an incident's card."]);
      if (body.is_ext_shared_channel && !isListed(desk.fleet, user))
        return messageOf(["In a shared channel, only the people listed in the fleet can ask."]);
      if (text.length > LONGEST_QUESTION)
        return messageOf([`Ask in at most ${LONGEST_QUESTION} characters.`]);
      await desk.messages.keep(threadKey(ts), await threadOf(desk, client, channel, threadTs));
      const refusal = await tell(desk, {
        type: "question",
        incidentId,
        question: { id: ts, asker: user, text },
      });
      return refusal && refusalMessage(refusal);
    }

    // Slack delivers an event again if its ack is lost. The log tells repeats of a question, and this of a refusal.
    const receipt = `mention:${channel}:${ts}`;
    if (await desk.messages.find(receipt)) return;
    const problem = await put();
    await desk.messages.keep(receipt, user);
    if (problem) await answer(client, { user, channel, threadTs }, problem);
  });
}
