import { isDeepStrictEqual } from "node:util";
import pLimit from "p-limit";
import { withDailyBudget } from "../agent/model/budget.ts";
import { listRecurringJobs } from "../handlers/jobs/due.ts";
import { type Job, job, type QueueName } from "../handlers/jobs/job.ts";
import { runJob } from "../handlers/jobs/run.ts";
import type { Feeds, Services } from "../handlers/ports/services.ts";
import { type Listening, listen, type SlackSettings, slackClient } from "../handlers/slack/app.ts";
import { Poster } from "../handlers/slack/posting/poster.ts";
import { SlackRateLimit } from "../handlers/slack/posting/rate-limit.ts";
import { VEHICLE_CHANGED } from "../handlers/views/notice.ts";
import { DAY, type Instant } from "../physics/time.ts";
import { type Fleet, withAddedNotes } from "../policy/fleet/fleet.ts";
import { withTakeovers } from "../policy/rota/cover.ts";
import { openEphemerides } from "./ephemerides.ts";
import type { Models } from "./models.ts";
import { type Dispatcher, type DispatcherOptions, startDispatcher } from "./queue/dispatcher.ts";
import { enqueue } from "./queue/outbox.ts";
import { checkStore, guardAgainstRollback } from "./store/backup/detect-rollback.ts";
import { backUp } from "./store/backup/dump.ts";
import type { Database } from "./store/database.ts";
import { auditStore } from "./store/logs/audit.ts";
import { openRuleSets } from "./store/logs/rule-sets.ts";
import { openLogs } from "./store/logs/vehicle-logs.ts";
import { logsByName, registerFleet, ruleSetsByName } from "./store/logs/vehicle-names.ts";
import { openBacklog } from "./store/tables/digests.ts";
import { openDocumentStores } from "./store/tables/documents.ts";
import { enqueueLockNotice, openLocks } from "./store/tables/locks.ts";
import { addNote, endNote, notesAfter } from "./store/tables/mission-notes.ts";
import { openNotices } from "./store/tables/notices.ts";
import { openPosts } from "./store/tables/posts.ts";
import { openRateLimiter } from "./store/tables/rate-limits.ts";
import { openSpending } from "./store/tables/spending.ts";
import { addTakeover, endTakeovers, takeoversAfter } from "./store/tables/takeovers.ts";
import { readVitals } from "./store/vitals.ts";
import { createWriteProbe } from "./store/write-probe.ts";

interface BotOptions
  extends Pick<
    Services,
    | "now"
    | "clockIsWrong"
    | "fleet"
    | "linkTo"
    | "telemetryOf"
    | "feeds"
    | "pager"
    | "heartbeat"
    | "physics"
    | "log"
  > {
  database: Database;
  slack: SlackSettings;
  models?: Models;
  /** A queue that `settle` does not wait for. */
  background?: QueueName;
  /** Keeps to Slack's rate limits. They go by the wall clock, which a sandbox does not wait for. */
  paced?: boolean;
  queueing?: Pick<DispatcherOptions, "redisUrl" | "leaseMs">;
}

/** Rule A4 looks back over the rota to when a person was first asked. */
const TAKEOVER_MEMORY = 14 * DAY;

const NOT_CONNECTED = "Slack is not connected, so buttons and commands do not work.";

export interface Bot {
  services: Services;
  /** Resolves once Slack's clicks can reach the bot. Deadlines run before that, too. */
  connected: Promise<unknown>;
  /** Puts an edited fleet in force, with the feeds that go with it. Throws if its vehicles cannot be told apart. */
  adopt(fleet: Fleet, feeds?: Feeds): Promise<void>;
  /** Resolves once nothing that is due is left to do. */
  settle(): Promise<void>;
  nextDueAt(): Promise<Instant | undefined>;
  stop(): Promise<void>;
}

