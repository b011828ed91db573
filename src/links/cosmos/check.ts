import { z } from "zod";
import { placeholdersIn } from "../../../policy/fleet/actions.ts";
import { channelsOf, usesLinkTelemetry } from "../../../policy/fleet/channels.ts";
import { listTimeTagged, templatesIn } from "../../../policy/fleet/link.ts";
import { attempt, checkEach, type LinkCheck } from "../real-link.ts";
import { type Cosmos, read, targetOf } from "./api.ts";
import { mayBeHazardous, readDefinition, takesNumber, toParameters } from "./commands.ts";
import { itemOf, readHistory } from "./telemetry.ts";

async function checkConnection(cosmos: Cosmos): Promise<string> {
  const targets = await read(cosmos, { method: "get_target_names", result: z.array(z.string()) });
  if (!targets.includes(targetOf(cosmos))) throw new Error(`COSMOS has no target ${targetOf(cosmos)}`);
  return `${cosmos.choice.scope} has the target ${targetOf(cosmos)}`;
}

async function findCommandProblems(
  cosmos: Cosmos,
  command: string,
  own: Record<string, string>,
): Promise<string[]> {
  const { timeTagArgument } = cosmos.choice;
  const isTagged = timeTagArgument && listTimeTagged(cosmos.vehicle).includes(command);
  const given = isTagged ? { ...own, [timeTagArgument]: "{startAt}" } : own;
  const definition = await readDefinition(cosmos, command);
  const parameters = toParameters(definition, given);
  const params = [targetOf(cosmos), command.toUpperCase(), parameters];
  const hazardous = await read(cosmos, { method: "get_cmd_hazardous", params, result: z.boolean() });
  return [
    ...(definition.disabled ? ["it is disabled"] : []),
    ...(definition.restricted ? ["it is restricted, so critical commanding would hold it in COSMOS"] : []),
    ...(hazardous && !mayBeHazardous(cosmos, command)
      ? ["it is hazardous, and not in link.allowHazardous"]
      : []),
    ...definition.items.flatMap((item) => {
      if (item.required && !(item.name in parameters)) return `it needs the parameter ${item.name}`;
      const values = takesNumber(item) ? placeholdersIn(String(parameters[item.name] ?? "")) : [];
      if (values.some((one) => one.endsWith("At")))
        return `${item.name} takes a number, but a time is sent as text`;
      const fractional = item.data_type !== "FLOAT" && values.find((one) => /^durationS$|Mps$/.test(one));
      return fractional ? `${item.name} takes a whole number, but {${fractional}} has a fraction` : [];
    }),
  ];
}

function checkCommands(cosmos: Cosmos): Promise<string> {
  const templates = templatesIn(cosmos.vehicle.actions, cosmos.vehicle.runbooks);
  const problems = templates.map(async ({ command, arguments: own }) =>
    (await findCommandProblems(cosmos, command, own).catch((error: Error) => [error.message])).map(
      (problem) => `${command}: ${problem}`,
    ),
  );
  return checkEach(problems, `all ${templates.length} are defined, with their parameters`);
}

function checkChannels(cosmos: Cosmos): Promise<string> {
  const channels = channelsOf(cosmos.vehicle);
  const problems = channels.map(async ({ name }) => {
    if (!itemOf(cosmos, name)) return [`${name} has no source`];
    await readHistory(cosmos, name, { from: cosmos.now() - 1, to: cosmos.now() });
    return [];
  });
  return checkEach(problems, `all ${channels.length} items are defined, and their history can be read`);
}

/** Reads only. */
export async function check(cosmos: Cosmos, others: () => Promise<LinkCheck>[]): Promise<LinkCheck[]> {
  const { prefix } = cosmos.settings;
  const fix = `Check ${prefix}_URL and ${prefix}_PASSWORD, and link.target and link.scope in the vehicle's file.`;
  const connection = await attempt("connection", () => checkConnection(cosmos), fix);
  if (!connection.ok) return [connection];
  const checks = [
    ...others(),
    attempt(
      "commands",
      () => checkCommands(cosmos),
      "Make the steps under `actions` match the target's commands.",
    ),
  ];
  if (usesLinkTelemetry(cosmos.vehicle))
    checks.push(
      attempt("telemetry", () => checkChannels(cosmos), "Give each channel a source, as PACKET ITEM."),
    );
  return [connection, ...(await Promise.all(checks))];
}
