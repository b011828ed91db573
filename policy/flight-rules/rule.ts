import { z } from "zod";
import { ACTIONS, type Action, isAdvice } from "../fleet/actions.ts";
import { withUnit } from "../fleet/as-built.ts";
import { channelsOf } from "../fleet/channels.ts";
import type { Vehicle } from "../fleet/vehicle.ts";
import { plainSpelling } from "../runbooks/runbook.ts";
import type { RuleField } from "./vocabulary.ts";

const COMPARISONS = {
  "<": { says: "is below", holds: (a, b) => a < b },
  "<=": { says: "is at or below", holds: (a, b) => a <= b },
  ">": { says: "is above", holds: (a, b) => a > b },
  ">=": { says: "is at or above", holds: (a, b) => a >= b },
  "==": { says: "is", holds: (a, b) => a === b },
  "!=": { says: "is not", holds: (a, b) => a !== b },
} satisfies Record<string, { says: string; holds(reading: number, value: number): boolean }>;

type Operator = keyof typeof COMPARISONS;

export const OPERATORS = Object.keys(COMPARISONS) as Operator[];

export const operatorPhrase = (operator: Operator): string => COMPARISONS[operator].says;

export const MAX_NAME = 100;
export const MAX_RATIONALE = 600;

/**
 * What a rule can read, by the name that rules and recordings use: every channel but the times. One that
 * `flightRules.fields` names goes by that name, and comes first.
 */
export function fieldsOf(vehicle: Vehicle): Map<string, RuleField> {
  const channels = new Map(channelsOf(vehicle).map((channel) => [channel.name, channel]));
  const named = Object.entries(vehicle.flightRules?.fields ?? {}).map(([name, { source }]) => ({
    name,
    source,
  }));
  const others = [...channels.values()]
    .filter(({ name, time }) => !time && !named.some((one) => one.name === name || one.source === name))
    .map(({ name }) => ({ name, source: name }));
  return new Map(
    [...named, ...others].map(({ name, source }) => {
      const { says = name, unit = "", flag = false, min, max } = channels.get(source) ?? {};
      return [name, { source, says, unit, flag, min, max }];
    }),
  );
}

export const actionsOf = ({ actions, runbooks = [] }: Vehicle): Action[] => [
  ...ACTIONS.filter((action) => isAdvice(action) || actions[action]),
  ...runbooks.map(({ name }) => name),
];

const MOST_NAMED = 30;

export const listBriefly = (names: string[]): string =>
  names.slice(0, MOST_NAMED).join(", ") +
  (names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "");

const among = <Word extends string>(kind: string, words: Word[]) =>
  z.enum(words, {
    error: ({ input }) =>
      input === undefined
        ? undefined
        : `unknown ${kind} ${JSON.stringify(input).slice(0, 60)}; the choice is ${listBriefly(words)}`,
  });

/** A name in any letter case and with any separators. `spellings` pairs each with the name that it stands for. */
const nameAmong = (kind: string, spellings: [spelling: string, name: string][]) =>
  z.preprocess(
    (given) => {
      const isLike = ([spelling]: string[]) => plainSpelling(spelling ?? "") === plainSpelling(String(given));
      const found = spellings.find(([spelling]) => spelling === given) ?? spellings.find(isLike);
      return (typeof given === "string" && found?.[1]) || given;
    },
    among(kind, [...new Set(spellings.map(([, name]) => name))]),
  );

function conditionFor(vehicle: Vehicle) {
  const fields = fieldsOf(vehicle);
  return z
    .strictObject({
      field: nameAmong("field", [
        ...[...fields.keys()].map((name): [string, string] => [name, name]),
        ...[...fields].map(([name, { source }]): [string, string] => [source, name]),
      ]),
      operator: among("operator", OPERATORS),
      value: z.union([z.number(), z.boolean()], "expected a number, true or false, without quotes"),
    })
    .superRefine(({ field, operator, value }, context) => {
      const isFlag = fields.get(field)?.flag;
      if (isFlag !== (typeof value === "boolean"))
        context.addIssue(`${field} is ${isFlag ? "true or false" : "a number"}, and ${value} is not`);
      else if (isFlag && operator !== "==" && operator !== "!=")
        context.addIssue(`${field} is true or false, so the operator must be == or !=`);
    });
}

const schemaFor = (vehicle: Vehicle) =>
  z
    .strictObject({
      name: z.string().trim().min(1, "is empty").max(MAX_NAME),
      state: z.unknown().optional(),
      condition: conditionFor(vehicle),
      action: nameAmong(
        "action",
        actionsOf(vehicle).map((name) => [name, name]),
      ),
      requires_human_go: z.literal(true, "no human gate; it must be true"),
      rationale: z.string().trim().min(1, "is empty").max(MAX_RATIONALE),
    })
    .transform(({ state: _claimed, ...rule }) => rule);

/** A rule that fits its vehicle. Its state is the log's to say, so it carries none. */
export type Rule = z.infer<ReturnType<typeof schemaFor>>;

/** A rule, and the field that its condition reads. */
export interface CheckedRule {
  rule: Rule;
  field: RuleField;
}

/** The schema check: a draft from anywhere as a rule for this vehicle, or everything that is wrong with it. */
export function checkSchema(vehicle: Vehicle, draft: unknown): CheckedRule | { reason: string } {
  const result = schemaFor(vehicle).safeParse(draft, {
    error: ({ input }) => (input === undefined ? "is missing" : undefined),
  });
  if (!result.success) {
    const problems = result.error.issues.map(
      ({ path, message }) => `${path.join(".") || "rule"}: ${message}`,
    );
    return { reason: `${problems.join(". ")}.` };
  }
  const field = fieldsOf(vehicle).get(result.data.condition.field);
  if (!field) throw new Error("The schema let an unknown field through");
  return { rule: result.data, field };
}

/** Whether a reading meets a rule's condition. A link gives a flag as a number, which is false only at zero. */
export function meetsCondition({ condition: { operator, value } }: Rule, reading: number): boolean {
  const compared = typeof value === "boolean" ? Number(reading !== 0) : reading;
  return COMPARISONS[operator].holds(compared, Number(value));
}

export const readingPhrase = ({ flag, unit }: RuleField, reading: number): string =>
  flag ? String(reading !== 0) : withUnit(reading, unit);

export const describeRuleAction = (action: Action): string =>
  ACTIONS.some((builtIn) => builtIn === action) ? action.replaceAll("_", " ") : `run the ${action} runbook`;

/** "battery charge is below 22 %". The threshold is never rounded. */
export const describeCondition = ({ rule: { condition }, field }: CheckedRule): string =>
  `${field.says} ${operatorPhrase(condition.operator)} ${condition.value} ${field.unit}`.trim();

export const describeRule = (checked: CheckedRule): string =>
  `When ${describeCondition(checked)}, ask a person for a go to ${describeRuleAction(checked.rule.action)}.`;
