import { z } from "zod";
import type { WebSearch } from "../agent/agent.ts";
import { ModelOutage } from "../agent/model/model.ts";
import { SECOND } from "../physics/time.ts";
import { RequestError, request } from "./request.ts";

const SOCIAL_MEDIA = [
  "x.com",
  "twitter.com",
  "facebook.com",
  "instagram.com",
  "threads.net",
  "reddit.com",
  "linkedin.com",
  "youtube.com",
  "youtu.be",
  "tiktok.com",
  "bsky.app",
  "mastodon.social",
  "quora.com",
  "t.me",
  "vk.com",
  "weibo.com",
];

const MOST_PAGES = 5;
const MOST_CHARACTERS = 200_000;

const found = z.object({
  results: z.array(
    z.object({ url: z.string(), content: z.string().nullish(), raw_content: z.string().nullish() }),
  ),
});

function isCitable(url: string): boolean {
  const host = /^https?:/.test(url) && URL.canParse(url) ? new URL(url).hostname : undefined;
  return host !== undefined && !SOCIAL_MEDIA.some((site) => `.${host}`.endsWith(`.${site}`));
}

/** Web search through Tavily, without social media. Gonogo itself never opens a page. */
export const tavily =
  (key: string): WebSearch =>
  async (query, signal) => {
    try {
      const response = await request("https://api.tavily.com/search", {
        peer: "Tavily",
        timeoutMs: 20 * SECOND,
        maxMb: 20,
        headers: { authorization: `Bearer ${key}`, "content-type": "application/json" },
        body: JSON.stringify({
          query,
          max_results: MOST_PAGES,
          exclude_domains: SOCIAL_MEDIA,
          include_raw_content: true,
        }),
        signal,
      });
      if (!response.ok) throw new Error(`it answered ${response.status}`);
      return found
        .parse(JSON.parse(response.text))
        .results.filter(({ url }) => isCitable(url))
        .slice(0, MOST_PAGES)
        .map(({ url, content, raw_content }) => ({
          url,
          text: (raw_content ?? content ?? "").slice(0, MOST_CHARACTERS),
        }));
    } catch (error) {
      if (signal.reason?.name === "AbortError") throw error;
      throw new ModelOutage(
        error instanceof RequestError && error.timedOut ? "slow" : "unreachable",
        `Tavily: ${error}`,
      );
    }
  };
