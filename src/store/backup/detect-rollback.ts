import type { WebClient } from "@slack/web-api";
import { job } from "../../../handlers/jobs/job.ts";
import { findUnrecordedCommand } from "../../../handlers/jobs/send-commands.ts";
import { listOpenIncidents } from "../../../handlers/ports/logs.ts";
import type { Services } from "../../../handlers/ports/services.ts";
import { readOwnPosts } from "../../../handlers/slack/posting/history.ts";
import type { DecisionServices } from "../../../handlers/submit.ts";
import { SECOND } from "../../../physics/time.ts";
import { approachOf } from "../../../policy/conjunction/approach.ts";
import { type Incident, liveSequence, openOffer } from "../../../policy/incident/incident.ts";
import type { Database, Sql } from "../database.ts";
import { enqueueLockNotice } from "../tables/locks.ts";
import { quarantine } from "./quarantine.ts";
import { isUsed } from "./restore.ts";

// A disk snapshot that is put back leaves no mark on the store. But every post and every command is stored before
// it leaves, so one that Slack or a ground system has, and the store has not, proves that history was lost.

type Needs = DecisionServices & Pick<Services, "clockIsWrong" | "enqueue" | "locks" | "posts" | "log">;

/** Slack allows about 50 reads of a thread a minute, and several processes may start together. */
const MOST_THREADS = 20;

interface CrossCheck {
  services: Needs;
  database: Database;
  slack: WebClient;
}

/**
 * Gives a function to await before any work is done. It checks the store the first time, and again whenever the
 * database server has started anew, because that may be a snapshot or a standby that lacks the last commits.
 */
export function guardAgainstRollback(check: CrossCheck): () => Promise<void> {
  const { database } = check;
  let last: { startedAt?: string; checked: Promise<void> } | undefined;
  return async () => {
    const [server] = database.peers
      ? await database.query<{ at: string }>("select pg_postmaster_start_time()::text as at")
      : [];
    if (!last || last.startedAt !== server?.at) last = { startedAt: server?.at, checked: beginCheck(check) };
    await last.checked.catch((error: unknown) => {
      last = undefined;
      throw error;
    });
  };
}

/** If Slack or a ground system does not answer, a job goes on asking. */
async function beginCheck(check: CrossCheck): Promise<void> {
  const { services, database } = check;
  if (!(await isUsed(database))) return;
  const lastTs = await findLastPostTs(database);
  try {
    await checkStore(check, lastTs);
  } catch (err) {
    services.log.warn({ err }, "The store could not be compared with Slack and the ground systems");
    await services.enqueue([job("checkStore", lastTs, services.now())]);
  }
}

/**
 * Quarantines the store if it has lost history. `lastTs` is the newest post that it knew of when it was opened.
 * Throws if that cannot be told yet, and then locks commanding if any is in prospect.
 */
export async function checkStore(check: CrossCheck, lastTs: string): Promise<void> {
  const { services, database } = check;
  const locks = await services.locks.all();
  const since = Number(lastTs) * SECOND;

  if (!locks.some(({ cause }) => cause === "restored")) {
    const incidents = await listByStake(services);
    const answers = await Promise.allSettled([
      findUnrecordedPost(check, incidents, lastTs),
      ...incidents.filter(liveSequence).map(({ id }) => findUnrecordedCommand(services, id)),
    ]);
    const proof = answers.flatMap((one) => (one.status === "fulfilled" && one.value) || [])[0];
    const failure = answers.find((one) => one.status === "rejected");
    if (proof) {
      services.log.warn(
        { proof },
        "The store has lost history, so commanding is locked until /gonogo reconcile",
      );
      await database.transaction(async (sql) => {
        await quarantine(sql, since, services.now(), `the store was rolled back (${proof})`);
        await enqueueLockNotice(sql);
      });
    } else if (failure) {
      const silent = failure === answers[0] ? "Slack" : "a ground system";
      const reason = `${silent} has not answered since Gonogo started, so a store that was rolled back would go unnoticed`;
      if (incidents.some(hasPlan)) await services.locks.impose({ cause: "unchecked", reason, since });
      throw failure.reason;
    }
  }
  const unchecked = locks.find(({ cause }) => cause === "unchecked");
  if (unchecked) await services.locks.lift(unchecked);
}

const hasPlan = (incident: Incident): boolean =>
  !!(liveSequence(incident) ?? openOffer(incident)?.proposal.plan);

/** Incidents that could send a command come first. */
async function listByStake({ logs }: Pick<Services, "logs">): Promise<Incident[]> {
  const stake = (one: Incident) => [liveSequence(one), hasPlan(one), approachOf(one)].filter(Boolean).length;
  return (await listOpenIncidents(logs)).sort((a, b) => stake(b) - stake(a));
}

/** If the store has posted nothing, only Slack messages from after its creation are compared with it. */
async function findLastPostTs(sql: Sql): Promise<string> {
  const [last] = await sql.query<{ ts: string }>(
    `select coalesce(max(ts::numeric), (select extract(epoch from min(applied_at))::numeric(16, 6) from store_migration))::text as ts
     from posts`,
  );
  return last?.ts ?? "0";
}

async function findUnrecordedPost(
  { services, slack }: CrossCheck,
  incidents: Incident[],
  lastTs: string,
): Promise<string | undefined> {
  const cards = await Promise.all(incidents.map(({ id }) => services.posts.get(id)));
  const threads = cards.flatMap((card) => (card?.ts ? [card] : [])).slice(0, MOST_THREADS);
  // Slack is read before the store, so that a post which another process makes meanwhile is found in both.
  for (const { key, nonce } of await readOwnPosts(
    slack,
    [{ channel: services.fleet.channel }, ...threads],
    lastTs,
  )) {
    const known = await services.posts.get(key);
    if (!known || (nonce && nonce !== known.nonce)) return "Slack has messages that it does not know of";
  }
  return undefined;
}
