import { createHmac, timingSafeEqual } from "node:crypto";
import { z } from "zod";
import type { Pager, PagerAlert } from "../../handlers/ports/pager.ts";
import { parseJsonAs } from "../feeds/json.ts";
import { request } from "../request.ts";

interface PagerDutySettings {
  url: string;
  /** Pages anybody who has no key of their own. */
  routingKey: string;
  /** Routing keys by Slack member ID. */
  ownKeys: Record<string, string>;
  webhookSecret?: string;
}

const ACTIONS = { acknowledged: "acknowledge", resolved: "resolve" };

/** Only a person's acknowledgement fits: the ones that we send come back with another kind of agent. */
const acknowledgement = z.object({
  event: z.object({
    event_type: z.literal("incident.acknowledged"),
    agent: z.object({ type: z.literal("user_reference"), id: z.string(), summary: z.string().nullish() }),
    data: z.object({ incident_key: z.string().nullish(), title: z.string().nullish() }),
  }),
});

/** While a secret is being changed, a body carries one signature for each. */
function isSigned(body: Buffer, signatures: string, secret: string): boolean {
  const expected = Buffer.from(`v1=${createHmac("sha256", secret).update(body).digest("hex")}`);
  return signatures
    .split(",")
    .map((one) => Buffer.from(one.trim()))
    .some((given) => given.length === expected.length && timingSafeEqual(given, expected));
}

/** PagerDuty's Events API v2 outwards, and its v3 webhooks inwards. */
export function pagerDuty({ url, routingKey, ownKeys, webhookSecret }: PagerDutySettings): Pager {
  const enqueue = `${url.replace(/(\/v2\/enqueue)?\/*$/, "")}/v2/enqueue`;

  async function send(
    { key, people }: Pick<PagerAlert, "key" | "people">,
    event: object,
  ): Promise<{ refused?: string }> {
    const routingKeys = [...new Set(people.map((id) => ownKeys[id] ?? routingKey))];
    const statuses = await Promise.all(
      routingKeys.map(async (routing_key) => {
        const body = JSON.stringify({ ...event, routing_key, dedup_key: key });
        const headers = { "content-type": "application/json" };
        return (await request(enqueue, { peer: "PagerDuty", headers, body })).status;
      }),
    );
    const busy = statuses.find((status) => status === 429 || status >= 500);
    if (busy) throw new Error(`PagerDuty answered ${busy}`);
    const refusal = statuses.find((status) => status !== 202);
    return {
      refused: refusal
        ? `PagerDuty answered ${refusal}. Check the routing keys and PAGERDUTY_URL.`
        : undefined,
    };
  }

  return {
    page: ({ summary, source, channel, details, ...to }) =>
      send(to, {
        event_action: "trigger",
        client: "Gonogo",
        payload: { summary, source, severity: "critical", custom_details: details },
        links: [
          { href: `https://slack.com/app_redirect?channel=${channel}`, text: "Open the channel in Slack" },
        ],
      }),

    async mark(state, to) {
      await send(to, { event_action: ACTIONS[state] });
    },

    readWebhook(body, signatures) {
      if (!webhookSecret || !isSigned(body, signatures, webhookSecret)) return { signed: false };
      const event = parseJsonAs(acknowledgement, body.toString())?.event;
      return {
        signed: true,
        acknowledgement: event && {
          key: event.data.incident_key ?? "",
          title: event.data.title ?? "",
          user: { id: event.agent.id, name: event.agent.summary ?? "no name" },
        },
      };
    },
  };
}
