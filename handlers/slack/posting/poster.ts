import { createHash } from "node:crypto";
import { WebAPIPlatformError, WebAPIRequestError, type WebClient } from "@slack/web-api";
import { SECOND } from "../../../physics/time.ts";
import type { Posts } from "../../ports/posting.ts";
import { defuseText, type Message } from "../../views/text.ts";
import type { SlackMethod, SlackRateLimit } from "./rate-limit.ts";

export interface Posted {
  channel: string;
  ts: string;
}

export interface FileToShare {
  ending: string;
  title: string;
  contents: Uint8Array | string;
}

interface Seen {
  ts?: string;
  user?: string;
  metadata?: { event_payload?: { key?: string; digest?: string } };
  files?: { name?: string }[];
}

interface Taken {
  ts: string;
  digest?: string;
}

/** Something to post once. */
interface Posting {
  key: string;
  parent?: Posted;
  call: SlackMethod;
  isIt(message: Seen, doubted: boolean): boolean;
  /** Does the slow part, and gives the call to Slack. */
  prepare(channel: string): Promise<(nonce: string) => Promise<Taken>>;
}

/** A try that has not been heard of is given this long to arrive: the time to begin it, and the client's time-out. */
const ON_ITS_WAY_MS = 15 * SECOND;
const BEGIN_WITHIN_MS = 4 * SECOND;

/** How far back a post whose reply was lost is looked for. */
const MAX_PAGES = 10;

const digestOf = (message: Message): string =>
  createHash("sha256").update(JSON.stringify(message)).digest("hex");

const notYet = (key: string): Error =>
  Object.assign(new Error(`Another try at posting ${key} may still arrive`), { retryAfter: 1 });

const timedOut = (error: unknown): boolean =>
  error instanceof WebAPIRequestError && error.original.name === "TimeoutError";

/** Of a deleted message that had replies, Slack keeps a placeholder, which is not ours to edit. */
const wasDeleted = (error: unknown): boolean =>
  error instanceof WebAPIPlatformError &&
  ["message_not_found", "cant_update_message"].includes(error.data.error);

/**
 * Posts each thing once. Slack has no idempotency key, so the intent is stored first and each post carries its
 * key. If a reply is lost, the next try looks for that key among our own messages before it posts again.
 */
export class Poster {
  readonly #client: WebClient;
  readonly #posts: Posts;
  readonly #channel: () => string;
  readonly #rateLimit: SlackRateLimit | undefined;
  #ownUserId: string | undefined;

  constructor(client: WebClient, posts: Posts, channel: () => string, rateLimit?: SlackRateLimit) {
    this.#client = client;
    this.#posts = posts;
    this.#channel = channel;
    this.#rateLimit = rateLimit;
  }

  /** Posts a message in the channel or, if it is there and has changed, edits it. If it was deleted, it is posted again. */
  async show(key: string, message: Message, { edit }: { edit: boolean }): Promise<Posted> {
    const { digest, ...posted } = await this.#postOnce(key, message);
    if (!edit || digest === digestOf(message)) return posted;
    await this.#rateLimit?.wait("edit");
    return this.#edit(key, posted, message);
  }

  /**
   * Edits a message if it has changed, and gives where it now is. Undefined if the rate limit has no room for that.
   * With `verify` it is edited even if it has not changed, which finds out whether it was deleted.
   */
  async editIfRoom(key: string, message: Message, { verify = false } = {}): Promise<Posted | undefined> {
    const { digest, ...posted } = await this.#postOnce(key, message);
    if (digest === digestOf(message) && !verify) return posted;
    if (this.#rateLimit && !(await this.#rateLimit.take("edit"))) return undefined;
    return this.#edit(key, posted, message);
  }

  async reply(key: string, parent: Posted, message: Message): Promise<void> {
    await this.#postOnce(key, message, parent);
  }

  /** Edits a reply, unless it was deleted. False if the rate limit has no room for that. */
  async editReply(key: string, { text, blocks }: Message): Promise<boolean> {
    const { channel, ts } = (await this.#posts.get(key)) ?? {};
    if (!channel || !ts) return true;
    if (this.#rateLimit && !(await this.#rateLimit.take("edit"))) return false;
    await this.#heeding("edit", this.#client.chat.update({ channel, ts, text, blocks })).catch(
      (error: unknown) => {
        if (!wasDeleted(error)) throw error;
      },
    );
    return true;
  }

  /** A message's address, if Slack gives it. Nothing is worth holding back for want of a link. */
  async linkTo({ channel, ts }: Posted): Promise<string | undefined> {
    const found = await this.#client.chat.getPermalink({ channel, message_ts: ts }).catch(() => undefined);
    return found?.permalink;
  }

  /** Shares files in a thread, under a message if there is one. They are made only if they have not been shared yet. */
  async share(
    key: string,
    parent: Posted,
    make: () => Promise<FileToShare[]>,
    message?: Message,
  ): Promise<void> {
    const stem = `${key.replaceAll("/", "-")}.`;
    const isIt = ({ files }: Seen) => files?.some(({ name }) => name?.startsWith(stem)) ?? false;
    const prepare = async (channel: string) => {
      const file_uploads = (await make()).map(({ ending, title, contents }) => ({
        file: Buffer.from(contents),
        filename: stem + ending,
        title: defuseText(title, 250),
        ...(ending === "png" && { alt_text: defuseText(title, 250) }),
      }));
      return async () => {
        if (file_uploads.length > 0)
          await this.#client.filesUploadV2({
            channel_id: channel,
            thread_ts: parent.ts,
            file_uploads,
            blocks: message?.blocks,
          });
        // Slack gives no ts for a shared file.
        return { ts: parent.ts };
      };
    };
    await this.#once({ key, parent, call: "upload", isIt, prepare });
  }

