import type { Burn } from "../../physics/avoidance/burn.ts";
import type { Instant } from "../../physics/time.ts";

// A procedure is a graph of steps. Each names those that can follow it, and no edge leads back.

/** Where an edge leads when nothing follows. No step can have this name. */
export const END = "(end)";

/** Limits on one reading. Both include their ends. */
export interface ReadingLimits {
  field: string;
  atLeast?: number;
  atMost?: number;
}

export const isWithin = (value: number, { atLeast = -Infinity, atMost = Infinity }: ReadingLimits): boolean =>
  value >= atLeast && value <= atMost;

/** What completes a command. `says` is how the thread words it: "wheel under 3,000 rpm". */
export type Evidence = { says: string } & (
  | ({ kind: "reading" } & ReadingLimits)
  | { kind: "burn"; burn: Burn; lateS: number }
  /** Nothing can show it, so it is taken to have run at its time tag. */
  | { kind: "time" }
);

/** One exact command, and how to tell that it worked. */
export interface CommandSpec {
  name: string;
  command: string;
  arguments: Record<string, string>;
  evidence: Evidence;
  /** From execution to evidence. */
  takesS: number;
  /** It ends a spell of drag. As an undo it holds `{endAt}`, which is filled in when the spell is stopped. */
  endsSpell?: boolean;
}

/** "MTQ_DESAT WHEEL=2" */
export const describeCommand = ({ command, arguments: given }: CommandSpec): string =>
  [command, ...Object.entries(given).map((pair) => pair.join("="))].join(" ");

export interface CommandStep extends CommandSpec {
  kind: "command";
  next: string;
  /** Taken when the command is known to have failed. Without it the procedure stops and is undone. */
  onFailure?: string;
  /** Fresh telemetry that lacks its overdue evidence shows that it failed. Otherwise only a person can say so. */
  failsIfUnseen?: boolean;
  sendAt: Instant;
  /** It must not be sent after this. Where the way to it is not known ahead, this is set when it is reached. */
  notAfter?: Instant;
  /** Its time tag. Without one it executes on arrival. */
  executeAt?: Instant;
  /** It follows the step before too closely to wait for that one's evidence. */
  loadsAhead?: boolean;
  /** The step that must be done first, to make room for it on board. */
  roomAfter?: string;
  /** The spell of drag that it starts. */
  spell?: Burn;
  undo?: CommandSpec;
}

export interface CheckStep {
  kind: "check";
  name: string;
  condition: ReadingLimits & { says: string };
  /** The name alone asks the question, as `in_safe_mode` does of the flag "safe mode". */
  isSelfExplanatory?: boolean;
  ifTrue: string;
  next: string;
}

export interface QuestionStep {
  kind: "question";
  name: string;
  asks: string;
  /** It is a hold point: the go for the command that follows. */
  isGo: boolean;
  /** How many approvers must answer. */
  approvers: number;
  next: string;
}

export type Step = CommandStep | CheckStep | QuestionStep;

export type UnchainedCommand = Omit<CommandStep, "kind" | "next">;

/** Joins commands into a procedure that runs them one after another. */
export const chainCommands = (commands: UnchainedCommand[]): CommandStep[] =>
  commands.map((command, index) => ({ ...command, kind: "command", next: commands[index + 1]?.name ?? END }));

export const commandSteps = (steps: Step[]): CommandStep[] => steps.filter((step) => step.kind === "command");

/** The names of the steps that can come straight after this one. */
export function edgesOf(step: Step): string[] {
  const branch = step.kind === "check" ? step.ifTrue : step.kind === "command" ? step.onFailure : undefined;
  return branch === undefined ? [step.next] : [step.next, branch];
}

/** The step to which no other leads. */
export function startOf(steps: Step[]): Step | undefined {
  const targets = new Set(steps.flatMap(edgesOf));
  return steps.find(({ name }) => !targets.has(name));
}

/** When the first of a procedure's commands can leave. */
export const firstSendAt = (steps: Step[]): Instant =>
  Math.min(...commandSteps(steps).map(({ sendAt }) => sendAt), Number.MAX_SAFE_INTEGER);

export const burnOf = ({ evidence }: CommandSpec): Burn | undefined =>
  evidence.kind === "burn" ? evidence.burn : undefined;

const limitsOf = ({ field, atLeast, atMost }: ReadingLimits) => [field, atLeast, atMost];

function essenceOf(step: Step): unknown[] {
  if (step.kind === "check") return limitsOf(step.condition);
  if (step.kind === "question") return [step.isGo, step.approvers];
  const { evidence, undo, takesS, executeAt } = step;
  const limits = evidence.kind === "reading" && limitsOf(evidence);
  return [step.command, step.arguments, takesS, executeAt, limits, undo?.command, undo?.arguments];
}

/** Equal for two procedures that send the same commands on the same conditions, whenever they are sent. */
export const fingerprintOf = (steps: Step[] = []): string =>
  JSON.stringify(steps.map((step) => [step.name, edgesOf(step), essenceOf(step)]));
