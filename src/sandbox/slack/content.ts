import { messageBlocks } from "./blocks.ts";
import type { SlackMessage } from "./model.ts";
import { parseOrRefuse, SlackError } from "./refusal.ts";

/** Slack documents no total, but has refused blocks at 11,341 characters (slackapi/bolt-js 2867). */
const MAX_BLOCKS_CHARS = 11_000;

/** The text and blocks of a message, once they have passed Slack's checks. */
export function readContent(draft: {
  text?: string;
  blocks?: unknown;
}): Pick<SlackMessage, "text" | "blocks"> {
  const blocks = parseOrRefuse(messageBlocks, draft.blocks ?? [], "invalid_blocks", "blocks");
  const chars = JSON.stringify(blocks).length;
  if (chars > MAX_BLOCKS_CHARS) {
    throw new SlackError("msg_blocks_too_long", [`[ERROR] ${chars} characters, over ${MAX_BLOCKS_CHARS}`]);
  }
  if (!draft.text && blocks.length === 0) throw new SlackError("no_text");
  return { text: draft.text ?? "", blocks };
}
