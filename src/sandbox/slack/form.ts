import type { InputBlock } from "./blocks.ts";
import type { Modal } from "./model.ts";

function initialValue({ element }: InputBlock): string {
  return (element.type === "plain_text_input" ? element.initial_value : element.initial_option?.value) ?? "";
}

/** What Slack's own client objects to, before the app hears of the submission. */
function findInputProblem({ element, optional }: InputBlock, value: string): string | undefined {
  if (value.trim() === "") return optional ? undefined : "Please complete this required field.";
  if (element.type !== "plain_text_input") return undefined;
  const { min_length: least = 0, max_length: most = 3000 } = element;
  if (value.length < least) return `Please enter at least ${least} characters.`;
  return value.length > most ? `Please enter no more than ${most} characters.` : undefined;
}

function elementState({ element, block_id }: InputBlock, value: string): object {
  if (element.type === "plain_text_input") return { type: element.type, value: value || null };
  const selected = element.options.find((option) => option.value === value);
  if (value && !selected) throw new Error(`The input ${block_id} has no option "${value}"`);
  return { type: element.type, selected_option: selected ?? null };
}

/** Fills in a modal by block id; inputs left out keep their initial values. `state` is Slack's `state.values`. */
export function fillIn(modal: Modal, values: Record<string, string>) {
  const inputs = modal.blocks.filter((block) => block.type === "input");
  const stray = Object.keys(values).find((id) => !inputs.some(({ block_id }) => block_id === id));
  if (stray) throw new Error(`The modal has no input ${stray}`);

  const errors: Record<string, string> = {};
  const state: Record<string, object> = {};
  for (const input of inputs) {
    const id = input.block_id ?? "";
    const value = values[id] ?? initialValue(input);
    const error = findInputProblem(input, value);
    if (error) errors[id] = error;
    state[id] = { [input.element.action_id ?? id]: elementState(input, value) };
  }
  return { errors, state };
}
