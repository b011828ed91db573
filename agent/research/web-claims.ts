import { z } from "zod";
import type { WebPage, WebSearch } from "../agent.ts";
import { type ChatMessages, type Conversation, withObjection } from "../model/conversation.ts";
import { RESEARCH } from "../prompts.ts";
import { hasPassage } from "../prose/normalise.ts";

interface Sourced {
  url: string;
  quote: string;
}

/** One thing to find out from the web. */
interface Topic<Found> {
  query: string;
  /** Finds the passages of a page that are worth showing to the model. */
  about: RegExp;
  task: string;
  claim: z.ZodType<Found>;
  /** Why a quote, though it is on its page, does not bear its claim out. */
  doubt(claim: Found): string | undefined;
}

const MOST_CLAIMS = 6;
const EXCERPT_CHARACTERS = 4000;
const LONGEST_QUOTE = 400;

function excerpt({ url, text }: WebPage, about: RegExp): WebPage {
  const passages = text.split("\n").filter((line) => line.search(about) >= 0);
  return { url, text: passages.join("\n").slice(0, EXCERPT_CHARACTERS) };
}

function unsourced({ url, quote }: Sourced, pages: WebPage[]): string | undefined {
  const page = pages.find((one) => one.url === url);
  if (!page) return "its url did not come from the search";
  if (quote.length > LONGEST_QUOTE) return "its quote is more than a sentence";
  return hasPassage(page.text, quote) ? undefined : "its quote is not on that page word for word";
}

/** The claims that stand after one round of repair, and how many do not. */
export async function research<Found extends Sourced>(
  conversation: Conversation,
  search: WebSearch,
  { query, about, task, claim, doubt }: Topic<Found>,
): Promise<{ claims: Found[]; dropped: number }> {
  const pages = await search(query, conversation.signal);
  const excerpts = pages.map((page) => excerpt(page, about)).filter(({ text }) => text);
  if (excerpts.length === 0) return { claims: [], dropped: 0 };

  const attempt = async (messages: ChatMessages) => {
    const { claims } = await conversation.structured(
      "investigator",
      messages,
      z.object({ claims: z.array(claim) }),
    );
    return claims
      .slice(0, MOST_CLAIMS)
      .map((one) => ({ claim: one, problem: unsourced(one, pages) ?? doubt(one) }));
  };
  const messages: ChatMessages = [
    { role: "system", content: RESEARCH },
    { role: "user", content: `PAGES\n${JSON.stringify(excerpts)}\n\nTASK\n${task}` },
  ];
  const first = await attempt(messages);
  const problems = first.flatMap(({ problem }, index) =>
    problem ? [`Claim ${index + 1} fails: ${problem}.`] : [],
  );
  const said = JSON.stringify({ claims: first.map((one) => one.claim) });
  const objection = `${problems.join("\n")}\nGive only those claims again, put right, or none.`;
  const second = problems.length > 0 ? await attempt(withObjection(messages, said, objection)) : [];

  const standing = [...first, ...second].filter(({ problem }) => !problem).map((one) => one.claim);
  const claims = [...new Map(standing.map((one) => [JSON.stringify(one), one])).values()];
  return { claims, dropped: Math.max(0, first.length - claims.length) };
}
