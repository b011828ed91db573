import type { Button } from "../../slack/blocks.ts";
import type { SlackMessage } from "../../slack/model.ts";
import { confirmed } from "./confirm.ts";
import type { Reader } from "./mrkdwn.ts";
import { postToBot } from "./server.ts";

/** Does what Slack does at a tap on a button of a message, as the person saw it. */
export async function press(
  { ts, blocks }: SlackMessage,
  { confirm, action_id: actionId, value }: Button,
  reader: Reader,
): Promise<void> {
  if (confirm && !(await confirmed(confirm, reader))) return;
  await postToBot("click", { ts, blocks, userId: reader.id, actionId, value });
}
