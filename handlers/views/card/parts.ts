import type { KnownBlock } from "@slack/types";
import type { Instant } from "../../../physics/time.ts";
import type { TextPart } from "../text.ts";

/** What an incident is about: the part of the card that says what is known. */
export interface CardFacts {
  icon: string;
  /** The end of the notification. */
  push: string;
  blocks: KnownBlock[];
  remarks: string[];
  buttons: KnownBlock[];
  source: string;
}

/** Where an incident stands, and what a person can do about it: the part of the card that changes. */
export interface CardStatus {
  icon?: string;
  headline: string;
  /** The notification, if the headline is not enough to act on. */
  push?: string;
  /** The first lines, in the bot's own words. */
  lead: TextPart[];
  decideBy?: Instant;
  /** The station whose pass sets that time. */
  station?: string;
  /** Why it stands so. It may hold outside text. */
  reason?: string;
  /** Lines that may hold outside text. */
  remarks?: string[];
  buttons?: KnownBlock[];
  /** The last line before the buttons. */
  ifNoAnswer?: string;
  footnote?: string;
}
