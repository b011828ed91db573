import { createHmac } from "node:crypto";
import { z } from "zod";
import type { OutgoingCommand } from "../../handlers/ports/ground.ts";
import { type Instant, iso, SECOND } from "../../physics/time.ts";
import { fillVehicle, linkSourceOf } from "../../policy/fleet/channels.ts";
import type { Vehicle } from "../../policy/fleet/vehicle.ts";
import type { Delivery } from "../../policy/incident/inputs.ts";
import { MOST_SKEW } from "../clock/steady.ts";
import { RequestError } from "../request.ts";
import { exchange, oneLine } from "./exchange.ts";
import { attempt, checkClock, frameOf, type RealLink } from "./real-link.ts";
import type { WebhookSettings } from "./settings.ts";

// The team's own mission control software, asked by signed POSTs to one address. docs/ground-links.md is the contract.

/** A command's request is void after this long, which is how it can become certain that one never arrived. */
const REQUEST_LIFE = 30 * SECOND;

const time = z.iso.datetime({ offset: true }).transform(Date.parse);
const reading = z.object({ at: time, value: z.union([z.number(), z.boolean().transform(Number), time]) });

const outcome = z.object({
  status: z.enum(["unseen", "queued", "sent", "done", "failed", "rejected"]),
  reason: z.string().transform(oneLine).nullish(),
  deliveredMps: z.number().min(0).nullish(),
  byOperator: z.boolean().nullish(),
});

function deliveryOf(answer: z.infer<typeof outcome>, { held }: OutgoingCommand, lapsed: boolean): Delivery {
  const { status, reason, deliveredMps, byOperator } = answer;
  switch (status) {
    case "unseen":
      return lapsed
        ? { status: "not_sent", reason: "it never reached the ground system" }
        : { status: "unknown", reason: "the ground system has not seen it yet" };
    case "queued":
      return { status: "held", reason: reason || undefined };
    case "rejected": {
      // People were paged about one that was held, so its rejection may well be their answer.
      const isVetoed = (byOperator ?? !!held) || undefined;
      return { status: "not_sent", reason: reason || "the ground system rejected it", isVetoed };
    }
    default:
      return { status, reason: reason || undefined, deliveredMps: deliveredMps ?? undefined };
  }
}

const timeOrNull = (instant: Instant | undefined): string | null =>
  instant === undefined ? null : iso(instant);

const orderOf = (command: OutgoingCommand) => ({
  incident: command.incidentId,
  approvers: command.approvers,
  action: command.action,
  step: command.name,
  undo: command.undoes !== undefined,
  command: command.command,
  arguments: command.arguments,
  executeAt: timeOrNull(command.executeAt),
  notAfter: timeOrNull(command.notAfter),
  acceptBy: iso(command.since + REQUEST_LIFE),
});

interface WebhookOptions {
  vehicle: Vehicle;
  settings: WebhookSettings;
  now(): Instant;
  timeoutMs?: number;
}

export function webhookLink({ vehicle, settings, now, timeoutMs }: WebhookOptions): RealLink {
  const { prefix, url } = settings;
  const sourceOf = (channel: string) => fillVehicle(linkSourceOf(vehicle, channel) ?? channel, vehicle);

  function ask<Reply>(
    request: { type: string; key?: string; [field: string]: unknown },
    reply: z.ZodType<Reply>,
    secret = settings.secret,
  ): Promise<Reply> {
    const body = JSON.stringify({ ...request, vehicle: vehicle.name });
    const timestamp = String(Math.floor(now() / SECOND));
    const headers = {
      "gonogo-timestamp": timestamp,
      "gonogo-signature": `v1=${createHmac("sha256", secret).update(`${timestamp}.${body}`).digest("hex")}`,
      ...(request.type === "command" && { "idempotency-key": request.key }),
    };
    return exchange({ peer: "the ground system", url, headers, body, reply, timeoutMs });
  }

  async function follow(type: string, command: OutgoingCommand): Promise<Delivery> {
    const { key, since } = command;
    // Judged before asking: the request could land between the answer and our reading of it.
    const lapsed = now() > since + REQUEST_LIFE + 2 * MOST_SKEW;
    return deliveryOf(await ask({ type, key }, outcome), command, lapsed);
  }

  const ping = (secret?: string) => ask({ type: "ping" }, z.object({ time }), secret);
  const clock = { name: `the clock behind ${prefix}_URL`, read: async () => (await ping()).time };

  async function refusesForgery(): Promise<string> {
    const refusal = await ping("not the secret").then(
      () => undefined,
      (error: RequestError) => error.status,
    );
    if (refusal !== 401 && refusal !== 403) throw new Error("a ping with a wrong signature was not refused");
    return "a wrong signature is refused";
  }

  async function knowsNoStranger(): Promise<string> {
    const { status } = await ask({ type: "status", key: "never-sent" }, outcome);
    if (status !== "unseen") throw new Error(`a key that was never sent is reported as ${status}`);
    return "a key that was never sent is unseen";
  }

  return {
    clock,
    acknowledges: true,

    send: (_, command) =>
      ask({ type: "command", key: command.key, ...orderOf(command) }, outcome).then(
        (answer) => deliveryOf(answer, command, false),
        (error: unknown) => {
          // Any other status could come from a proxy that has already passed the request on.
          if (error instanceof RequestError && (error.neverLeft || error.status === 401))
            return { status: "not_sent", reason: error.message };
          throw error;
        },
      ),
    lookUp: (_, command) => follow("status", command),
    withdraw: (_, command) => follow("withdraw", command),

    async latest(_, fields) {
      const reply = z.object({ readings: z.record(z.string(), reading.nullable()) });
      const { readings } = await ask({ type: "telemetry", fields: fields.map(sourceOf) }, reply);
      const asked = fields.flatMap((field) => {
        const one = Object.hasOwn(readings, sourceOf(field)) && readings[sourceOf(field)];
        return one ? [{ field, ...one }] : [];
      });
      return frameOf(asked, vehicle, now());
    },

    async history(_, field, { from, to }) {
      const request = { type: "history", field: sourceOf(field), from: iso(from), to: iso(to) };
      const { samples } = await ask(request, z.object({ samples: z.array(reading) }));
      return samples.filter(({ at }) => from <= at && at <= to).sort((a, b) => a.at - b.at);
    },

    async check() {
      const connection = await attempt(
        "connection",
        () => ping().then(() => "a signed ping is answered"),
        `Check ${prefix}_URL, that both sides have the same ${prefix}_SECRET and time, and that a ping is answered with {"time": …} and no redirect.`,
      );
      if (!connection.ok) return [connection];
      return [
        connection,
        await checkClock(clock, now),
        await attempt(
          "signature",
          refusesForgery,
          "Check Gonogo-Signature on every request, and answer 401 if it is wrong. Until then anybody can command the vehicle.",
        ),
        await attempt(
          "look-up",
          knowsNoStranger,
          'Answer a status request for an unknown key with 200 and {"status": "unseen"}.',
        ),
      ];
    },
  };
}
