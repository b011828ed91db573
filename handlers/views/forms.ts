import type { InputBlock, KnownBlock, ModalView } from "@slack/types";
import { plain } from "./text.ts";

/** The length of a reason or a note, in characters. */
export const MAX_NOTE = 500;

export const modal = (title: string, blocks: KnownBlock[]): ModalView => ({
  type: "modal",
  title: plain(title),
  close: plain("Close"),
  blocks,
});

/** A modal that can be submitted. `about` comes back with what was entered. */
export const form = (id: string, submit: string, about: object, view: ModalView): ModalView => ({
  ...view,
  callback_id: id,
  submit: plain(submit),
  private_metadata: JSON.stringify(about),
});

export const input = (
  id: string,
  label: string,
  element: InputBlock["element"],
  hint?: string,
): InputBlock => ({
  type: "input",
  block_id: id,
  label: plain(label),
  element: { ...element, action_id: id },
  ...(hint && { hint: plain(hint) }),
});
