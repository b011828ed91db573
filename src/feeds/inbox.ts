import { join } from "node:path";
import { z } from "zod";
import { openSavedValue } from "./json.ts";

const inboxSchema = z.object({
  /** The last message fetched, whoever it was for. */
  newestId: z.number(),
  messages: z.array(z.object({ id: z.number(), text: z.string() })),
});

/**
 * CDMs that wait on disk to be taken in, since a provider will not send them again soon. A cursor marks the last one
 * taken in.
 */
export function openInbox(dir: string, stem: string) {
  const inbox = openSavedValue(join(dir, `${stem}-inbox.json`), inboxSchema);
  const cursor = openSavedValue(join(dir, `${stem}-cursor.json`), z.number());
  const waiting = () => (inbox.get()?.messages ?? []).filter(({ id }) => id > (cursor.get() ?? 0));
  return {
    newestId: () => Math.max(inbox.get()?.newestId ?? 0, cursor.get() ?? 0),

    /** The ids must rise. */
    add({ newestId, messages }: z.infer<typeof inboxSchema>): void {
      inbox.set({ newestId, messages: [...waiting(), ...messages] });
    },

    /** Hands over the waiting messages in order, and stops at the first that `take` rejects. */
    async deliver(take: (cdmText: string) => Promise<void>): Promise<void> {
      for (const { id, text } of waiting()) {
        await take(text);
        cursor.set(id);
      }
    },
  };
}
