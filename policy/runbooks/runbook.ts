import { z } from "zod";
import { commandUsing } from "../fleet/actions.ts";
import { flag, line, oneOf } from "../fleet/fields.ts";

// A team's own procedure, as its file in the fleet's `runbooks/` folder gives it.

/** The card lists every step, and must still fit in one message. */
const MAX_STEPS = 40;

/** The word by which `then` and `onFailure` finish a runbook. */
export const LAST = "end";

const name = z.string().regex(/^[\w-]{1,60}$/, "expected up to 60 letters, digits, _ and -");

const target = name.transform((given) => (given.toLowerCase() === LAST ? LAST : given));

/** Telemetry is numbers, so true and false stand for 1 and 0. */
const bound = z
  .union([z.number(), z.string().regex(/^-?\d+(\.\d+)?$/), flag], "expected a number, true or false")
  .transform(Number)
  .optional();

const limits = { field: line, equals: bound, atLeast: bound, atMost: bound, says: line.optional() };

function checkLimits(
  { equals, atLeast, atMost }: { equals?: number; atLeast?: number; atMost?: number },
  context: z.RefinementCtx,
): void {
  if ((equals === undefined) === ((atLeast ?? atMost) === undefined))
    context.addIssue("needs either equals, or atLeast and/or atMost");
  else if ((atLeast ?? -Infinity) > (atMost ?? Infinity))
    context.addIssue("atLeast is above atMost, so no reading can meet it");
}

const condition = z.strictObject(limits).superRefine(checkLimits);

export type RunbookCondition = z.infer<typeof condition>;

const command = commandUsing([]).extend({
  name,
  doneWhen: condition,
  takesS: z.number().min(0).max(604_800).default(0),
});

export type RunbookCommand = z.infer<typeof command>;

// biome-ignore lint/suspicious/noThenProperty: it is the key's name in the file, and its value is never a function.
const everyStep = { name, then: target.optional(), go: flag.default(false) };

const STEP_KINDS = {
  command: command.extend({ ...everyStep, undo: command.optional(), onFailure: target.optional() }),
  if: z.strictObject({ ...everyStep, if: condition }),
  ask: z.strictObject({ ...everyStep, ask: z.string().trim().min(1).max(1000) }),
};

/** Adds the kind of a step, so that a mistake in it is named in that kind's terms. */
function withKind(given: unknown): unknown {
  if (typeof given !== "object" || given === null) return given;
  const kinds = Object.keys(STEP_KINDS).filter((key) => key in given);
  return { ...given, kind: kinds.join() };
}

const step = z.preprocess(
  withKind,
  z.discriminatedUnion(
    "kind",
    [
      STEP_KINDS.command.extend({ kind: z.literal("command") }),
      STEP_KINDS.if.extend({ kind: z.literal("if") }),
      STEP_KINDS.ask.extend({ kind: z.literal("ask") }),
    ],
    "a step has a name, and exactly one of command, if and ask",
  ),
);

export type RunbookStep = z.infer<typeof step>;

/** Where a step leads. An `if` step goes on to the one below it when its condition does not hold. */
export function exitsOf(steps: RunbookStep[], index: number): { next: string; branch?: string } {
  const [given, below = LAST] = [steps[index], steps[index + 1]?.name];
  if (given?.kind === "if") return { next: below, branch: given.then };
  return { next: given?.then ?? below, branch: given?.kind === "command" ? given.onFailure : undefined };
}

function checkGraph(steps: RunbookStep[], context: z.RefinementCtx): void {
  const complain = (path: PropertyKey[], message: string) =>
    context.addIssue({ code: "custom", path, message });
  const names = steps.map((one) => one.name);
  for (const [index, one] of steps.entries()) {
    if (one.name.toLowerCase() === LAST)
      complain([index, "name"], `“${LAST}” finishes a runbook, so no step can have that name`);
    if (names.indexOf(one.name) < index)
      complain([index, "name"], `another step is already named ${one.name}`);
    if (one.kind === "if" && one.then === undefined)
      complain([index, "if"], "needs a then: the step to go to when it holds");
    const edges = [
      ["then", one.then],
      ["onFailure", one.kind === "command" ? one.onFailure : undefined],
    ] as const;
    for (const [key, to = LAST] of edges) {
      if (to === LAST || names.indexOf(to) > index) continue;
      const choices = [...names.slice(index + 1), LAST].join(", ");
      const problem = names.includes(to)
        ? `${to} is not a later step, so this could loop`
        : `no step is named ${to}`;
      complain([index, key], `${problem}. Expected one of: ${choices}`);
    }
  }
  // A wrong name would also make its step look unreachable.
  if (context.issues.length > 0) return;
  const reached = new Set<string | undefined>(names.slice(0, 1));
  for (const [index, one] of steps.entries()) {
    if (reached.has(one.name)) for (const to of Object.values(exitsOf(steps, index))) reached.add(to);
    else
      complain(
        [index, "name"],
        `no way leads to ${one.name}. Name it in a then or an onFailure, or delete it`,
      );
  }
}

