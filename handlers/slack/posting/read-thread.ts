import type { WebClient } from "@slack/web-api";
import type { Services } from "../../ports/services.ts";
import type { Posted } from "./poster.ts";

const THREAD_MESSAGES = 15;

/** The end of a thread, as context for a model. Its work is still worth doing without it. */
export async function readThread(
  { log }: Pick<Services, "log">,
  client: WebClient,
  { channel, ts }: Posted,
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
