import { setTimeout } from "node:timers/promises";
import { WebAPIRateLimitedError } from "@slack/web-api";
import { MINUTE, SECOND } from "../../../physics/time.ts";
import type { RateLimiter } from "../../ports/posting.ts";

/** Slack's limits, as the time between calls: a post a second in a channel, and tier 3's 50 calls a minute. */
const EVERY_MS = { post: SECOND, edit: MINUTE / 50, search: MINUTE / 50, upload: MINUTE / 25 };

export type SlackMethod = keyof typeof EVERY_MS;

/** Slack allows short bursts. Routine work may use only a small part of a burst, so that urgent work need not wait. */
const BURST = { routine: 3, urgent: 8 };

const ASK_EVERY_MS = 200;

/** Keeps the calls of all processes together within Slack's rate limits. */
export class SlackRateLimit {
  readonly #limiter: RateLimiter;
  readonly #burst: number;
  readonly #stopping: AbortSignal;

  constructor(limiter: RateLimiter, urgency: keyof typeof BURST, stopping: AbortSignal) {
    this.#limiter = limiter;
    this.#burst = BURST[urgency];
    this.#stopping = stopping;
  }

  /** Whether a call may be made now. If so, it is counted. */
  take(call: SlackMethod): Promise<boolean> {
    return this.#limiter.take(call, EVERY_MS[call], this.#burst);
  }

  /** Waits until a call may be made. Rejects if the bot is stopping. */
  async wait(call: SlackMethod): Promise<void> {
    while (!(await this.take(call))) await setTimeout(ASK_EVERY_MS, undefined, { signal: this.#stopping });
  }

  /** One `Retry-After` holds every call of its kind. */
  async heed(call: SlackMethod, error: unknown): Promise<void> {
    if (!(error instanceof WebAPIRateLimitedError)) return;
    const waitMs = Math.min(error.retryAfter * SECOND, 5 * MINUTE);
    await this.#limiter.hold(call, waitMs + (BURST.urgent - 1) * EVERY_MS[call]);
  }
}
