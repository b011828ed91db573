import { createHash } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { z } from "zod";
import type { OutgoingCommand } from "../../../handlers/ports/ground.ts";
import { HOUR, iso } from "../../../physics/time.ts";
import type { Delivery } from "../../../policy/incident/inputs.ts";
import { RequestError } from "../../request.ts";
import { oneLine } from "../exchange.ts";
import { withTimeTag } from "../real-link.ts";
import { archivePath, call, processorPath, qualified, type Yamcs } from "./api.ts";

// Yamcs has no idempotency: a request that is repeated is a second command. So ours is marked, and looked for.

const ORIGIN = "gonogo";

/** The statuses with which Yamcs turns a command away before it has queued it. */
const REFUSALS = [400, 401, 403, 404];

/** Acknowledgements are written a moment after the answer. These pauses wait for them. */
const PAUSES_MS = [50, 150, 400, 900];

/** A failure at one of these stages means that the command never reached a link. */
const BEFORE_RELEASE = ["Acknowledge_Queued", "Acknowledge_Released", "TransmissionConstraints"];

const attribute = z.object({ name: z.string(), value: z.object({ stringValue: z.string().optional() }) });

const entry = z.object({
  id: z.string(),
  origin: z.string().optional(),
  sequenceNumber: z.number().optional(),
  attr: z
    .array(attribute)
    .default([])
    .transform((all) => new Map(all.map(({ name, value }) => [name, value.stringValue]))),
});

type Entry = z.infer<typeof entry>;

const sequenceNumberOf = ({ key }: OutgoingCommand): number =>
  createHash("sha256").update(key).digest().readUInt32BE() >>> 1;

function commentOn({ incidentId, name, approvers, key }: OutgoingCommand): string {
  const people = approvers.map((one) => `${one.name} (${one.id})`).join(" and ");
  return `Gonogo incident ${incidentId}, step ${name}, ${people ? `approved by ${people}` : "on standing authority"}. ${key}`;
}

async function find(yamcs: Yamcs, command: OutgoingCommand): Promise<Entry | undefined> {
  const query = new URLSearchParams({
    q: qualified(yamcs, command.command),
    start: iso(command.authorisedAt - HOUR),
    limit: "1000",
  });
  const reply = z.object({ commands: z.array(entry).default([]) });
  const { commands } = await call(yamcs, `${archivePath(yamcs)}/commands?${query}`, reply);
  return commands.find((one) => one.origin === ORIGIN && one.sequenceNumber === sequenceNumberOf(command));
}

const statusAt = ({ attr }: Entry, stage: string): string | undefined => attr.get(`${stage}_Status`);

/** The stages that failed, with the one that only sums them up last. */
const failedStages = ({ attr }: Entry): string[] =>
  [...attr]
    .filter(([name, value]) => name.endsWith("_Status") && value === "NOK")
    .map(([name]) => name.replace(/_Status$/, ""))
    .sort((a, b) => Number(a === "CommandComplete") - Number(b === "CommandComplete"));

function failureAt({ attr }: Entry, stage: string): string {
  const message = attr.get(`${stage}_Message`);
  return oneLine(`Yamcs reports ${stage} NOK${message ? `: ${message}` : ""}`);
}

const isReleased = (found: Entry): boolean => statusAt(found, "Acknowledge_Released") === "OK";

/** Yamcs checks the constraints, or notes that there are none, as soon as a queue lets a command go. */
const isBlocked = (found: Entry): boolean =>
  statusAt(found, "Acknowledge_Queued") === "OK" &&
  !statusAt(found, "TransmissionConstraints") &&
  failedStages(found).length === 0;

/** Short of its constraints, only an operator takes a command out of a queue: by rejecting it, or disabling the queue. */
const isVetoed = (found: Entry): boolean =>
  statusAt(found, "Acknowledge_Queued") !== "NOK" && statusAt(found, "TransmissionConstraints") !== "NOK";

function deliveryOf(found: Entry | undefined): Delivery {
  // A request has no time limit in Yamcs, so one that is not in the history may yet get there.
  if (!found)
    return { status: "unknown", reason: "it is not in Yamcs's command history, but could still arrive" };
  const failed = failedStages(found);
  const early = BEFORE_RELEASE.find((stage) => failed.includes(stage));
  if (early && !isReleased(found))
    return { status: "not_sent", reason: failureAt(found, early), isVetoed: isVetoed(found) || undefined };
  if (failed[0]) return { status: "failed", reason: failureAt(found, failed[0]) };
  if (isReleased(found)) return { status: "sent" };
  if (isBlocked(found))
    return { status: "held", reason: oneLine(`Yamcs's queue “${found.attr.get("queue")}” is blocked`) };
  const constrained = statusAt(found, "TransmissionConstraints") === "PENDING";
  return { status: "held", reason: constrained ? "its transmission constraints are not met" : undefined };
}

export const lookUp = async (yamcs: Yamcs, command: OutgoingCommand): Promise<Delivery> =>
  deliveryOf(await find(yamcs, command));

/** What has become of a command once it has left its queue, or has plainly stayed there. */
async function settled(yamcs: Yamcs, command: OutgoingCommand): Promise<Delivery> {
  for (const pause of PAUSES_MS) {
    const delivery = await lookUp(yamcs, command);
    if (delivery.status !== "held" && delivery.status !== "unknown") return delivery;
    await setTimeout(pause);
  }
  return lookUp(yamcs, command);
}

export async function send(yamcs: Yamcs, command: OutgoingCommand): Promise<Delivery> {
  const path = `${processorPath(yamcs)}/commands${qualified(yamcs, command.command)}`;
  try {
    await call(yamcs, path, z.object({ id: z.string() }), {
      args: withTimeTag(command, yamcs.choice.timeTagArgument),
      origin: ORIGIN,
      sequenceNumber: sequenceNumberOf(command),
      comment: commentOn(command),
    });
  } catch (error) {
    if (error instanceof RequestError && (error.neverLeft || REFUSALS.includes(error.status ?? 0)))
      return { status: "not_sent", reason: error.message };
    throw error;
  }
  return settled(yamcs, command);
}

/** One that waits for its constraints is left alone: Yamcs would mark it rejected, and still send it when they are met. */
export async function withdraw(yamcs: Yamcs, command: OutgoingCommand): Promise<Delivery> {
  const found = await find(yamcs, command);
  if (!found || !isBlocked(found)) return deliveryOf(found);
  const [queue, id] = [found.attr.get("queue") ?? "", found.id].map(encodeURIComponent);
  // It may have been released just now. The history says which came first.
  const refusal = await call(
    yamcs,
    `${processorPath(yamcs)}/queues/${queue}/commands/${id}:reject`,
    z.unknown(),
    {},
  ).then(
    () => undefined,
    (error: RequestError) => error.message,
  );
  const delivery = await settled(yamcs, command);
  if (delivery.status === "held" && refusal)
    return { status: "held", reason: `it could not be withdrawn (${refusal}). Reject it in Yamcs now` };
  return delivery.status === "not_sent" && !refusal
    ? { status: "not_sent", reason: "Gonogo withdrew it from Yamcs's queue" }
    : delivery;
}
