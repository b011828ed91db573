import { HOUR, type Instant, MINUTE, SECOND } from "../../physics/time.ts";
import type { Plan, Remedy } from "../authority/proposal.ts";
import { fillCommand, fillTemplate, type Procedure, placeholdersIn, procedureFor } from "../fleet/actions.ts";
import { PLAIN_NAME } from "../fleet/fields.ts";
import { readTime } from "../fleet/read-time.ts";
import type { Vehicle } from "../fleet/vehicle.ts";
import { type CommandSpec, chainCommands } from "../procedure/steps.ts";
import { planRunbook } from "../runbooks/compile.ts";
import { findRunbook } from "../runbooks/runbook.ts";

type Template = Omit<Procedure["steps"][number], "undo">;
type Values = Remedy["values"];

/** Telemetry is numbers, so a time is compared as milliseconds since 1970. */
const asReading = (text: string): number => readTime(text, "utc")?.toMillis() ?? Number(text);

export function compileCommand(
  { name, doneWhen, takesS, ...template }: Template,
  values: Values,
): CommandSpec {
  const { field, says, equals, atLeast = equals, atMost = equals } = doneWhen;
  const bound = (text: string | undefined) =>
    text === undefined ? undefined : asReading(fillTemplate(text, values));
  return {
    name,
    ...fillCommand(template, values),
    evidence: { kind: "reading", field, atLeast: bound(atLeast), atMost: bound(atMost), says },
    takesS,
  };
}

/**
 * The exact commands of a remedy on a constant link, or undefined if the vehicle has none for it. Each step
 * waits for the evidence of the one before, so each may be sent that much later, and a margin more.
 */
export function planRemedy(vehicle: Vehicle, remedy: Remedy, now: Instant): Plan | undefined {
  const runbook = findRunbook(vehicle, remedy.action);
  if (runbook) return planRunbook(vehicle, runbook, remedy.deadline, now);
  const procedure = procedureFor(vehicle.actions, remedy.action);
  if (!procedure) return undefined;
  const { values, deadline, asap } = remedy;
  const uplink = vehicle.uplinkMin * MINUTE;
  const margin = vehicle.marginMin * MINUTE;
  const decideBy = deadline - uplink;
  const sendAt = asap ? now : decideBy - margin;

  let taken = 0;
  const steps = procedure.steps.map(({ undo, ...template }, index) => {
    const notAfter = decideBy + taken + (index > 0 ? margin : 0);
    taken += uplink + template.takesS * SECOND;
    return {
      ...compileCommand(template, values),
      sendAt,
      notAfter,
      undo: undo && compileCommand(undo, values),
    };
  });
  const doneAt = (asap ? now : decideBy) + taken;
  return {
    steps: chainCommands(steps),
    deadline,
    decideBy,
    commitAt: asap ? now : deadline - vehicle.commitLeadH * HOUR,
    slot: { from: sendAt + uplink, to: Math.max(doneAt + SECOND, remedy.until ?? 0) },
    uplinkS: uplink / SECOND,
  };
}

function valuesUsed({ steps, ranges }: Procedure): string[] {
  const texts = steps
    .flatMap((step) => (step.undo ? [step, step.undo] : [step]))
    .flatMap(({ doneWhen: { equals, atLeast, atMost }, ...order }) => [
      ...Object.values(order.arguments),
      equals ?? "",
      atLeast ?? "",
      atMost ?? "",
    ]);
  return [...texts.flatMap(placeholdersIn), ...Object.keys(ranges)];
}

function valueProblem(
  name: string,
  value: Values[string] | undefined,
  { ranges }: Procedure,
): string | undefined {
  if (value === undefined) return `${name} is missing`;
  if (name.endsWith("At")) return readTime(String(value), "utc") ? undefined : `${name} is not a time`;
  if (name === "activity") return PLAIN_NAME.test(String(value)) ? undefined : `${name} is not a plain name`;
  if (typeof value !== "number" || !Number.isFinite(value)) return `${name} is not a number`;
  const { min = value, max = value } = ranges[name] ?? {};
  if (value < min) return `${name} is ${value}, and the least allowed is ${min}`;
  return value > max ? `${name} is ${value}, and the most allowed is ${max}` : undefined;
}

/** Why a remedy's values may not go into this vehicle's commands (rule R1). */
export function findArgumentProblem(vehicle: Vehicle, { action, values }: Remedy): string | undefined {
  const procedure = procedureFor(vehicle.actions, action);
  if (!procedure) return undefined;
  return valuesUsed(procedure)
    .map((name) => valueProblem(name, values[name], procedure))
    .find((problem) => problem !== undefined);
}
