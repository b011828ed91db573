import type { Button } from "../../../slack/blocks.ts";
import type { Modal, Submission } from "../../../slack/model.ts";
import { byId, sync } from "../dom.ts";
import { NOT_ACKED, post, postToBot } from "../server.ts";
import { drawBlock } from "./blocks.ts";
import { confirmed } from "./confirm.ts";
import { drawInput, showErrors } from "./inputs.ts";
import type { Reader } from "./mrkdwn.ts";

const dialog = byId<HTMLDialogElement>("modal");
const form = byId<HTMLFormElement>("modal-form");
const body = byId("modal-body");
const submitButton = byId<HTMLButtonElement>("modal-submit");

let shown: { id: string; userId: string } | undefined;

const entered = (): Record<string, string> =>
  Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value)]));

function showFailure(text: string): void {
  byId("modal-failure").textContent = text;
}

async function press({ confirm, action_id: actionId, value }: Button, reader: Reader): Promise<void> {
  if (confirm && !(await confirmed(confirm, reader))) return;
  await postToBot("modal-click", { userId: reader.id, actionId, value });
}

/** Shows, updates or closes the reader's modal. What they have typed survives an update. */
export function showModal(modal: Modal | undefined, reader: Reader): void {
  const isNew = modal?.id !== shown?.id;
  if (isNew) {
    dialog.close();
    body.replaceChildren();
    showFailure("");
  }
  shown = modal && { id: modal.id, userId: reader.id };
  if (!modal) return;

  byId("modal-title").textContent = modal.title.text;
  byId("modal-close").textContent = modal.close?.text ?? (modal.submit ? "Cancel" : "Close");
  submitButton.textContent = modal.submit?.text ?? "";
  submitButton.hidden = !modal.submit;
  const values = entered();
  const parts = modal.blocks.map((block) => ({
    key: JSON.stringify(block),
    build: () =>
      block.type === "input"
        ? drawInput(block, reader, values[block.block_id ?? ""])
        : drawBlock(block, reader, (pressed) => press(pressed, reader)),
  }));
  sync(body, parts);
  if (isNew) dialog.showModal();
}

function dismiss(): void {
  dialog.close();
  void post("close-modal", { userId: shown?.userId });
}

async function submit(): Promise<void> {
  showFailure("");
  submitButton.disabled = true;
  const result = await post<Submission>("submit", { userId: shown?.userId, values: entered() }, showFailure);
  submitButton.disabled = false;
  showErrors(form, result?.errors ?? {});
  if (result && !result.acked && !result.errors) showFailure(NOT_ACKED);
}

byId("modal-close").addEventListener("click", dismiss);
dialog.addEventListener("cancel", dismiss);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  void submit();
});
