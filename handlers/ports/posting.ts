import type { Instant } from "../../physics/time.ts";

/** A Slack message that the bot means to post. Without a `ts`, Slack may or may not have it. */
export interface Post {
  channel: string;
  ts?: string;
  digest?: string;
  tries?: number;
  /** A try may still be on its way to Slack. */
  posting?: boolean;
  /** Random, and sent with each try. A store that was rolled back uses a key again, but never with the same nonce. */
  nonce?: string;
}

export interface Posts {
  get(key: string): Promise<Post | undefined>;
  put(key: string, post: Post): Promise<void>;
  /** The incident whose card a message is. */
  cardAt(channel: string, ts: string): Promise<string | undefined>;
  /** Stores the intent to post, and gives its nonce. Undefined if anybody has tried since there had been `tries`. */
  intend(key: string, channel: string, tries: number, forMs: number): Promise<string | undefined>;
  /** Says that the try begun after `tries` is no longer on its way. */
  giveUp(key: string, tries: number): Promise<void>;
  /** The message was deleted in Slack. Does nothing if the key has been posted again since. */
  forget(key: string, ts: string): Promise<void>;
  /** With `sinceTs`, what was posted before that message counts as not posted. */
  unposted(keys: string[], sinceTs?: string): Promise<Set<string>>;
  /** The store was restored, and Slack may have this post though there is no record of it. */
  doubted(key: string): Promise<boolean>;
}

/** Rate limits that all processes share. */
export interface RateLimiter {
  /** Whether a call may be made now. The limit is one in `everyMs`, with bursts of up to `burst`. */
  take(method: string, everyMs: number, burst: number): Promise<boolean>;
  /** Uses up the allowance of the next `ms`. */
  hold(method: string, ms: number): Promise<void>;
}

export interface DigestEntry {
  incidentId: string;
  line: string;
  paged: string[];
}

/** The cards that are due, and the digests that stand in for them when there are too many. */
export interface Backlog {
  isLong(now: Instant): Promise<boolean>;
  list(entry: DigestEntry, now: Instant): Promise<void>;
  digest(id: string): Promise<DigestEntry[]>;
}

export interface Notice {
  topic: string;
  count: number;
  lines: string[];
}

/** Channel messages that belong to no incident. Lines that come soon after one notice are gathered into the next. */
export interface Notices {
  add(topic: string, line: string, now: Instant): Promise<void>;
  /** For news that every process finds by itself. A line is dropped if it repeats the latest recent one on its subject. */
  addOnce(subject: string, topic: string, line: string, now: Instant): Promise<void>;
  read(id: string): Promise<Notice | undefined>;
}
