import { WebAPIPlatformError, type WebClient } from "@slack/web-api";

/** One of the bot's messages, by what it was posted with. */
interface KeyedPost {
  key: string;
  nonce?: string;
}

/** A channel, or with `ts` one of its threads. */
interface SlackConversation {
  channel: string;
  ts?: string;
}

interface SlackMessage {
  ts?: string;
  user?: string;
  metadata?: { event_payload?: Partial<KeyedPost> };
}

/** The conversation was deleted or the bot was removed from it, so asking again would not help. */
const GONE = ["thread_not_found", "channel_not_found", "not_in_channel"];

/** What the bot has posted after `afterTs`, in one page of each conversation. */
export async function readOwnPosts(
  client: WebClient,
  conversations: SlackConversation[],
  afterTs: string,
): Promise<KeyedPost[]> {
  const { user_id: ownUserId } = await client.auth.test();
  const pages = await Promise.all(conversations.map((one) => readPage(client, one, afterTs)));
  return pages.flat().flatMap(({ ts, user, metadata }) => {
    const { key, nonce } = metadata?.event_payload ?? {};
    // Slack gives a thread's parent whatever its age.
    return key && user === ownUserId && Number(ts) > Number(afterTs) ? [{ key, nonce }] : [];
  });
}

async function readPage(
  { conversations }: WebClient,
  { channel, ts }: SlackConversation,
  oldest: string,
): Promise<SlackMessage[]> {
  const query = { channel, oldest, limit: 999, include_all_metadata: true };
  try {
    const page = await (ts ? conversations.replies({ ...query, ts }) : conversations.history(query));
    return page.messages ?? [];
  } catch (error) {
    if (error instanceof WebAPIPlatformError && GONE.includes(error.data.error)) return [];
    throw error;
  }
}
