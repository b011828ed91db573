import { join } from "node:path";
import { z } from "zod";
import { HOUR, MINUTE } from "../../physics/time.ts";
import { type Feed, Setback } from "./feed.ts";
import { openInbox } from "./inbox.ts";
import { openSavedValue } from "./json.ts";
import type { TracssClient } from "./tracss-client.ts";

const PAGE_SIZE = 200;
const MAX_PAGES = 100;
/** TraCSS joins filters with "and", and our vehicle can be either object, so each side is a query with a counter. */
const SIDES = ["object1ObjectDesignator", "object2ObjectDesignator"];

const countersSchema = z.object({ designators: z.string(), bySide: z.record(z.string(), z.number()) });

/** The CDMs that TraCSS has for a fleet's vehicles, including those for a candidate that was uploaded. */
export function tracssCdms(dir: string, client: TracssClient, catalogIds: number[]) {
  const inbox = openInbox(dir, "tracss");
  const counters = openSavedValue(join(dir, "tracss-counters.json"), countersSchema);
  const designators = catalogIds.toSorted((a, b) => a - b).join(",");
  // A vehicle that joins the fleet may have warnings from before the counters.
  const bySide = () => (counters.get()?.designators === designators ? counters.get()?.bySide : undefined);

  /** The order of pages is not documented, so the counter moves only after the last of them. */
  async function fetchSide(side: string): Promise<void> {
    const after = bySide()?.[side] ?? 0;
    const filters = {
      [side]: designators,
      activeCdmsOnly: "true",
      counter: `>${after}`,
      size: `${PAGE_SIZE}`,
    };
    let reached = after;
    for (let page = 0; page < MAX_PAGES; page++) {
      const { messages, counter } = await client.findCdms({ ...filters, page: `${page}` });
      if (messages.length > 0) {
        const lastId = inbox.newestId();
        const numbered = messages.map((text, index) => ({ id: lastId + index + 1, text }));
        inbox.add({ newestId: lastId + messages.length, messages: numbered });
        reached = Math.max(reached, counter);
      }
      if (messages.length < PAGE_SIZE)
        return counters.set({ designators, bySide: { ...bySide(), [side]: reached } });
    }
    throw new Setback(`more than ${PAGE_SIZE * MAX_PAGES} messages were waiting, and some were left`, HOUR);
  }

  const feed: Feed = {
    name: "TraCSS CDMs",
    provider: "TraCSS",
    everyMs: 10 * MINUTE,
    staleAfterMs: HOUR,
    async fetch(now) {
      for (const side of SIDES) await fetchSide(side);
      return now;
    },
  };
  return { feed, deliver: inbox.deliver };
}
