import type { InputBlock, KnownBlock, ModalView, StaticSelect } from "@slack/types";
import { z } from "zod";
import type { Vehicle } from "../../../policy/fleet/vehicle.ts";
import { listViableActions } from "../../../policy/flight-rules/effects.ts";
import {
  describeRuleAction,
  fieldsOf,
  MAX_NAME,
  MAX_RATIONALE,
  OPERATORS,
  operatorPhrase,
} from "../../../policy/flight-rules/rule.ts";
import { form, input, MAX_NOTE, modal } from "../forms.ts";
import { footnote, paragraph, plain } from "../text.ts";
import type { RuleTarget } from "./card.ts";

export type RuleFormId = "rule_draft" | "rule_rejection";

/** What a form begins with. Any part may be missing, and one that the vehicle lacks is left blank. */
export const suggestion = z
  .object({
    name: z.string(),
    condition: z
      .object({
        field: z.string(),
        operator: z.string(),
        value: z.union([z.number(), z.boolean()]),
      })
      .partial(),
    action: z.string(),
    rationale: z.string(),
  })
  .partial();

export type RuleSuggestion = z.infer<typeof suggestion>;

export interface FormChoice {
  value: string;
  label: string;
}

const text = (most: number, initial: string | undefined, multiline = false): InputBlock["element"] => ({
  type: "plain_text_input",
  max_length: most,
  initial_value: initial?.slice(0, most),
  multiline,
});

/** The most that a Slack menu holds. */
const MOST_OPTIONS = 100;

function select(choices: FormChoice[], initial: string | undefined): StaticSelect {
  const options = choices
    .slice(0, MOST_OPTIONS)
    .map(({ value, label }) => ({ value, text: plain(label, 75) }));
  return { type: "static_select", options, initial_option: options.find(({ value }) => value === initial) };
}

const TITLE = "Flight rule";

const ruleForm = (id: RuleFormId, submit: string, about: RuleTarget, blocks: KnownBlock[]): ModalView =>
  form(id, submit, about, modal(TITLE, blocks));

export const ruleNote = (words: string): ModalView => modal(TITLE, [paragraph(words)]);

export const rejectionForm = (about: RuleTarget): ModalView =>
  ruleForm("rule_rejection", "Reject", about, [input("reason", "Why?", text(MAX_NOTE, undefined))]);

/** The form for a new rule. `anomalies` holds at least one, and the first is chosen. */
export function draftForm(
  vehicle: Vehicle,
  about: RuleTarget,
  start: RuleSuggestion,
  anomalies: FormChoice[],
): ModalView {
  const fields = [...fieldsOf(vehicle)].map(([value, { says, unit }]) => ({
    value,
    label: unit ? `${says} (${unit})` : says,
  }));
  const operators = OPERATORS.map((value) => ({ value, label: operatorPhrase(value) }));
  const actions = listViableActions(vehicle).map((value) => ({ value, label: describeRuleAction(value) }));
  const { name, condition, action, rationale } = start;
  return ruleForm("rule_draft", "Simulate", about, [
    input(
      "name",
      "Name",
      text(MAX_NAME, name),
      "Under the name of a published rule, it becomes that rule's next version.",
    ),
    fields.length > MOST_OPTIONS
      ? input("field", `When ${vehicle.name}'s`, text(80, condition?.field), "The name of a channel.")
      : input("field", `When ${vehicle.name}'s`, select(fields, condition?.field)),
    input("operator", "Comparison", select(operators, condition?.operator)),
    input("value", "Value", text(30, condition?.value?.toString()), "A number, or true or false."),
    input(
      "action",
      "Ask a person for a go to",
      select(actions, action),
      "These are the actions that bear on a limit.",
    ),
    input("rationale", "Why", text(MAX_RATIONALE, rationale, true)),
    input("anomaly", "Try it on", select(anomalies, anomalies[0]?.value)),
    footnote("The result goes in the channel. A rule never acts without a person's go."),
  ]);
}
