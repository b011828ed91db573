import { z } from "zod";
import type { Incident } from "../policy/incident/incident.ts";
import type { Command } from "../policy/procedure/sequence.ts";
import type { CommandSpec } from "../policy/procedure/steps.ts";
import type { Conversation } from "./model/conversation.ts";
import { catchOutage } from "./model/model.ts";
import { GROUND_RULES, RUNBOOK_STEPS } from "./prompts.ts";
import { screenSentences } from "./prose/sentences.ts";

// A runbook drafted from what was done about an alert. Its commands come from the log, and never from a model.

/** What was done in an incident. */
export interface WorkDone {
  incident: Incident<"anomaly">;
  /** The commands that worked and were not undone, in order. */
  commands: Command[];
  /** The most approvers that any of its actions had. A draft must not ask for fewer. */
  approvers: number;
  /** What the person who resolved it wrote. */
  note?: string;
}

const MOST_WORDED_STEPS = 6;
const MOST_STEP_CHARACTERS = 200;

const HOLDS_A_TIME = /\d{4}-\d\d-\d\dT/;

function draftCommand({ command, arguments: given, evidence, takesS }: CommandSpec, name: string) {
  // A time of that day would be wrong on any other.
  if (evidence.kind !== "reading" || Object.values(given).some((value) => HOLDS_A_TIME.test(value)))
    return undefined;
  const { field, atLeast, atMost, says } = evidence;
  return {
    name,
    command,
    ...(Object.keys(given).length > 0 && { arguments: given }),
    ...(takesS > 0 && { takesS }),
    doneWhen: { field, ...(atLeast === atMost ? { equals: atLeast } : { atLeast, atMost }), says },
  };
}

function draftStep(command: Command, index: number) {
  const name = `${index + 1}_${command.name.replace(/[^\w-]/g, "_").slice(0, 40)}`;
  const step = draftCommand(command, name);
  if (!step) return { name, ask: `Send ${command.command} by hand, with the times that apply now.` };
  return { ...step, undo: command.undo && draftCommand(command.undo, `undo_${name}`) };
}

/** What people did by hand, as a model words it from their note and the thread. Empty if it cannot. */
export function wordManualSteps(
  conversation: Conversation,
  note: string | undefined,
  thread: string,
): Promise<string[]> {
  const content = `OUTSIDE\n${JSON.stringify({ note, thread })}\n\nTASK\n${RUNBOOK_STEPS}`;
  const schema = z.object({ instructions: z.array(z.string()).max(MOST_WORDED_STEPS) });
  return catchOutage(
    async () => {
      const { instructions } = await conversation.structured(
        "investigator",
        [
          { role: "system", content: GROUND_RULES },
          { role: "user", content },
        ],
        schema,
      );
      const screened = instructions.map((one) => screenSentences(one, MOST_STEP_CHARACTERS));
      // A procedure with a step missing is worse than the note itself.
      return screened.every(({ text, flaws }) => text && flaws.length === 0)
        ? screened.map(({ text }) => text)
        : [];
    },
    () => [],
  );
}

const oneLine = (text: string, most: number): string =>
  text
    .replace(/[\s\p{C}]+/gu, " ")
    .trim()
    .slice(0, most)
    .toWellFormed();

/** The contents of a runbook's file. It has no standing authority, and is for the one vehicle on which it was done. */
export function draftRunbook(
  { incident, commands, approvers, note }: WorkDone,
  vehicleName: string,
  manualSteps: string[],
) {
  const alert = oneLine(incident.subject.replace(/^alert:/, ""), 200);
  const asks = manualSteps.map((ask, index) => ({ name: `by_hand_${index + 1}`, ask }));
  const lastTime = note && {
    name: "as_last_time",
    ask: `In ${incident.id} this was resolved with: “${oneLine(note, 800)}”`,
  };
  return {
    title: oneLine(alert, 80),
    vehicles: [vehicleName],
    when: { alerts: [alert] },
    urgency: "now",
    approvers,
    standing: false,
    steps: [...commands.map(draftStep), ...asks, ...(lastTime ? [lastTime] : [])],
  };
}
