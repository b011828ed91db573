import type { InputBlock } from "../../../slack/blocks.ts";
import { el } from "../dom.ts";
import { type Reader, textObject } from "./mrkdwn.ts";

function control(
  { element, block_id: name, label }: InputBlock,
  reader: Reader,
  entered?: string,
): HTMLElement {
  const shared = { name, "aria-label": label.text, autofocus: element.focus_on_load ? "" : undefined };
  if (element.type === "plain_text_input") {
    const field = el(element.multiline ? "textarea" : "input", {
      ...shared,
      placeholder: element.placeholder?.text,
      autocomplete: "off",
    });
    field.value = entered ?? element.initial_value ?? "";
    return field;
  }

  const chosen = entered ?? element.initial_option?.value;
  if (element.type === "static_select") {
    const prompt = new Option(element.placeholder?.text ?? "Select an item", "");
    const options = element.options.map(
      ({ text, value }) => new Option(text.text, value, false, value === chosen),
    );
    return el("select", shared, prompt, ...options);
  }

  const radios = element.options.map(({ text, description, value }) =>
    el(
      "label",
      { class: "radio" },
      el("input", { type: "radio", name, value, checked: value === chosen ? "" : undefined }),
      textObject(text, reader),
      description && el("div", { class: "quiet" }, textObject(description, reader)),
    ),
  );
  return el("div", { ...shared, name: undefined, role: "radiogroup" }, ...radios);
}

/** An input block, named in its form by its block id. `entered` is what the person had already put in it. */
export function drawInput(block: InputBlock, reader: Reader, entered?: string): HTMLElement {
  const optional = block.optional ? el("span", { class: "quiet" }, " (optional)") : undefined;
  const field = control(block, reader, entered);
  field.ariaRequired = String(!block.optional);
  return el(
    "div",
    { class: "input", "data-block-id": block.block_id },
    el("div", { class: "label" }, block.label.text, optional),
    field,
    block.hint && el("p", { class: "quiet" }, block.hint.text),
  );
}

/** Puts each error under its input, in place of any from before, and moves the focus to the first. */
export function showErrors(form: HTMLElement, errors: Record<string, string>): void {
  for (const input of form.querySelectorAll<HTMLElement>(".input")) {
    const error = errors[input.dataset.blockId ?? ""];
    input.querySelector(".error")?.remove();
    input.querySelector("[aria-required]")?.setAttribute("aria-invalid", String(error !== undefined));
    if (error) input.append(el("p", { class: "error", role: "alert" }, error));
  }
  form.querySelector<HTMLElement>(".input:has(.error) :is(input, textarea, select)")?.focus();
}
