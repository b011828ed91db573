import { setTimeout } from "node:timers/promises";
import type { Logger } from "pino";
import type { Locks } from "../../handlers/ports/logs.ts";
import type { SlackSettings } from "../../handlers/slack/app.ts";
import { type Instant, MINUTE, SECOND } from "../../physics/time.ts";
import { formatDuration } from "../../policy/figures.ts";
import { readLastSeen, rewindStore, writeLastSeen } from "../store/clock.ts";
import type { Database, Sql } from "../store/database.ts";
import { MOST_SKEW, type SteadyClock } from "./steady.ts";

const CHECK_EVERY = 15 * SECOND;

/** Any process may be the one with the wrong clock, so a lock lasts until none has renewed it for this long. */
const LEASE = MINUTE;

/** A jump of the wall clock is accepted only once it has lasted this long. */
const STEP_HOLD = MINUTE;

/** Somebody else's clock. */
export interface Clock {
  /** As in "the database's clock". */
  name: string;
  read(): Promise<Instant>;
}

export const databaseClock = (sql: Sql): Clock => ({
  name: "the database's clock",
  async read() {
    const [row] = await sql.query<{ at: Instant }>(
      "select extract(epoch from clock_timestamp())::float8 * 1000 as at",
    );
    if (!row) throw new Error("The database gave no time");
    return row.at;
  },
});

/** The `Date` header of an answer from Slack. It only settles a step: nothing is locked because of it. */
export const slackClock = ({ apiUrl = "https://slack.com/api/", botToken }: SlackSettings): Clock => ({
  name: "Slack's clock",
  async read() {
    const response = await fetch(`${apiUrl.replace(/\/$/, "")}/auth.test`, {
      method: "POST",
      headers: { authorization: `Bearer ${botToken}` },
      signal: AbortSignal.timeout(10 * SECOND),
    });
    await response.body?.cancel();
    const at = Date.parse(response.headers.get("date") ?? "");
    if (Number.isNaN(at)) throw new Error("Slack gave no time");
    return at;
  },
});

/** How a clock disagrees with ours, if it must: it was read at some moment of the round trip. */
export async function disagreement(clock: Clock, now: () => Instant): Promise<string | undefined> {
  const askedAt = now();
  const theirs = await clock.read();
  const [ahead, behind] = [theirs - now(), askedAt - theirs];
  const skew = Math.max(ahead, behind);
  return skew > MOST_SKEW
    ? `${clock.name} is ${(skew / SECOND).toFixed(1)} s ${ahead > behind ? "ahead of" : "behind"} Gonogo's`
    : undefined;
}

interface Clocks {
  now(): Instant;
  database: Clock;
  ground(): Clock[];
  locks: Locks;
  log: Logger;
}

/** Locks commanding while a clock disagrees with ours. One that cannot be read neither locks nor unlocks it. */
export async function checkClocks(
  { now, database, ground, locks, log }: Clocks,
  step?: string,
): Promise<void> {
  const unread: string[] = [];
  const findings = await Promise.all(
    [database, ...ground()].map((clock) =>
      disagreement(clock, now).catch((err: unknown) => {
        log.warn({ err }, `${clock.name} cannot be read`);
        unread.push(clock.name);
        return undefined;
      }),
    ),
  );
  const reason = step ?? findings.find((finding) => finding !== undefined);
  // The lease runs on the one clock that every process shares.
  const since = await database.read();
  if (reason) return locks.impose({ cause: "clock", reason, since });

  const lock = (await locks.all()).find(({ cause }) => cause === "clock");
  if (!lock) return;
  if (unread.some((name) => lock.reason.startsWith(name))) await locks.impose({ ...lock, since });
  else if (Math.abs(since - lock.since) >= LEASE) await locks.lift(lock);
}

interface StepWatch {
  clock: SteadyClock;
  slack: Clock;
  store: Database;
}

function describeStep(byMs: number): string {
  const ms = Math.abs(byMs);
  const size =
    ms < MINUTE ? `${Math.round(ms / SECOND)} s` : formatDuration(Math.round(ms / MINUTE) * MINUTE);
  return `this machine's clock stepped ${size} ${byMs > 0 ? "ahead" : "back"}`;
}

/** A step that lasts is a correction, or the end of a suspension, unless Slack agrees with the time from before it. */
async function settleStep({ clock, slack }: StepWatch): Promise<void> {
  const { step } = clock;
  if (!step || clock.now() < step.seenAt + STEP_HOLD) return;
  if (await disagreement(slack, clock.now).catch(() => undefined)) clock.set();
}

/** If the store has seen a later time than ours, either that time was wrong or ours is. Gives the size of the step. */
async function compareWithStore({ clock, slack, store }: StepWatch): Promise<number | undefined> {
  // One process with a wrong clock must not move the time of all. It is locked out by the comparison itself.
  if (store.peers && (await disagreement(databaseClock(store), clock.now))) return undefined;
  const lastSeen = (await readLastSeen(store)) ?? 0;
  const byMs = clock.now() - lastSeen;
  // Two processes may each be as far off as is allowed.
  if (byMs >= -2 * MOST_SKEW) return void (await writeLastSeen(store, clock.now()));

  const slackTime = await slack.read().catch(() => 0);
  if (slackTime >= lastSeen - MOST_SKEW) clock.set(slackTime);
  else await rewindStore(store, clock.now());
  return byMs;
}

/** Deals with any step of the wall clock since the last call, and describes it. */
export async function noticeStep(watch: StepWatch): Promise<string | undefined> {
  await settleStep(watch);
  const backMs = await compareWithStore(watch);
  const byMs = watch.clock.takeStep()?.byMs ?? backMs;
  return byMs === undefined ? undefined : describeStep(byMs);
}

/** Checks the clocks now and until stopped. Nothing should be sent before `checked` resolves. */
export function watchClocks(watch: StepWatch & Pick<Clocks, "ground" | "locks" | "log">): {
  checked: Promise<void>;
  stop(): Promise<void>;
} {
  const { clock, store, log } = watch;
  const clocks = { ...watch, now: clock.now, database: databaseClock(store) };
  const stopping = new AbortController();
  let last = { at: 0, stepped: false };

  async function checkIfDue(): Promise<void> {
    const current = { at: clock.now(), stepped: !!clock.step };
    if (current.stepped === last.stepped && Math.abs(current.at - last.at) < CHECK_EVERY) return;
    last = current;
    await noticeStep(watch)
      .then((step) => checkClocks(clocks, step))
      .catch((err) => log.error({ err }, "the clocks could not be checked"));
  }

  const pause = () => setTimeout(SECOND, true, { signal: stopping.signal }).catch(() => false);
  const checked = checkIfDue();
  const watching = checked.then(async () => {
    while (await pause()) await checkIfDue();
  });
  return {
    checked,
    stop() {
      stopping.abort();
      return watching;
    },
  };
}
