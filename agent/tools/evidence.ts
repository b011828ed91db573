import { z } from "zod";
import type { Fact } from "../../policy/advice/advice.ts";
import { faultOf } from "../../policy/anomaly/fault.ts";
import { formatSpan, formatUtc } from "../../policy/figures.ts";
import { hasPasses } from "../../policy/fleet/schedule.ts";
import type { Vehicle } from "../../policy/fleet/vehicle.ts";
import { describeCommand } from "../../policy/procedure/steps.ts";
import { compileCommand, compileCondition } from "../../policy/runbooks/compile.ts";
import { plainSpelling, type Runbook, type RunbookStep } from "../../policy/runbooks/runbook.ts";
import { eventFact, keepPresent, vehicleFact } from "../facts/fact.ts";
import { answerHappenedBefore } from "../facts/fleet.ts";
import { listAnswerFacts } from "./fleet.ts";
import { defineTool, NO_ARGUMENTS, type Tool, type ToolContext } from "./tool.ts";

// What an engineer would look up about an incident, beyond its telemetry and its build record.

const MOST_SHOWN = 5;
const MOST_RUNBOOKS_LISTED = 20;

function describeStep(vehicle: Vehicle, step: RunbookStep): string {
  const then = step.then && `go to ${step.then}`;
  if (step.kind === "if") return `if ${compileCondition(vehicle, step.if).says}, ${then}`;
  if (step.kind === "ask") return keepPresent([`ask “${step.ask}”`, then]).join("; ");
  return keepPresent([
    `${step.go ? "after another go, " : ""}send ${describeCommand(compileCommand(vehicle, step))}`,
    `done when ${compileCondition(vehicle, step.doneWhen).says}`,
    step.onFailure && `on failure go to ${step.onFailure}`,
    then && `otherwise ${then}`,
  ]).join("; ");
}

function runbookFacts(vehicle: Vehicle, { name, title, when, steps }: Runbook): Fact[] {
  const triggers = keepPresent([
    when.alerts && `the alert ${when.alerts.slice(0, MOST_SHOWN).join(" or ")} comes`,
    when.telemetry && compileCondition(vehicle, when.telemetry).says,
  ]);
  const opens = triggers.length > 0 ? `opens when ${triggers.join(", or ")}` : "is run by hand";
  return [
    vehicleFact(`runbook_${name}`, `Runbook ${name}`, `“${title}”, which ${opens}`),
    ...steps.map((step) =>
      vehicleFact(
        `runbook_${name}_${step.name}`,
        `Runbook ${name}, step ${step.name}`,
        describeStep(vehicle, step),
      ),
    ),
  ];
}

function runbookTool(vehicle: Vehicle, runbooks: Runbook[]): Tool {
  const names = runbooks
    .slice(0, MOST_RUNBOOKS_LISTED)
    .map(({ name }) => name)
    .join("; ");
  return defineTool(
    "read_runbook",
    `The steps of one of the team's runbooks: ${names}.`,
    z.object({ runbook: z.string() }),
    (given) => {
      const wanted = plainSpelling(given.runbook);
      const runbook = runbooks.find(({ name, title }) => [name, title].map(plainSpelling).includes(wanted));
      return runbook
        ? runbookFacts(vehicle, runbook)
        : { rejected: `There is no such runbook. There are: ${names}.` };
    },
  );
}

async function unusualFacts({ context, findChanges, listCommands }: ToolContext): Promise<Fact[]> {
  const { now } = context;
  const [{ changed, judged, unjudged }, commands] = await Promise.all([findChanges(), listCommands()]);
  const sent = commands
    .slice(0, MOST_SHOWN)
    .map(({ at, command }) => `${describeCommand(command)} at ${formatUtc(at, now)} (${command.status})`);
  return [
    eventFact(
      "channels_compared",
      "Channels that changed as it began",
      `${changed.length} of the ${judged} compared${unjudged > 0 ? `; ${unjudged} more had too few samples to tell` : ""}`,
    ),
    ...changed
      .slice(0, MOST_SHOWN)
      .map(({ channel, from, says }) =>
        eventFact(
          `changed_${channel.name}`,
          `Change in ${channel.says}`,
          `from ${formatUtc(from, now)}. ${says}`,
        ),
      ),
    eventFact("recent_commands", "Commands through Gonogo in the last day", sent.join("; ") || "none"),
  ];
}

async function contactFacts(
  { context: { now }, passes }: ToolContext,
  { contacts }: Vehicle,
): Promise<Fact[]> {
  const all = contacts ?? (await passes());
  const kind = contacts ? "booked contact" : "predicted pass";
  const describe = (one: { from: number; to: number; station?: string }) =>
    `${formatSpan(one, now)}${one.station ? `, ${one.station}` : ""}`;
  const last = all?.findLast(({ to }) => to <= now);
  const next = all?.filter(({ to }) => now < to).slice(0, MOST_SHOWN) ?? [];
  return keepPresent([
    last && vehicleFact("last_contact", `Last ${kind}`, describe(last)),
    next.length === 0 && vehicleFact("no_contact", `Next ${kind}`, all ? "none" : "unknown"),
    ...next.map((one, index) =>
      vehicleFact(`contact_${index + 1}`, `${index === 0 ? "Next" : "Later"} ${kind}`, describe(one)),
    ),
  ]);
}

export function evidenceTools(toolContext: ToolContext, vehicle: Vehicle): Tool[] {
  const { context, fleetContext } = toolContext;
  const { incident } = context;
  return keepPresent([
    vehicle.runbooks?.length && runbookTool(vehicle, vehicle.runbooks),
    faultOf(incident) &&
      defineTool(
        "read_what_is_unusual",
        "The channels that changed as this began, and the last day's commands.",
        NO_ARGUMENTS,
        () => unusualFacts(toolContext),
      ),
    hasPasses(vehicle) &&
      defineTool("read_contacts", "The last contact and the next ones.", NO_ARGUMENTS, () =>
        contactFacts(toolContext, vehicle),
      ),
    defineTool(
      "read_earlier_incidents",
      "Earlier incidents like this one, and how they ended.",
      NO_ARGUMENTS,
      async () =>
        listAnswerFacts(
          "earlier",
          "Has this happened before",
          await answerHappenedBefore(fleetContext, incident),
        ),
    ),
  ]);
}
