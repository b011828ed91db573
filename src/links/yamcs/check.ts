import { z } from "zod";
import { detectorsFor } from "../../../policy/anomaly/detectors/run-detectors.ts";
import { usesLinkTelemetry } from "../../../policy/fleet/channels.ts";
import { listTimeTagged, templatesIn } from "../../../policy/fleet/link.ts";
import type { Clock } from "../../clock/compare.ts";
import { RequestError } from "../../request.ts";
import { attempt, checkClock, checkEach, type LinkCheck } from "../real-link.ts";
import { alarms } from "./alarms.ts";
import { call, mappedParameters, parameterOf, processorPath, qualified, type Yamcs } from "./api.ts";
import { NUMERIC_TYPES } from "./telemetry.ts";

const definition = z.object({
  abstract: z.boolean().default(false),
  argument: z.array(z.object({ name: z.string(), initialValue: z.string().optional() })).default([]),
  argumentAssignment: z.array(z.object({ name: z.string() })).default([]),
  get baseCommand() {
    return definition.optional();
  },
});

type Definition = z.infer<typeof definition>;

/** The arguments that a command takes, its ancestors' included, less those that it fixes. */
function openArguments({ argument, argumentAssignment, baseCommand }: Definition): Definition["argument"] {
  const inherited = baseCommand ? openArguments(baseCommand) : [];
  return [
    ...argument,
    ...inherited.filter(({ name }) => !argumentAssignment.some((fixed) => fixed.name === name)),
  ];
}

async function connection(yamcs: Yamcs): Promise<string> {
  const { instance, processor } = yamcs.choice;
  const { hasCommanding } = await call(
    yamcs,
    processorPath(yamcs),
    z.object({ hasCommanding: z.boolean().default(false) }),
  );
  if (!hasCommanding) throw new Error(`the processor ${processor} takes no commands`);
  return `${instance}/${processor} is running`;
}

function connectionFix({ settings: { prefix } }: Yamcs, error: Error): string {
  const status = error instanceof RequestError ? error.status : 404;
  if (status === 401 || status === 403)
    return `Set ${prefix}_API_KEY, or ${prefix}_USER and ${prefix}_PASSWORD, for an account that Yamcs knows.`;
  return status === 400 || status === 404
    ? "Set link.instance and link.processor in the vehicle's file to a running processor that takes commands."
    : `Start Yamcs, or set ${prefix}_URL to its own address. Redirects are not followed.`;
}

async function commandProblems(yamcs: Yamcs, command: string, own: string[]): Promise<string[]> {
  const { instance, timeTagArgument } = yamcs.choice;
  const name = qualified(yamcs, command);
  const found = await call(yamcs, `/mdb/${instance}/commands${name}`, definition).catch((error: Error) => {
    throw new Error(`${name}: ${error.message}`);
  });
  const given =
    timeTagArgument && listTimeTagged(yamcs.vehicle).includes(command) ? [...own, timeTagArgument] : own;
  const taken = openArguments(found);
  return [
    ...(found.abstract ? [`${name} is abstract`] : []),
    ...given
      .filter((one) => !taken.some((known) => known.name === one))
      .map((one) => `${name} has no argument ${one}`),
    ...taken
      .filter((one) => one.initialValue === undefined && !given.includes(one.name))
      .map((one) => `${name} needs the argument ${one.name}`),
  ];
}

function commands(yamcs: Yamcs): Promise<string> {
  const templates = templatesIn(yamcs.vehicle.actions, yamcs.vehicle.runbooks);
  return checkEach(
    templates.map((one) => commandProblems(yamcs, one.command, Object.keys(one.arguments))),
    `all ${templates.length} are in the mission database, with their arguments`,
  );
}

