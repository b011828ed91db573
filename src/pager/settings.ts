import { z } from "zod";
import type { Services } from "../../handlers/ports/services.ts";
import { request } from "../request.ts";
import { privateUrl, readSettings } from "../settings.ts";
import { pagerDuty } from "./pagerduty.ts";

const OWN_KEY = /^PAGERDUTY_ROUTING_KEY_(\w+)$/;

const routingKey = z
  .string()
  .regex(/^\w{32}$/, "must be the 32 characters of an Events API v2 integration key");

/** What wakes people, and what notices if the bot itself dies. */
export const pagerSettings = z
  .looseObject({
    PAGERDUTY_ROUTING_KEY: routingKey.optional(),
    PAGERDUTY_URL: privateUrl.default("https://events.pagerduty.com"),
    PAGERDUTY_WEBHOOK_SECRET: z
      .string()
      .min(16, "must be the signing secret that PagerDuty shows")
      .optional(),
    GONOGO_HEARTBEAT_URL: z
      .url({ protocol: /^https?$/, error: "must be an http or https address" })
      .optional(),
  })
  .and(z.looseRecord(z.string().regex(OWN_KEY), routingKey));

const heartbeatTo = (url: string) => async (): Promise<void> => {
  const { status } = await request(url, { peer: "GONOGO_HEARTBEAT_URL" });
  if (status >= 300) throw new Error(`GONOGO_HEARTBEAT_URL answered ${status}`);
};

/** The pager and the heartbeat that the settings name, and what no log may show of them. */
export function readPaging(): Pick<Services, "pager" | "heartbeat"> & { secrets: string[] } {
  const settings = readSettings(pagerSettings);
  const { PAGERDUTY_ROUTING_KEY: routingKey, PAGERDUTY_URL: url } = settings;
  const { PAGERDUTY_WEBHOOK_SECRET: webhookSecret, GONOGO_HEARTBEAT_URL: heartbeatUrl } = settings;
  const ownKeys: Record<string, string> = {};
  for (const [name, key] of Object.entries(settings)) {
    const id = OWN_KEY.exec(name)?.[1];
    if (id) ownKeys[id] = key;
  }
  return {
    pager: routingKey ? pagerDuty({ url, routingKey, ownKeys, webhookSecret }) : undefined,
    heartbeat: heartbeatUrl ? heartbeatTo(heartbeatUrl) : undefined,
    secrets: [routingKey, webhookSecret, heartbeatUrl, ...Object.values(ownKeys)].filter(
      (one) => one !== undefined,
    ),
  };
}
