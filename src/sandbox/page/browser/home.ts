import type { Home } from "../../slack/model.ts";
import { drawBlock, keyOf } from "./block-kit/blocks.ts";
import type { Reader } from "./block-kit/mrkdwn.ts";
import { byId, el, sync } from "./dom.ts";
import { postToBot } from "./server.ts";

const UNPUBLISHED = {
  key: "unpublished",
  build: () => el("p", { class: "quiet" }, "Gonogo has put nothing here yet."),
};

/** Draws the reader's Home tab. */
export function showHome(home: Home | undefined, reader: Reader): void {
  const parts = home?.blocks.map((block, index) => ({
    key: keyOf([reader.id, index, block], reader),
    build: () =>
      drawBlock(block, reader, ({ action_id: actionId, value }) =>
        postToBot("home-click", { userId: reader.id, actionId, value }),
      ),
  }));
  sync(byId("home"), parts ?? [UNPUBLISHED]);
}