/** A list, which may also be given as its one entry. */
const names = z.preprocess(
  (given) => (typeof given === "string" ? [given] : given),
  z.array(line).min(1).max(1000),
);

export const runbookSchema = z.strictObject({
  title: line,
  /** Classes or names. Without it, the runbook is for every vehicle that has its channels. */
  vehicles: names.optional(),
  link: z
    .url({ protocol: /^https?$/, error: "expected an http or https address" })
    .max(1000)
    .optional(),
  when: z
    .strictObject({
      alerts: names.optional(),
      telemetry: z
        .strictObject({ ...limits, forMin: z.number().min(0).max(10_080).default(0) })
        .superRefine(checkLimits)
        .optional(),
    })
    .default({}),
  urgency: oneOf(["now", "morning"]).default("now"),
  /** While its incident is open: true refuses burns, false leaves them alone, and unset gates them. */
  blocksBurns: flag.optional(),
  approvers: z.literal([1, 2]).default(1),
  /** Standing authority: the bot may begin it when nobody can answer. */
  standing: flag.default(false),
  steps: z.array(step).min(1).max(MAX_STEPS).superRefine(checkGraph),
});

/** Its `name` is its file's, and is the `action` of its proposals. */
export type Runbook = z.infer<typeof runbookSchema> & { name: string };

/** Each channel that a runbook reads, and where its file names it. */
export function listFields({ when, steps }: Omit<Runbook, "name">): { field: string; path: PropertyKey[] }[] {
  const at = (given: RunbookCondition | undefined, ...path: PropertyKey[]) =>
    given ? [{ field: given.field, path: [...path, "field"] }] : [];
  return [
    ...at(when.telemetry, "when", "telemetry"),
    ...steps.flatMap((one, index) => {
      if (one.kind === "ask") return [];
      if (one.kind === "if") return at(one.if, "steps", index, "if");
      return [
        ...at(one.doneWhen, "steps", index, "doneWhen"),
        ...at(one.undo?.doneWhen, "steps", index, "undo", "doneWhen"),
      ];
    }),
  ];
}

/** Every command that some runbooks can send, with the reading that completes it. */
export const listRunbookCommands = (runbooks: Runbook[] = []) =>
  runbooks.flatMap(({ name: action, steps }) =>
    steps
      .flatMap((one) => (one.kind === "command" ? [one, ...(one.undo ? [one.undo] : [])] : []))
      .map((one) => ({
        name: one.name,
        command: one.command,
        arguments: one.arguments,
        action,
        readings: [one.doneWhen.field],
      })),
  );

/** Monitors and people spell one name in several ways: WheelOverspeed, wheel_overspeed, "Wheel overspeed". */
export const plainSpelling = (given: string): string => given.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

type WithRunbooks = { runbooks?: Runbook[] } | undefined;

export const findRunbook = (vehicle: WithRunbooks, wanted: string | undefined): Runbook | undefined =>
  vehicle?.runbooks?.find((one) => one.name === wanted);

export const findRunbookForAlert = (vehicle: WithRunbooks, alertName: string): Runbook | undefined =>
  vehicle?.runbooks?.find(({ when }) =>
    when.alerts?.some((one) => plainSpelling(one) === plainSpelling(alertName)),
  );

/** A vehicle has at most one open incident for each runbook, however it was opened. */
export const subjectOf = ({ name }: Pick<Runbook, "name">): string => `runbook/${name}`;

/** The subject of the incident that says that triggers have lost their telemetry. */
export const BLIND_TRIGGERS = "runbook/(blind)";

export const isRunbookSubject = (subject: string): boolean => subject.startsWith("runbook/");
