import type { Instant } from "../../physics/time.ts";

/** One kind of data from one provider. */
export interface Feed {
  /** The feed's name in notices. */
  name: string;
  provider: string;
  /** The least time between two fetches, whether they succeed or not. */
  everyMs: number;
  staleAfterMs: number;
  /** Fetches, checks and stores the data, and gives the time up to which it is current. */
  fetch(now: Instant): Promise<Instant>;
}

/** A failure after which the provider's rules call for something other than the feed's usual wait. */
export class Setback extends Error {
  readonly waitMs: number;

  /** All of the provider's feeds wait `waitMs`, and a person is told at once. */
  constructor(message: string, waitMs: number) {
    super(message);
    this.waitMs = waitMs;
  }
}