async function fieldProblems(yamcs: Yamcs, field: string): Promise<string[]> {
  const name = parameterOf(yamcs, field);
  if (!name) return [`${field} has no parameter, so whatever reads it is blind`];
  const reply = z.object({ type: z.object({ engType: z.string() }).optional() });
  const { type } = await call(
    yamcs,
    `/mdb/${yamcs.choice.instance}/parameters${encodeURI(name)}`,
    reply,
  ).catch((error: Error) => {
    throw new Error(`${name}: ${error.message}`);
  });
  const member = /[.[]/.test(name);
  return !type || member || NUMERIC_TYPES.includes(type.engType)
    ? []
    : [`${name} is a ${type.engType}, not a number`];
}

function telemetry(yamcs: Yamcs): Promise<string> {
  const { vehicle, choice } = yamcs;
  const needed = [
    ...detectorsFor(vehicle).flatMap(({ needs }) => needs),
    ...Object.keys(vehicle.channels ?? {}),
  ];
  const fields = new Set([...Object.keys(choice.telemetry), ...(usesLinkTelemetry(vehicle) ? needed : [])]);
  return checkEach(
    [...fields].map((field) => fieldProblems(yamcs, field)),
    `all ${fields.size} parameters are in the mission database`,
  );
}

async function queues(yamcs: Yamcs): Promise<string> {
  const reply = z.object({ queues: z.array(z.object({ name: z.string(), state: z.string() })).default([]) });
  const { queues: all } = await call(yamcs, `${processorPath(yamcs)}/queues`, reply);
  const states = all.map(({ name, state }) => `${name} is ${state.toLowerCase()}`).join(", ");
  if (all.every(({ state }) => state === "DISABLED")) throw new Error(`no queue takes commands: ${states}`);
  return states;
}

/** Yamcs's privileges over objects are patterns that match the whole name. */
async function privileges(yamcs: Yamcs): Promise<string> {
  const grant = z.object({ type: z.string(), objects: z.array(z.string()).default([]) });
  const reply = z.object({
    name: z.string(),
    superuser: z.boolean().default(false),
    objectPrivileges: z.array(grant).default([]),
  });
  const user = await call(yamcs, "/user", reply);
  const lacking = (type: string, names: string[]): string[] => {
    const patterns = user.objectPrivileges
      .filter((one) => one.type === type)
      .flatMap(({ objects }) => objects);
    const denied = names.find(
      (name) => !patterns.some((pattern) => new RegExp(`^(?:${pattern})$`).test(name)),
    );
    return denied && !user.superuser ? [`${type} on ${denied}`] : [];
  };
  const names = templatesIn(yamcs.vehicle.actions, yamcs.vehicle.runbooks).map(({ command }) =>
    qualified(yamcs, command),
  );
  const parameters = mappedParameters(yamcs).map((name) => name.replace(/[.[].*/, ""));
  const missing = [
    ...lacking("Command", names),
    ...lacking("CommandHistory", names),
    ...lacking("ReadParameter", parameters),
  ];
  if (missing.length > 0) throw new Error(`${user.name} lacks ${missing.join(", ")}`);
  return `${user.name} may send these commands, follow them and read the telemetry`;
}

/** Reads only. Not even a dry run is issued. */
export async function check(yamcs: Yamcs, clock: Clock): Promise<LinkCheck[]> {
  const reached = await attempt(
    "connection",
    () => connection(yamcs),
    (error) => connectionFix(yamcs, error),
  );
  if (!reached.ok) return [reached];
  const standing = async () =>
    `${(await alarms(yamcs, "watch")).filter(({ isOver }) => !isOver).length} standing now`;
  const rest = await Promise.all([
    checkClock(clock, yamcs.now),
    attempt("privileges", () => privileges(yamcs), "Add them to the account's role in Yamcs."),
    attempt(
      "commands",
      () => commands(yamcs),
      "Make the steps under `actions` match the mission database, which needs GetMissionDatabase to read.",
    ),
    attempt(
      "telemetry",
      () => telemetry(yamcs),
      "Map each field under link.telemetry to a number, boolean, enumeration or time in the mission database.",
    ),
    attempt(
      "queues",
      () => queues(yamcs),
      "Enable a queue, and give the account ControlCommandQueue so that it can withdraw a command.",
    ),
    ...(yamcs.choice.alarms === "none"
      ? []
      : [
          attempt(
            "alarms",
            standing,
            "Give the account ReadAlarms and turn on the processor's alarm server, or set link.alarms to none.",
          ),
        ]),
  ]);
  return [reached, ...rest];
}
