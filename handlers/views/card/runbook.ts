import type { KnownBlock } from "@slack/types";
import type { Anomaly } from "../../../policy/anomaly/fault.ts";
import type { Plan } from "../../../policy/authority/proposal.ts";
import { commandSteps, describeCommand, END, type Step } from "../../../policy/procedure/steps.ts";
import { capitalise, defuseText, richText, type TextPart } from "../text.ts";
import { stepName } from "./step.ts";

// What the card says of a runbook before it is approved: every step that the approval covers.

const isHold = (step: Step): boolean => step.kind === "question" && step.isGo;

/** The runbook's steps as its file has them, with each hold point folded into the step that it guards. */
export function listSteps({ steps }: Plan): KnownBlock {
  const written = steps.filter((step) => !isHold(step));
  const holds = steps.filter(isHold);
  const numberOf = (name: string) => {
    const target = holds.find((hold) => hold.name === name)?.next ?? name;
    return written.findIndex((step) => step.name === target) + 1;
  };
  const wayTo = (name: string) => (name === END ? "end" : `go to ${numberOf(name)}`);

  function describe(step: Step, number: number): string {
    const followsOn = step.next === END ? number === written.length : numberOf(step.next) === number + 1;
    const then = followsOn ? "" : ` Then ${wayTo(step.next)}.`;
    if (step.kind === "check") return `if ${step.condition.says}, ${wayTo(step.ifTrue)}.${then}`;
    if (step.kind === "question") return `asks a person: “${defuseText(step.asks, 200)}”${then}`;
    const failure = step.onFailure === undefined ? "" : ` If it fails, ${wayTo(step.onFailure)}.`;
    const undo = step.undo ? ` Undo: ${describeCommand(step.undo)}.` : "";
    return `send ${describeCommand(step)}, until ${step.evidence.says}.${then}${failure}${undo}`;
  }
  return richText(
    written.flatMap((step, index): TextPart[] => {
      const hold = holds.some(({ next }) => next === step.name) ? "after another go, " : "";
      return [
        index > 0 ? "\n" : "",
        { bold: `${index + 1}. ${capitalise(stepName(step))}` },
        `: ${hold}${describe(step, index + 1)}`,
      ];
    }),
  );
}

export function warnOfNoUndo({ steps }: Plan): string[] {
  const final = commandSteps(steps).filter(({ undo }) => !undo);
  return final.length > 0 ? [`⚠ Cannot be undone: ${final.map(stepName).join(", ")}`] : [];
}

/** The runbook's title, with its link, and who asked for it. */
export const nameRunbook = ({ title, link, requestedBy }: NonNullable<Anomaly["runbook"]>): KnownBlock =>
  richText([
    "Runbook: ",
    { bold: title, url: link },
    ...(requestedBy ? [", asked for by ", { user: requestedBy }] : []),
  ]);
