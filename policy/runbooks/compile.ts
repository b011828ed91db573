import { type Instant, MINUTE, SECOND } from "../../physics/time.ts";
import type { Plan } from "../authority/proposal.ts";
import { findChannel } from "../fleet/channels.ts";
import type { Vehicle } from "../fleet/vehicle.ts";
import {
  type CheckStep,
  type CommandSpec,
  describeCommand,
  END,
  edgesOf,
  type ReadingLimits,
  type Step,
} from "../procedure/steps.ts";
import { exitsOf, LAST, type Runbook, type RunbookCommand, type RunbookCondition } from "./runbook.ts";

// From a runbook's file to the graph that the procedure engine runs.

/** How long a hold point or a question may wait, in a runbook that can wait for the morning. */
const MORNING_ANSWER_S = 4 * 86_400;

/** What a condition wants of a flag that has words of its own, if it is a yes or a no. */
function findFlagTest(vehicle: Vehicle, given: RunbookCondition) {
  const { field, equals, atLeast = equals, atMost = equals } = given;
  const { flag, says = field } = findChannel(vehicle, field) ?? {};
  const [canBeSet, canBeClear] = [1, 0].map((bit) => (atLeast ?? bit) <= bit && bit <= (atMost ?? bit));
  return flag && says !== field && canBeSet !== canBeClear ? { says, isSet: canBeSet } : undefined;
}

/** A condition with words for it: its own, "wheel speed is at least 5500 rpm", or for a flag "safe mode: yes". */
export function compileCondition(
  vehicle: Vehicle,
  given: RunbookCondition,
): ReadingLimits & { says: string } {
  const { field, equals, atLeast = equals, atMost = equals } = given;
  const channel = findChannel(vehicle, field);
  const limits = [
    atLeast !== undefined && `at least ${atLeast}`,
    atMost !== undefined && `at most ${atMost}`,
  ];
  const value = `${equals ?? limits.filter(Boolean).join(" and ")} ${channel?.unit ?? ""}`.trim();
  const flag = findFlagTest(vehicle, given);
  // A flag's words may be a whole claim, such as "torquers on", which "is 1" cannot follow.
  const says = flag ? `${flag.says}: ${flag.isSet ? "yes" : "no"}` : `${channel?.says ?? field} is ${value}`;
  return { field, atLeast, atMost, says: given.says ?? says };
}

/** A check's words follow "if" and "whether", and come before a Yes or a No, so "safe mode: yes" won't do. */
export function compileCheck(
  vehicle: Vehicle,
  name: string,
  given: RunbookCondition,
): Pick<CheckStep, "name" | "condition" | "isSelfExplanatory"> {
  const flag = findFlagTest(vehicle, given);
  if (!flag || given.says) return { name, condition: compileCondition(vehicle, given) };
  const says = `the “${flag.says}” flag is ${flag.isSet ? "set" : "clear"}`;
  const nameWords = name.replaceAll("_", " ").toLowerCase();
  return {
    name,
    condition: compileCondition(vehicle, { ...given, says }),
    isSelfExplanatory: flag.isSet && nameWords.endsWith(flag.says.toLowerCase()),
  };
}

export const compileCommand = (vehicle: Vehicle, given: RunbookCommand): CommandSpec => ({
  name: given.name,
  command: given.command,
  arguments: given.arguments,
  evidence: { kind: "reading", ...compileCondition(vehicle, given.doneWhen) },
  takesS: given.takesS,
});

/** A step with `go: true` becomes two: a question, and then the step itself. */
export function compileRunbook(vehicle: Vehicle, { steps, approvers }: Runbook, sendAt: Instant): Step[] {
  const holdBefore = (name: string) => `go:${name}`;
  const entryOf = (name: string) =>
    name === LAST ? END : steps.some((one) => one.name === name && one.go) ? holdBefore(name) : name;

  return steps.flatMap((given, index): Step[] => {
    const { name } = given;
    const exits = exitsOf(steps, index);
    const [next, branch] = [entryOf(exits.next), exits.branch && entryOf(exits.branch)];
    const step: Step =
      given.kind === "command"
        ? {
            kind: "command",
            ...compileCommand(vehicle, given),
            undo: given.undo && compileCommand(vehicle, given.undo),
            failsIfUnseen: true,
            sendAt,
            next,
            onFailure: branch,
          }
        : given.kind === "if"
          ? {
              kind: "check",
              ...compileCheck(vehicle, name, given.if),
              ifTrue: branch ?? END,
              next,
            }
          : { kind: "question", name, asks: given.ask, isGo: false, approvers: 1, next };
    if (!given.go) return [step];
    const asks =
      step.kind === "command"
        ? `Send ${describeCommand(step)}?${step.undo ? "" : " It cannot be undone."}`
        : `Go on to ${name.replaceAll("_", " ")}?`;
    return [{ kind: "question", name: holdBefore(name), asks, isGo: true, approvers, next: name }, step];
  });
}

/** How long the slowest way through the steps takes, if no person keeps it waiting. Every edge leads to a later step. */
function measureLongestWay(steps: Step[], uplinkS: number): number {
  const fromStepS = new Map<string, number>();
  for (const step of steps.toReversed()) {
    const ownS = step.kind === "command" ? uplinkS + step.takesS : 0;
    fromStepS.set(step.name, ownS + Math.max(...edgesOf(step).map((next) => fromStepS.get(next) ?? 0)));
  }
  return Math.max(...fromStepS.values());
}

/** A runbook on a constant link. It starts when it is approved, which must be in time to reach the vehicle by `deadline`. */
export function planRunbook(vehicle: Vehicle, runbook: Runbook, deadline: Instant, now: Instant): Plan {
  const steps = compileRunbook(vehicle, runbook, now);
  const uplink = vehicle.uplinkMin * MINUTE;
  const uplinkS = uplink / SECOND;
  return {
    steps,
    deadline,
    decideBy: deadline - uplink,
    commitAt: now,
    slot: {
      from: now + uplink,
      to: now + Math.max(uplink, measureLongestWay(steps, uplinkS) * SECOND) + SECOND,
    },
    uplinkS,
    answerWithinS: runbook.urgency === "morning" ? MORNING_ANSWER_S : undefined,
  };
}
