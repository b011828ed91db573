import { DAY } from "../../../physics/time.ts";
import type { Services } from "../../ports/services.ts";
import type { Posted, Poster } from "../../slack/posting/poster.ts";
import type { Message } from "../../views/text.ts";
import { digestKey, lastDigestAt } from "./daily-digest.ts";

// What needs nobody gets two posts in the channel each UTC day: the digest, and one spare. The rest goes in their threads.

export type QuietServices = Pick<Services, "now" | "receipts" | "posts">;

/** Takes today's spare post for this key if it is free, and gives the key that has it. */
export async function claimSparePost({ receipts, now }: QuietServices, key: string): Promise<string> {
  const receipt = `spare-post:${Math.floor(now() / DAY)}`;
  await receipts.save(receipt, key);
  return (await receipts.find(receipt)) ?? key;
}

async function findPosted({ posts }: QuietServices, key: string): Promise<Posted | undefined> {
  const { channel, ts } = (await posts.get(key)) ?? {};
  return channel && ts ? { channel, ts } : undefined;
}

/** The key of the post whose thread takes a message. Its own key stands for the channel. */
async function chooseThread(
  services: QuietServices,
  key: string,
  prefers: "channel" | "thread",
): Promise<string> {
  if (await findPosted(services, key)) return key;
  const digest = digestKey(lastDigestAt(services.now()));
  const hasDigest = !!(await findPosted(services, digest));
  if (hasDigest && prefers === "thread") return digest;
  const spare = await claimSparePost(services, key);
  return hasDigest && spare !== key ? digest : spare;
}

/** Posts a message that needs nobody, once, and gives the head of the thread that it is in. */
export async function postQuietly(
  services: QuietServices,
  poster: Poster,
  { key, message, prefers }: { key: string; message: Message; prefers: "channel" | "thread" },
): Promise<Posted> {
  const receipt = `thread-of:${key}`;
  const thread = (await services.receipts.find(receipt)) ?? (await chooseThread(services, key, prefers));
  if (thread === key) return poster.show(key, message, { edit: false });
  const head = await findPosted(services, thread);
  if (!head) throw new Error(`${key} waits for ${thread} to be posted`);
  await services.receipts.save(receipt, thread);
  await poster.reply(key, head, message);
  return head;
}
