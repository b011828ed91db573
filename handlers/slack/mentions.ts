import type { App } from "@slack/bolt";
import type { WebClient } from "@slack/web-api";
import { isListed } from "../../policy/fleet/fleet.ts";
import type { Services } from "../ports/services.ts";
import { type DecisionServices, submitToIncident } from "../submit.ts";
import { type Message, messageOf } from "../views/text.ts";
import { refusalMessage, replyPrivately, unescapeSlackText } from "./private-replies.ts";

type Needs = DecisionServices & Pick<Services, "posts" | "log" | "receipts" | "threads">;

const LONGEST_QUESTION = 1000;
const THREAD_MESSAGES = 15;

/** The end of a thread, as context. A question is still worth answering without it. */
async function readThread(
  { log }: Pick<Services, "log">,
  client: WebClient,
  channel: string,
  ts: string,
): Promise<string> {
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
export function listenToMentions(app: App, services: Needs): void {
  app.event("app_mention", async ({ event, client, body }) => {
    const { user, channel, ts, thread_ts: threadTs } = event;
    if (!user || event.bot_id) return;
    const text = unescapeSlackText(event.text.replace(/<@\w+(\|[^>]*)?>/g, ""));
    const incidentId = threadTs && (await services.posts.cardAt(channel, threadTs));

    async function put(): Promise<Message | undefined> {
      if (!user || !threadTs || !incidentId) return messageOf(["Ask in the thread of an incident's card."]);
      if (body.is_ext_shared_channel && !isListed(services.fleet, user))
        return messageOf(["In a shared channel, only the people listed in the fleet can ask."]);
      if (text.length > LONGEST_QUESTION)
        return messageOf([`Ask in at most ${LONGEST_QUESTION} characters.`]);
      await services.threads.save(ts, await readThread(services, client, channel, threadTs));
      const refusal = await submitToIncident(services, {
        type: "recordQuestion",
        incidentId,
        question: { id: ts, asker: user, text },
      });
      return refusal && refusalMessage(refusal);
    }

    // Slack delivers an event again if its ack is lost. The log catches a repeated question, and this receipt a repeated refusal.
    const receipt = `mention:${channel}:${ts}`;
    if (await services.receipts.find(receipt)) return;
    const problem = await put();
    await services.receipts.save(receipt, user);
    if (problem) await replyPrivately(client, { user, channel, threadTs }, problem);
  });
}
