import { z } from "zod";
import type { OutgoingCommand } from "../../../handlers/ports/ground.ts";
import { SECOND } from "../../../physics/time.ts";
import type { Delivery } from "../../../policy/incident/inputs.ts";
import { RequestError } from "../../request.ts";
import { withTimeTag } from "../real-link.ts";
import { type Cosmos, CosmosError, callOnce, read, targetOf } from "./api.ts";

// COSMOS has no idempotency key, and keeps no mark of who asked for a command. So its one answer is all that can be
// known, and where that is lost only telemetry or a person can say what happened.

/** Shorter than the request's own time-out, so that COSMOS's answer is heard. */
const ACK_TIMEOUT_S = 8;

/** A command must leave within 30 s of its intent, and logging in takes some of that. */
const REQUEST_WITHIN = 20 * SECOND;

const [UNAUTHORISED, FORBIDDEN, HAZARDOUS, CRITICAL] = [-32500, -32501, -32502, -32503];

/** The errors that COSMOS raises before it writes to an interface. They all have the code of any other. */
const NEVER_WRITTEN =
  /^(Interface not connected|(Required command|Command) parameter '|pre_check returned false|\S+ \S+ is Disabled$)/;

const WRITTEN_AND_FAILED = /^post_check returned false/;

const parameter = z.object({
  name: z.string(),
  data_type: z.string(),
  required: z.boolean().nullish(),
  states: z.record(z.string(), z.unknown()).nullish(),
});

const definition = z.object({
  items: z.array(parameter),
  disabled: z.boolean().nullish(),
  restricted: z.boolean().nullish(),
});

type CosmosCommand = z.infer<typeof definition>;

export const readDefinition = (cosmos: Cosmos, command: string): Promise<CosmosCommand> =>
  read(cosmos, { method: "get_cmd", params: [targetOf(cosmos), command.toUpperCase()], result: definition });

export const takesNumber = ({ data_type }: z.infer<typeof parameter>): boolean =>
  /^(U?INT|FLOAT)$/.test(data_type);

/** Gonogo's arguments are all text, and COSMOS refuses text where it wants a number. */
export function toParameters(
  { items }: CosmosCommand,
  given: Record<string, string>,
): Record<string, unknown> {
  const entries = Object.entries(given).map(([name, text]) => {
    const item = items.find((one) => one.name === name.toUpperCase());
    if (!item) throw new Error(`the command has no parameter ${name} in COSMOS`);
    const isState = Object.hasOwn(item.states ?? {}, text.toUpperCase());
    const isNumber = text !== "" && Math.abs(Number(text)) <= Number.MAX_SAFE_INTEGER;
    if (isState || !isNumber || !takesNumber(item)) return [item.name, text];
    // COSMOS would drop the fraction, and so send something other than what was approved.
    if (item.data_type !== "FLOAT" && !Number.isInteger(Number(text)))
      throw new Error(`${name} is ${text}, but COSMOS takes a whole number`);
    return [item.name, Number(text)];
  });
  return Object.fromEntries(entries);
}

export const mayBeHazardous = ({ choice }: Cosmos, command: string): boolean =>
  choice.allowHazardous.some((one) => one.toUpperCase() === command.toUpperCase());

function deliveryAfter(error: Error): Delivery {
  const reason = error.message;
  if (!(error instanceof CosmosError))
    return { status: error instanceof RequestError && error.neverLeft ? "not_sent" : "unknown", reason };
  if (error.code === HAZARDOUS)
    return {
      status: "not_sent",
      reason: "COSMOS marks it hazardous, and link.allowHazardous does not list it",
    };
  // It is not `held`, because Gonogo can neither see it released nor withdraw it.
  if (error.code === CRITICAL)
    return {
      status: "unknown",
      reason:
        "COSMOS holds it as a critical command, and sends it whenever somebody approves it there. Approve or reject it in COSMOS now",
    };
  if (error.code === UNAUTHORISED || error.code === FORBIDDEN || NEVER_WRITTEN.test(error.said))
    return { status: "not_sent", reason };
  return { status: WRITTEN_AND_FAILED.test(error.said) ? "failed" : "unknown", reason };
}

export async function send(cosmos: Cosmos, command: OutgoingCommand): Promise<Delivery> {
  // Reading the definition also renews a session that has expired, so the command itself needs only one try.
  const parameters = await readDefinition(cosmos, command.command)
    .then((found) => toParameters(found, withTimeTag(command, cosmos.choice.timeTagArgument)))
    .catch((error: Error) => error);
  if (parameters instanceof Error) return { status: "not_sent", reason: parameters.message };
  if (cosmos.now() > Math.min(command.since + REQUEST_WITHIN, command.notAfter ?? Number.POSITIVE_INFINITY))
    return { status: "not_sent", reason: "COSMOS was too slow to answer" };
  return callOnce(cosmos, {
    method: mayBeHazardous(cosmos, command.command) ? "cmd_no_hazardous_check" : "cmd",
    params: [targetOf(cosmos), command.command.toUpperCase(), parameters],
    // With a default queue on the server, success would mean only that it was queued.
    keywords: { queue: false, timeout: ACK_TIMEOUT_S },
    result: z.union([z.object({}), z.array(z.unknown())]),
  }).then((): Delivery => ({ status: "sent" }), deliveryAfter);
}

export const lookUp = async (): Promise<Delivery> => ({
  status: "unknown",
  reason: "COSMOS cannot be asked about one command. Look in its command history",
});
