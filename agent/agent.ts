import type { Model } from "./model/model.ts";

export interface WebPage {
  url: string;
  text: string;
}

/** Throws `ModelOutage` if the search cannot be made. */
export type WebSearch = (query: string, signal: AbortSignal) => Promise<WebPage[]>;

/** A model, and what it may look at beyond the fleet. Each of those is off unless it is set up. */
export interface Agent {
  model: Model;
  /** How long one piece of work may take in all. */
  longestMs: number;
  search?: WebSearch;
  /** The Sun's latest image as a data URL. Throws `ModelOutage` if there is none. */
  sunImage?(signal: AbortSignal): Promise<string>;
  /** Aborts when the bot stops. Work that it cuts short stays in the outbox. */
  stopping: AbortSignal;
}
