import type { App, BlockButtonAction } from "@slack/bolt";
import { NOT_APPROVER } from "../../policy/engine/decide.ts";
import { isApprover } from "../../policy/fleet/fleet.ts";
import { postCardsOfDigest } from "../jobs/posting/digest.ts";
import type { Services } from "../ports/services.ts";
import { SHOW_CARDS } from "../views/digest.ts";
import { messageOf } from "../views/text.ts";
import { refusalMessage, replyPrivately } from "./private-replies.ts";

type Needs = Pick<Services, "now" | "fleet" | "enqueue" | "posts" | "backlog" | "receipts">;

export function listenToDigests(app: App, services: Needs): void {
  app.action<BlockButtonAction>(SHOW_CARDS, async ({ ack, action, body, client }) => {
    await ack();
    const asker = { user: body.user.id, channel: body.channel?.id ?? services.fleet.channel };
    if (!isApprover(services.fleet, asker.user))
      return replyPrivately(client, asker, refusalMessage(NOT_APPROVER));
    const count = await postCardsOfDigest(services, String(action.value));
    await replyPrivately(
      client,
      asker,
      messageOf([`The cards are on their way: ${count}, at about one a second.`]),
    );
  });
}
