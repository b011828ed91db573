import { join } from "node:path";
import { WebAPIPlatformError } from "@slack/web-api";
import type { Logger } from "pino";
import { type SlackSettings, slackClient } from "../handlers/slack/app.ts";
import type { Fleet } from "../policy/fleet/fleet.ts";
import { type Bot, startBot } from "./bot.ts";
import { slackClock, watchClocks } from "./clock/compare.ts";
import { SteadyClock } from "./clock/steady.ts";
import { openFeeds } from "./feeds/feeds.ts";
import { shareFeeds } from "./feeds/shared.ts";
import { connectTracss } from "./feeds/tracss-client.ts";
import { LiveFleet } from "./fleet/live.ts";
import { keepHeapSmall } from "./heap.ts";
import { clocksOf, openLinks } from "./links/links.ts";
import { linkSecrets } from "./links/settings.ts";
import { createLog } from "./log.ts";
import { readModels } from "./models.ts";
import { readPaging } from "./pager/settings.ts";
import { preflight, unmetNeeds } from "./preflight.ts";
import { calendarSettings } from "./rota/calendar.ts";
import { createServer } from "./server.ts";
import { readSettings, serveSettings } from "./settings.ts";
import { openInstalled } from "./store/installed.ts";
import { matchStoredVehicles } from "./store/logs/vehicle-names.ts";
import { keepAddress, keptToken } from "./store/store-or-bot.ts";
import { openLocks } from "./store/tables/locks.ts";
import { openTelemetry } from "./telemetry/sources.ts";
import { startWorkers } from "./workers/pool.ts";

export interface ServeOptions {
  host: string;
  port: number;
  data: string;
  fleet: string;
}

function storedToken(dir: string): Promise<string> {
  console.error(`GONOGO_API_TOKEN is not set, so the token is the one in ${join(dir, "api-token")}`);
  return keptToken(dir);
}

/** A wrong token stops the start. Slack being down does not, because deadlines must run without it. */
async function checkToken(slack: SlackSettings, log: Logger): Promise<void> {
  try {
    await slackClient(slack, log).auth.test();
  } catch (error) {
    if (error instanceof WebAPIPlatformError)
      throw new Error(`Slack refuses SLACK_BOT_TOKEN: ${error.data.error}`);
    log.warn({ err: error }, "Slack cannot be reached; starting without it");
  }
}

/** Runs the bot against real Slack and each vehicle's ground link, until `stopped` resolves. */
export async function serve(
  { host, port, data, fleet: fleetDir }: ServeOptions,
  stopped: Promise<unknown>,
): Promise<void> {
  keepHeapSmall();
  const fleet = await preflight(fleetDir);
  const settings = readSettings(serveSettings);
  const { secrets: pagingSecrets, ...paging } = readPaging();
  const { GONOGO_ROTA_URL: feedUrl } = readSettings(calendarSettings);
  const clock = new SteadyClock();
  const { now } = clock;
  const linkTo = openLinks(fleet, process.env, now);
  const slack = {
    botToken: settings.SLACK_BOT_TOKEN,
    appToken: settings.SLACK_APP_TOKEN,
    apiUrl: settings.SLACK_API_URL,
  };
  const models = readModels();
  const secrets = [
    ...(models?.secrets ?? []),
    slack.botToken,
    slack.appToken,
    settings.GONOGO_API_TOKEN,
    settings.SPACE_TRACK_PASSWORD,
    settings.TRACSS_CLIENT_SECRET,
    feedUrl,
    ...pagingSecrets,
    ...linkSecrets(process.env),
  ].filter((secret) => secret !== undefined);
  const log = createLog(settings.GONOGO_LOG_LEVEL ?? "info", secrets);
  await checkToken(slack, log);

  const database = await openInstalled(data, settings.DATABASE_URL, log);
  const open = database.peers ? shareFeeds(database.peers) : openFeeds;
  const { SPACE_TRACK_USER: user, SPACE_TRACK_PASSWORD: password } = settings;
  const { TRACSS_CLIENT_ID: clientId, TRACSS_CLIENT_SECRET: clientSecret } = settings;
  const addresses = {
    url: settings.TRACSS_URL,
    tokenUrl: settings.TRACSS_TOKEN_URL,
    scope: settings.TRACSS_SCOPE,
  };
  const tracss =
    clientId && clientSecret ? connectTracss({ clientId, clientSecret, ...addresses }, now) : undefined;
  const feedsFor = ({ sky, vehicles }: Fleet) =>
    open({
      dir: join(data, "feeds"),
      sky,
      catalogIds: vehicles.map(({ catalogId }) => catalogId),
      spaceTrack: user && password ? { user, password } : undefined,
      tracss,
      now,
      log,
    });
  const live = new LiveFleet({
    dir: fleetDir,
    written: fleet,
    dataDir: data,
    slack: slackClient(slack, log),
    feedUrl,
    problemsOf: async (edited) => [
      ...unmetNeeds(edited),
      ...(await matchStoredVehicles(database, edited)).problems,
    ],
    now,
  });
  const physics = startWorkers();
  let bot: Bot | undefined;
  const server = createServer(
    log,
    settings.GONOGO_API_TOKEN ?? (await storedToken(data)),
    () => bot?.services,
  );
  const clocks = watchClocks({
    clock,
    slack: slackClock(slack),
    store: database,
    ground: () => clocksOf(bot?.services.fleet ?? fleet, process.env, now),
    locks: openLocks(database),
    log,
  });
  try {
    const address = await server.listen({ host, port }).catch((error: Error) => {
      throw new Error(`${error.message}. Choose another --host or --port.`);
    });
    await clocks.checked;
    await keepAddress(data, address);
    bot = await startBot({
      database,
      slack,
      fleet: live.fleet,
      linkTo,
      telemetryOf: openTelemetry(process.env, linkTo, now),
      feeds: feedsFor(fleet),
      paced: true,
      queueing: { redisUrl: settings.REDIS_URL },
      ...paging,
      physics,
      models,
      log,
      now,
      clockIsWrong: () => !!clock.step,
    });
    const { services, adopt } = bot;
    live.follow({ services, adopt: (edited) => adopt(edited, feedsFor(edited)) });
    console.log(`Gonogo is taking warnings at ${address}/v1/cdms`);
    const connected = bot.connected.catch((error: Error) => {
      throw new Error(`Slack refuses SLACK_APP_TOKEN: ${error.message}`);
    });
    await Promise.race([stopped, connected.then(() => stopped)]);
  } finally {
    await server.close();
    await live.stop();
    await clocks.stop();
    await Promise.all([bot?.stop(), physics.interrupt()]);
    await physics.close();
    await database.close();
  }
}
