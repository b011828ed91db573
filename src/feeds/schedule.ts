import type { Logger } from "pino";
import { z } from "zod";
import { DAY, type Instant } from "../../physics/time.ts";
import { formatDuration } from "../../policy/figures.ts";
import { type Feed, Setback } from "./feed.ts";
import { openSavedValue, type SavedValue } from "./json.ts";

const standingSchema = z.object({
  triedAt: z.number().default(0),
  dueAt: z.number().default(0),
  /** The time up to which the data is current. */
  goodAt: z.number().optional(),
  /** Why the last fetch failed. An urgent failure makes the feed stale whatever the age of its data. */
  failure: z.object({ reason: z.string(), isUrgent: z.boolean() }).optional(),
  /** When people last heard that it is stale. */
  toldAt: z.number().optional(),
});

type Standing = z.infer<typeof standingSchema>;

const INTERRUPTED = { reason: "the last fetch was interrupted", isUrgent: false };

/** When each feed may be fetched and how it is doing, on disk so that a restart resets no limit. */
export class FeedSchedule {
  readonly #kept: SavedValue<Record<string, Standing>>;
  readonly #feeds: Feed[];
  readonly #now: () => Instant;
  readonly #log: Logger;

  constructor(path: string, feeds: Feed[], now: () => Instant, log: Logger) {
    this.#kept = openSavedValue(path, z.record(z.string(), standingSchema));
    this.#feeds = feeds;
    this.#now = now;
    this.#log = log;
  }

  /** The feed that has waited longest goes first, so that one which keeps halting its provider cannot starve another. */
  async fetchDue(feeds: Feed[]): Promise<void> {
    for (const feed of feeds.toSorted((a, b) => this.#of(a).triedAt - this.#of(b).triedAt)) {
      if (this.#of(feed).dueAt <= this.#now()) await this.#fetch(feed);
    }
  }

  /** The stale feeds that people have not heard of within a day. `troubles` adds reasons known to the caller. */
  takeNews(troubles: Map<Feed, string>): { feed: string; reason: string }[] {
    const now = this.#now();
    return this.#feeds.flatMap((feed) => {
      const standing = this.#of(feed);
      const reason = troubles.get(feed) ?? whyStale(feed, standing, now);
      if (reason === undefined && standing.toldAt !== undefined) this.#update(feed, { toldAt: undefined });
      if (reason === undefined || now < (standing.toldAt ?? -Infinity) + DAY) return [];
      this.#update(feed, { toldAt: now });
      return { feed: feed.name, reason };
    });
  }

  health(): { feed: string; trouble?: string }[] {
    return this.#feeds.map((feed) => ({
      feed: feed.name,
      trouble: whyStale(feed, this.#of(feed), this.#now()),
    }));
  }

  /** When the next feed is due, goes stale, or is to be reported again. */
  nextAt(): Instant {
    const now = this.#now();
    const times = this.#feeds.flatMap((feed) => {
      const { dueAt, goodAt = -Infinity, toldAt } = this.#of(feed);
      const newsAt = toldAt === undefined ? goodAt + feed.staleAfterMs : toldAt + DAY;
      return newsAt > now ? [dueAt, newsAt] : [dueAt];
    });
    return Math.min(...times);
  }

  async #fetch(feed: Feed): Promise<void> {
    const triedAt = this.#now();
    // Written before the request, so that a crash in the middle of it still counts.
    this.#update(feed, { triedAt, dueAt: triedAt + feed.everyMs, failure: INTERRUPTED });
    try {
      this.#update(feed, { goodAt: await feed.fetch(triedAt), failure: undefined });
    } catch (error) {
      const reason = (error as Error).message;
      this.#log.warn({ feed: feed.name, reason }, "A feed could not be fetched");
      this.#update(feed, { failure: { reason, isUrgent: error instanceof Setback } });
      if (error instanceof Setback) this.#holdBack(feed, this.#now() + error.waitMs);
    }
  }

  #holdBack(failed: Feed, until: Instant): void {
    for (const feed of this.#feeds.filter(({ provider }) => provider === failed.provider)) {
      this.#update(feed, { dueAt: feed === failed ? until : Math.max(until, this.#of(feed).dueAt) });
    }
  }

  #of({ name }: Feed): Standing {
    return this.#kept.get()?.[name] ?? standingSchema.parse({});
  }

  #update(feed: Feed, changes: Partial<Standing>): void {
    this.#kept.set({ ...this.#kept.get(), [feed.name]: { ...this.#of(feed), ...changes } });
  }
}

function whyStale(feed: Feed, { goodAt, failure }: Standing, now: Instant): string | undefined {
  if (goodAt !== undefined && now - goodAt < feed.staleAfterMs && !failure?.isUrgent) return undefined;
  const age =
    goodAt === undefined ? "there is no data yet" : `the data is ${formatDuration(now - goodAt)} old`;
  return failure ? `${failure.reason}; ${age}` : age;
}