/** The whole bot. `serve`, the sandbox, drills and tests differ only in what they pass to this. */
export async function startBot({
  database,
  slack,
  models,
  background,
  paced,
  queueing,
  ...world
}: BotOptions): Promise<Bot> {
  const { now, log } = world;
  const registered = await registerFleet(database, world.fleet);
  let { fleet } = registered;
  let dispatcher: Dispatcher | undefined;
  let listening: Listening | undefined;
  const probeStore = createWriteProbe(database, log);
  const nudge = () => dispatcher?.nudge();

  /** Takes up the fleet, its rota and its notes as they now stand, and has every open incident looked at again. */
  async function takeUpFleet(): Promise<void> {
    await services.fleets.save(fleet.version, fleet);
    const takeovers = await takeoversAfter(database, now() - TAKEOVER_MEMORY);
    // A note that has just ended keeps its place, because a model cites notes by position.
    const added = await notesAfter(database, now() - DAY);
    const rota = takeovers.length > 0 ? withTakeovers(fleet, takeovers) : fleet.rota;
    services.fleet = { ...fleet, rota, notes: withAddedNotes(fleet, added) };
    await enqueue(
      database,
      (await services.logs.busyLogIds()).map((logId) => job("runTimers", logId, now(), true)),
    );
    nudge();
  }

  // One at a time, or a slow reading could take the place of a later one.
  const inTurn = pLimit(1);
  const refresh = () => inTurn(takeUpFleet);

  /** Puts a change that was made in Slack in force, in every process. */
  async function putInForce<Result>(storing: Promise<Result>): Promise<Result> {
    const result = await storing;
    database.peers?.tell("fleet");
    await refresh();
    return result;
  }

  async function announce(changes: string[]): Promise<void> {
    for (const change of changes) await services.notices.add(VEHICLE_CHANGED, change, now());
  }

  const stopping = new AbortController();
  const services: Services = {
    ...world,
    fleet,
    agent: models && {
      ...models,
      model: withDailyBudget(models.model, openSpending(database), models.dailyUsd),
      stopping: stopping.signal,
    },
    enqueue: (jobs) => enqueue(database, jobs).then(nudge),
    logs: logsByName(openLogs(database, nudge), () => services.fleet),
    rules: ruleSetsByName(openRuleSets(database, nudge), () => services.fleet),
    locks: openLocks(database, nudge),
    notices: openNotices(database, nudge),
    audit: (head) => auditStore(database, head),
    ...openDocumentStores(database),
    ephemerides: openEphemerides(database, () => services),
    posts: openPosts(database),
    backlog: paced ? openBacklog(database) : undefined,
    vitals: () => readVitals(database, now()),
    async health() {
      const slackConnected = listening?.isConnected() ?? false;
      const problems = [await probeStore(), slackConnected ? undefined : NOT_CONNECTED];
      return { slackConnected, problems: problems.filter((problem) => problem !== undefined) };
    },
    backUp: () => backUp(database),
    checkStore: (lastTs) => checkStore(crossCheck, lastTs).then(nudge),
    takeOver: (shift) => putInForce(addTakeover(database, shift)),
    handBack: (person) => putInForce(endTakeovers(database, person, now())),
    addNote: (note) => putInForce(addNote(database, note)),
    endNote: (number, by) => putInForce(endNote(database, number, by, now())),
  };
  const crossCheck = { services, database, slack: slackClient(slack, log) };
  const posterFor = (urgency: "routine" | "urgent") => {
    const rateLimit = paced
      ? new SlackRateLimit(openRateLimiter(database), urgency, stopping.signal)
      : undefined;
    return new Poster(slackClient(slack, log), services.posts, () => fleet.channel, rateLimit);
  };
  const [poster, urgentPoster] = [posterFor("routine"), posterFor("urgent")];
  const stopHearing = database.peers?.hear("fleet", () =>
    refresh().catch((err) => log.error({ err }, "The rota and the mission notes could not be read again")),
  );

  const ensureStoreChecked = guardAgainstRollback(crossCheck);
  await ensureStoreChecked();
  await refresh();
  await announce(registered.changes);
  await enqueue(database, listRecurringJobs(services));
  if ((await services.locks.all()).length > 0) await enqueueLockNotice(database);
  const run = async (due: Job) => {
    await ensureStoreChecked();
    return runJob(services, due.urgent ? urgentPoster : poster, due);
  };
  const started = await startDispatcher({ ...queueing, database, now, log, background, run });
  dispatcher = started;
  listening = listen(services, poster, slack);

  return {
    services,
    connected: listening.connected,
    async adopt(written, feeds) {
      const { fleet: edited, changes } = await registerFleet(database, written);
      // A change to the rota is no reason to screen against the whole catalogue again.
      const sameScreening = isDeepStrictEqual([edited.vehicles, edited.sky], [fleet.vehicles, fleet.sky]);
      fleet = edited;
      if (!sameScreening) services.feeds = feeds ?? services.feeds;
      await refresh();
      await announce(changes);
      if (!sameScreening) await enqueue(database, listRecurringJobs(services)).then(nudge);
    },
    nextDueAt: () => started.nextDueAt(),
    async settle() {
      await listening.idle();
      await started.settle();
    },
    async stop() {
      stopHearing?.();
      stopping.abort();
      await listening.stop();
      await started.close();
    },
  };
}