  async #edit(key: string, posted: Posted, message: Message): Promise<Posted> {
    // Until the edit is confirmed, Slack may show either version.
    await this.#posts.put(key, posted);
    try {
      const { text, blocks } = message;
      await this.#heeding("edit", this.#client.chat.update({ ...posted, text, blocks }));
    } catch (error) {
      if (!wasDeleted(error)) throw error;
      await this.#posts.forget(key, posted.ts);
      return this.show(key, message, { edit: false });
    }
    await this.#posts.put(key, { ...posted, digest: digestOf(message) });
    return posted;
  }

  #postOnce(key: string, message: Message, parent?: Posted): Promise<Posted & Taken> {
    const digest = digestOf(message);
    // After a restore, a reply's key may have been used for other words in the history that was lost.
    const isIt = ({ metadata }: Seen, doubted: boolean) =>
      metadata?.event_payload?.key === key &&
      !(doubted && parent && metadata.event_payload.digest !== digest);
    const prepare = async (channel: string) => async (nonce: string) => {
      const { ts } = await this.#client.chat.postMessage({
        channel,
        text: message.text,
        blocks: message.blocks,
        ...(parent && message.broadcast
          ? { thread_ts: parent.ts, reply_broadcast: true }
          : { thread_ts: parent?.ts }),
        metadata: { event_type: "gonogo_post", event_payload: { key, digest, nonce } },
        unfurl_links: false,
        unfurl_media: false,
      });
      if (!ts) throw new Error("Slack took a message and gave no ts");
      return { ts, digest };
    };
    return this.#once({ key, parent, call: "post", isIt, prepare });
  }

  async #once(posting: Posting): Promise<Posted & Taken> {
    const { key, parent, isIt } = posting;
    const known = await this.#posts.get(key);
    if (known?.ts) {
      // A reply that is older than its parent is in the thread of a message that was deleted and posted again.
      const isLost = parent && Number(known.ts) < Number(parent.ts);
      if (!isLost) return { channel: known.channel, ts: known.ts, digest: known.digest };
      await this.#posts.forget(key, known.ts);
    }
    const channel = parent?.channel ?? this.#channel();
    const doubted = await this.#posts.doubted(key);
    const mayBeThere = doubted || (known?.channel === channel && !known.ts);
    const found = mayBeThere ? await this.#search(channel, parent, (seen) => isIt(seen, doubted)) : undefined;
    if (!found && known?.posting) throw notYet(key);
    const posted = {
      channel,
      ...(found ? { ts: found } : await this.#try(posting, channel, known?.tries ?? 0)),
    };
    await this.#posts.put(key, posted);
    return posted;
  }

  async #try({ key, call, prepare }: Posting, channel: string, tries: number): Promise<Taken> {
    const post = await prepare(channel);
    await this.#rateLimit?.wait(call);
    const beginBy = performance.now() + BEGIN_WITHIN_MS;
    const nonce = await this.#posts.intend(key, channel, tries, ON_ITS_WAY_MS);
    if (!nonce) throw notYet(key);
    try {
      if (performance.now() > beginBy) throw notYet(key);
      return await this.#heeding(call, post(nonce));
    } catch (error) {
      if (!timedOut(error)) await this.#posts.giveUp(key, tries);
      throw error;
    }
  }

  #heeding<T>(call: SlackMethod, answer: Promise<T>): Promise<T> {
    return answer.catch(async (error) => {
      await this.#rateLimit?.heed(call, error);
      throw error;
    });
  }

  async #search(
    channel: string,
    parent: Posted | undefined,
    isIt: (message: Seen) => boolean,
  ): Promise<string | undefined> {
    this.#ownUserId ??= (await this.#client.auth.test()).user_id;
    const { conversations } = this.#client;
    let cursor: string | undefined;
    for (let page = 0; page < MAX_PAGES; page++) {
      const query = { channel, cursor, limit: 200, include_all_metadata: true };
      await this.#rateLimit?.wait("search");
      const found = await this.#heeding<{ messages?: Seen[]; response_metadata?: { next_cursor?: string } }>(
        "search",
        parent ? conversations.replies({ ...query, ts: parent.ts }) : conversations.history(query),
      );
      const ours = found.messages?.find((message) => message.user === this.#ownUserId && isIt(message));
      cursor = found.response_metadata?.next_cursor;
      if (ours || !cursor) return ours?.ts;
    }
    return undefined;
  }
}
