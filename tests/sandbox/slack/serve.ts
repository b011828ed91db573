import { App, LogLevel, SocketModeReceiver } from "@slack/bolt";
import { WebClient } from "@slack/web-api";
import Fastify, { type FastifyPluginAsync } from "fastify";
import { onTestFinished } from "vitest";
import { type Manifest, SlackStandIn } from "../../../src/sandbox/slack/stand-in.ts";

export const channel = "C0OPS";
export const ON_CALL = "U0ONCALL";
export const LEAD = "U0LEAD";
export const PEOPLE = [
  { id: ON_CALL, name: "On-call" },
  { id: LEAD, name: "Lead" },
];

export const plain = (text: string) => ({ type: "plain_text" as const, text });

const ignore = () => {};
const logger = {
  debug: ignore,
  info: ignore,
  warn: ignore,
  error: ignore,
  setLevel: ignore,
  setName: ignore,
  getLevel: () => LogLevel.ERROR,
};

/** A manifest with the slash command and the Home tab, and with these scopes and subscriptions. */
export const manifestWith = (scopes: string[], events: string[] = []): Manifest => ({
  features: { app_home: { home_tab_enabled: true }, slash_commands: [{ command: "/gonogo" }] },
  oauth_config: { scopes: { bot: scopes } },
  settings: { event_subscriptions: { bot_events: events } },
});

/** All that the stand-in can do in a public channel. */
const EVERYTHING = manifestWith(
  [
    "chat:write",
    "commands",
    "files:read",
    "files:write",
    "channels:history",
    "channels:read",
    "app_mentions:read",
    "usergroups:read",
  ],
  ["message.channels", "app_mention", "app_home_opened"],
);

interface Options {
  now?: () => number;
  file?: string;
  /** Keeps what the file holds. */
  keep?: boolean;
  manifest?: Manifest;
  /** Adds routes beside the stand-in's. */
  beside?: (slack: SlackStandIn) => FastifyPluginAsync;
}

/** A stand-in on loopback for the length of one test, with the real SDK's clients pointed at it. */
export async function serve({
  now = () => 1_800_000_000_000,
  file,
  keep,
  manifest = EVERYTHING,
  beside,
}: Options = {}) {
  const slack = new SlackStandIn({ now, file, manifest });
  if (!keep) slack.reset({ channelId: channel, people: PEOPLE });
  const server = Fastify({ forceCloseConnections: true }).register(slack.routes);
  if (beside) server.register(beside(slack));
  const slackApiUrl = `${await server.listen({ host: "127.0.0.1", port: 0 })}/slack/api/`;
  onTestFinished(() => server.close());

  const clientOptions = { slackApiUrl, logger, retryConfig: { retries: 0 }, rejectRateLimitedCalls: true };
  const clientFor = (token?: string) => new WebClient(token, clientOptions);

  async function connectBolt({ ignoreSelf = true } = {}): Promise<App> {
    const installerOptions = { clientOptions: { slackApiUrl } };
    const receiver = new SocketModeReceiver({ appToken: slack.tokens.app, logger, installerOptions });
    const app = new App({ token: slack.tokens.bot, receiver, logger, clientOptions, ignoreSelf });
    await app.start();
    onTestFinished(async () => void (await app.stop()));
    return app;
  }

  return { slack, server, client: clientFor(slack.tokens.bot), clientFor, connectBolt };
}

/** Matches the error that the SDK throws when Slack answers `ok: false`. */
export const slackError = (error: string) => ({ data: { error } });
