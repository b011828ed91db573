import { App, type Logger as BoltLogger, LogLevel } from "@slack/bolt";
import { WebClient } from "@slack/web-api";
import type { Logger } from "pino";
import type { Services } from "../ports/services.ts";
import { listenToButtons } from "./buttons.ts";
import { listenToSlash } from "./commands/slash.ts";
import { listenToDigests } from "./digests.ts";
import { listenToExports } from "./exports.ts";
import { listenToRules } from "./flight-rules/actions.ts";
import { listenToRuleDescriptions } from "./flight-rules/drafting.ts";
import { listenToForms } from "./forms.ts";
import { listenToHome } from "./home.ts";
import { listenToMentions } from "./mentions.ts";
import { listenToDeletions } from "./posting/deletions.ts";
import type { Poster } from "./posting/poster.ts";
import { listenToReports } from "./reports.ts";
import { listenToRunbookDrafts } from "./runbook-drafts.ts";
import { SlackSocket } from "./socket.ts";
import { listenToUploads } from "./uploads.ts";

export interface SlackSettings {
  botToken: string;
  appToken: string;
  /** Slack's own, unless set. */
  apiUrl?: string;
}

function boltLogger(log: Logger): BoltLogger {
  const at =
    (level: "debug" | "warn" | "error") =>
    (...parts: unknown[]) =>
      log[level](parts.map(String).join(" "));
  return {
    debug: () => {},
    info: at("debug"),
    warn: at("warn"),
    error: at("error"),
    getLevel: () => LogLevel.INFO,
    setLevel: () => {},
    setName: () => {},
  };
}

/** The SDK's own retries would post twice after a lost reply, and one 429 would stall every call. Jobs retry instead. */
const clientOptions = ({ apiUrl }: SlackSettings) => ({
  slackApiUrl: apiUrl,
  retryConfig: { retries: 0 },
  rejectRateLimitedCalls: true,
  timeout: 10_000,
});

export const slackClient = (settings: SlackSettings, log: Logger): WebClient =>
  new WebClient(settings.botToken, { ...clientOptions(settings), logger: boltLogger(log) });

export interface Listening {
  /** Resolves once the socket is open. Rejects only if Slack refuses the app token at the first attempt. */
  connected: Promise<unknown>;
  isConnected(): boolean;
  /** Resolves once every click received so far has been dealt with. */
  idle(): Promise<unknown>;
  stop(): Promise<unknown>;
}

/** Connects the Bolt app, and keeps trying for as long as Slack cannot be reached. */
export function listen(services: Services, poster: Poster, settings: SlackSettings): Listening {
  const logger = boltLogger(services.log);
  const socket = new SlackSocket(
    new WebClient(settings.appToken, { ...clientOptions(settings), logger }),
    logger,
  );
  // Given a token instead, Bolt would call Slack to check it, and fail for good if Slack were down just then.
  const authorize = async () => ({ botToken: settings.botToken });
  const app = new App({
    authorize,
    receiver: socket.receiver,
    logger,
    clientOptions: clientOptions(settings),
  });

  const inHand = new Set<Promise<void>>();
  app.use(({ next }) => {
    const handling = next().finally(() => inHand.delete(handling));
    inHand.add(handling);
    return handling;
  });
  app.error(async (error) => services.log.error({ err: error }, "a Slack listener failed"));
  listenToButtons(app, services);
  listenToDeletions(app, services);
  listenToDigests(app, services);
  listenToForms(app, services);
  listenToRules(app, services);
  listenToRuleDescriptions(app, services);
  listenToSlash(app, services, poster);
  listenToMentions(app, services, poster);
  listenToHome(app, services, poster);
  listenToExports(app, services, poster);
  listenToReports(app, services, poster);
  listenToRunbookDrafts(app, services, poster);
  listenToUploads(app, services, poster);

  const idle = () => Promise.allSettled(inHand);
  return {
    connected: app.start(),
    isConnected: () => socket.isConnected,
    idle,
    stop() {
      socket.stop();
      return app.stop().then(idle);
    },
  };
}
