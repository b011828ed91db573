import type { WebClaim } from "../../policy/advice/advice.ts";
import type { Fleet } from "../../policy/fleet/fleet.ts";
import type { RuleSuggestion } from "../views/flight-rules/form.ts";

/** Values that never change. Saving under a key that is taken does nothing. */
export interface WriteOnceStore<Value> {
  save(key: string, value: Value): Promise<void>;
  find(key: string): Promise<Value | undefined>;
}

export interface DocumentStores {
  /** Each CDM as it was received, by the id of its assessment. */
  cdms: WriteOnceStore<string>;
  /** Each chart as its thread showed it, as a PNG in base64. */
  pictures: WriteOnceStore<string>;
  /** Each fleet that has been in force, by the version that decisions cite. */
  fleets: WriteOnceStore<Fleet>;
  /** Proof that something which must happen only once has happened, with a note of the outcome. */
  receipts: WriteOnceStore<string>;
  /** A Slack thread as it stood when a question was asked in it, by the question's id. */
  threads: WriteOnceStore<string>;
  /** What the web says about another operator's object. */
  dossiers: WriteOnceStore<{ claims: WebClaim[]; dropped: number }>;
  /** The values that a flight rule's form opens with. */
  ruleSuggestions: WriteOnceStore<RuleSuggestion>;
}
