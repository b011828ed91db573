import { z } from "zod";
import { areDistinct, flag, line, positive } from "./fields.ts";

/** Actions that ask something of people and send nothing, so every vehicle has them. */
const ADVICE = [
  "notify_operator",
  "request_tracking_data",
  "notify_other_operator",
  "monitor",
  "escalate",
] as const;

export const BURN = "collision_avoidance_burn";
export const DRAG = "drag_avoidance";

/** What a burn's command arguments can refer to, as `{startAt}` and so on. */
export const BURN_VALUES = ["startAt", "durationS", "deltaVMps", "rMps", "tMps", "nMps"] as const;

/** The other actions that send commands, each with the values that its commands can refer to. */
const PROCEDURE_VALUES = {
  burn_retime: ["activity", "wasAt", "startAt", "delayMin"],
  payload_load_shed: ["activity", "startAt", "endAt", "powerW"],
  propulsion_procedure: [],
  onboard_table_update: ["exclusionDeg"],
  enter_safe_mode: [],
  disable_payload: [],
  request_downlink: ["startAt"],
  defer_operation: ["activity", "wasAt", "startAt", "delayMin"],
} as const;

type Advice = (typeof ADVICE)[number];
type ProcedureName = keyof typeof PROCEDURE_VALUES;
type BuiltInAction = typeof BURN | typeof DRAG | ProcedureName | Advice;

/** Any other action is the name of one of the team's runbooks. */
export type Action = BuiltInAction | (string & {});

const PROCEDURES = Object.keys(PROCEDURE_VALUES) as ProcedureName[];

export const ACTIONS: BuiltInAction[] = [BURN, DRAG, ...PROCEDURES, ...ADVICE];

export const isAdvice = (action: Action): action is Advice => ADVICE.some((advice) => advice === action);

/** Whether an action's commands need values, such as the activity to move. */
export const takesValues = (action: Action): boolean =>
  PROCEDURES.some((name) => name === action && PROCEDURE_VALUES[name].length > 0);

/** Whether an action changes the orbit. */
export const isManoeuvre = (action: Action): action is typeof BURN | typeof DRAG =>
  action === BURN || action === DRAG;

const PLACEHOLDER = /\{(\w*)\}/g;

export const placeholdersIn = (text: string): string[] =>
  [...text.matchAll(PLACEHOLDER)].map(([, name = ""]) => name);

export const fillTemplate = (text: string, values: Record<string, string | number>): string =>
  text.replace(PLACEHOLDER, (_, name: string) => String(values[name] ?? ""));

/** A command with its arguments filled in. */
export const fillCommand = (
  { command, arguments: given }: CommandTemplate,
  values: Record<string, string | number>,
): CommandTemplate => ({
  command,
  arguments: Object.fromEntries(
    Object.entries(given).map(([key, text]) => [key, fillTemplate(text, values)]),
  ),
});

const word = z.string().regex(/^[\w./-]{1,80}$/, "expected letters, digits and . / _ - only");

const onOffer = (values: readonly string[]): string =>
  values.length > 0
    ? `the values on offer are ${values.map((name) => `{${name}}`).join(", ")}`
    : "this action has no values to refer to";

const textUsing = (values: readonly string[]) =>
  z
    .union(
      [line, z.number(), z.boolean()],
      'expected text or a number. A value goes in quotes, as in "{startAt}"',
    )
    .transform(String)
    .refine((text) => placeholdersIn(text).every((name) => values.includes(name)), onOffer(values));

export const commandUsing = (values: readonly string[]) =>
  z.strictObject({ command: word, arguments: z.record(word, textUsing(values)).default({}) });

const approvers = z.literal([1, 2]).default(1);

const burnCommand = commandUsing(BURN_VALUES);
const burnStep = burnCommand.extend({ undo: burnCommand });

export type CommandTemplate = z.infer<typeof burnCommand>;

const burnAction = z.strictObject({
  steps: z.strictObject({ preheat: burnStep.optional(), burn: burnStep }),
  approvers,
  /** Standing authority: the envelope within which the bot may act when nobody can answer. */
  standing: z
    .strictObject({ maxDeltaVMps: positive, reserveMps: z.number().min(0), anyLead: flag.default(false) })
    .optional(),
});

/** The reading that shows that a command worked. */
function evidenceUsing(values: readonly string[]) {
  const bound = textUsing(values)
    .refine(
      (text) => /^\{\w+\}$/.test(text) || Number.isFinite(Number(text)),
      "expected a number or one {value}",
    )
    .optional();
  return z
    .strictObject({ field: word, equals: bound, atLeast: bound, atMost: bound, says: line })
    .refine(
      ({ equals, atLeast, atMost }) => (equals === undefined) !== ((atLeast ?? atMost) === undefined),
      "needs either equals, or atLeast and/or atMost",
    );
}

const DRAG_VALUES = ["startAt", "endAt"];
const attitudeStep = commandUsing(DRAG_VALUES).extend({ doneWhen: evidenceUsing(DRAG_VALUES).optional() });

/** Time-tagged commands that start a spell of high or low drag, and end it. */
const dragAction = z.strictObject({
  steps: z.strictObject({ high: attitudeStep, low: attitudeStep.optional(), nominal: attitudeStep }),
  approvers,
});

function procedureUsing(values: readonly string[]) {
  const order = commandUsing(values).extend({
    name: word,
    doneWhen: evidenceUsing(values),
    /** From execution to evidence. */
    takesS: z.number().min(0).default(0),
  });
  const range = z.strictObject({ min: z.number().optional(), max: z.number().optional() });
  const numbers = values.filter((name) => name !== "activity" && !name.endsWith("At"));
  return z.strictObject({
    steps: z
      .array(order.extend({ undo: order.optional() }))
      .min(1)
      .max(20)
      .refine((steps) => areDistinct(steps.map(({ name }) => name)), "two steps have one name"),
    approvers,
    /** Standing authority: the bot may act, within the ranges, when nobody can answer. */
    standing: flag.default(false),
    ranges: z
      .record(z.string(), range)
      .refine((ranges) => Object.keys(ranges).every((name) => numbers.includes(name)), onOffer(numbers))
      .default({}),
  });
}

/** The commands of an action other than a burn. */
export type Procedure = z.infer<ReturnType<typeof procedureUsing>>;

const procedures = Object.fromEntries(
  PROCEDURES.map((name) => [name, procedureUsing(PROCEDURE_VALUES[name]).optional()]),
) as Record<ProcedureName, z.ZodOptional<ReturnType<typeof procedureUsing>>>;

/** A vehicle's vocabulary: the actions that it has commands for. */
export const actions = z.strictObject({
  [BURN]: burnAction.optional(),
  [DRAG]: dragAction.optional(),
  ...procedures,
});

export const procedureFor = (vocabulary: z.infer<typeof actions>, action: Action): Procedure | undefined =>
  Object.hasOwn(PROCEDURE_VALUES, action) ? vocabulary[action as ProcedureName] : undefined;
