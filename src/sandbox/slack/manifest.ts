import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { z } from "zod";
import { assetPath } from "../../assets.ts";

const names = z.array(z.string()).default([]);

const manifestSchema = z.object({
  features: z
    .object({
      app_home: z.object({ home_tab_enabled: z.boolean().optional() }).optional(),
      slash_commands: z.array(z.object({ command: z.string() })).optional(),
    })
    .optional(),
  oauth_config: z.object({ scopes: z.object({ bot: names }) }),
  settings: z.object({ event_subscriptions: z.object({ bot_events: names }).optional() }).optional(),
});

/** The parts of a Slack app manifest that decide what the app may call and what it hears. */
export type Manifest = z.input<typeof manifestSchema>;

/** What installing a manifest grants. */
export interface Grants {
  scopes: string[];
  /** The subscriptions whose scope is granted too. */
  events: string[];
  commands: string[];
  homeTab: boolean;
}

const EVENT_SCOPES = new Map([
  ["message.channels", "channels:history"],
  ["message.groups", "groups:history"],
  ["app_mention", "app_mentions:read"],
]);

/** The scope that a Web API method needs, if any. Slack calls a private channel a group. */
export function scopeFor(method: string, inPrivateChannel: boolean): string | undefined {
  const channels = inPrivateChannel ? "groups" : "channels";
  return new Map([
    ["chat.postMessage", "chat:write"],
    ["chat.postEphemeral", "chat:write"],
    ["chat.update", "chat:write"],
    ["conversations.history", `${channels}:history`],
    ["conversations.replies", `${channels}:history`],
    ["files.info", "files:read"],
    ["files.getUploadURLExternal", "files:write"],
    ["files.completeUploadExternal", "files:write"],
    ["usergroups.users.list", "usergroups:read"],
  ]).get(method);
}

/** Installs a manifest: by default, the one that Gonogo ships. */
export function install(manifest: Manifest = parse(readFileSync(assetPath("manifest.yml"), "utf8"))): Grants {
  const { features, oauth_config, settings } = manifestSchema.parse(manifest);
  const scopes = oauth_config.scopes.bot;
  const commands = scopes.includes("commands") ? (features?.slash_commands ?? []) : [];
  return {
    scopes,
    events: (settings?.event_subscriptions?.bot_events ?? []).filter((event) => {
      const needed = EVENT_SCOPES.get(event);
      return !needed || scopes.includes(needed);
    }),
    commands: commands.map(({ command }) => command),
    homeTab: features?.app_home?.home_tab_enabled ?? false,
  };
}
