import type { Services } from "../../ports/services.ts";
import type { Message } from "../../views/text.ts";
import type { Poster } from "../posting/poster.ts";

export interface SlashCall<Needs = Services> {
  services: Needs;
  poster: Poster;
  user: string;
  /** What follows the subcommand's name. */
  text: string;
}

/** One thing that `/gonogo` does. Its answer is private. */
export interface Subcommand<Needs = Services> {
  usage: string;
  does: string;
  run(call: SlashCall<Needs>): Promise<Message>;
}
