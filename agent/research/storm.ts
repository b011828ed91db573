import { z } from "zod";
import type { WebSearch } from "../agent.ts";
import type { Conversation } from "../model/conversation.ts";
import { normalise } from "../prose/normalise.ts";
import { research } from "./web-claims.ts";

const claim = z.object({ kp: z.number().min(0).max(9), url: z.string(), quote: z.string() });

/** Kp is published in thirds: "8+" is 8.33, and "9-" is 8.67. */
function kpsIn(quote: string): number[] {
  return [...normalise(quote).matchAll(/\bKp\b[^\d.]{0,30}(\d(?:\.\d+)?)(?!\d)([-+](?!\d))?/gi)].map(
    ([, value, third]) => Number(value) + (third ? Number(`${third}1`) / 3 : 0),
  );
}

/** A named storm's peak Kp, from a quote that gives both the figure and the storm's year. */
export async function researchStorm(
  conversation: Conversation,
  search: WebSearch,
  name: string,
): Promise<z.infer<typeof claim> | undefined> {
  const year = /\b(?:19|20)\d\d\b/.exec(name)?.[0];
  if (!year) throw new Error('Name the storm with its year, such as "St Patrick\'s Day 2015".');
  const { claims } = await research(conversation, search, {
    query: `${name} geomagnetic storm peak Kp index`,
    about: /\bKp\b/i,
    task: `What was the peak Kp of the storm ${JSON.stringify(name)}? The quote must give Kp and the year. Answer in JSON only:
{"claims": [{"kp": 0, "url": "...", "quote": "..."}]}`,
    claim,
    doubt: ({ kp, quote }) =>
      quote.includes(year) && kpsIn(quote).some((one) => Math.abs(one - kp) < 0.05)
        ? undefined
        : "its quote does not give that Kp and the year",
  });
  return claims.toSorted((a, b) => b.kp - a.kp)[0];
}
