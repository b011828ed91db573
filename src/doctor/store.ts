import { constants, existsSync } from "node:fs";
import { access } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import type { Logger } from "pino";
import { STUCK_AFTER, VITAL_QUEUES } from "../../handlers/jobs/heartbeat.ts";
import { SECOND } from "../../physics/time.ts";
import { formatDuration } from "../../policy/figures.ts";
import { redisBackend, storeBackend } from "../queue/backend.ts";
import { settingsIfValid, storeSettings } from "../settings.ts";
import type { Database } from "../store/database.ts";
import { holdsStore, StoreInUse } from "../store/embedded/folder.ts";
import { openInstalled } from "../store/installed.ts";
import { openDatabase } from "../store/open.ts";
import { askBot } from "../store/store-or-bot.ts";
import { readVitals } from "../store/vitals.ts";
import { type CheckResult, checkFailed, checkPassed, type DoctorCheck } from "./check.ts";
import { checkDelivery, findRedisProblem } from "./queue.ts";

function checkLateness(lateMsIn: (queue: string) => number): CheckResult[] {
  const stuck = VITAL_QUEUES.filter((queue) => lateMsIn(queue) > STUCK_AFTER).map((queue) =>
    checkFailed(
      "work",
      `urgent work on the ${queue} queue is ${formatDuration(lateMsIn(queue))} late`,
      "See that the bot is running. Its log names the job that fails, and why.",
    ),
  );
  return stuck.length > 0 ? stuck : [checkPassed("work", "nothing urgent is stuck")];
}

/** The embedded store has one user at a time, so a bot that holds it is asked how it is. */
async function checkHeld(dir: string): Promise<CheckResult[]> {
  const metrics = await askBot(dir, "/metrics").then(
    (response) => response.text(),
    () => "",
  );
  const figure = (name: string) => Number(new RegExp(`^gonogo_${name} (.+)$`, "m").exec(metrics)?.[1]);
  if (figure("ready") !== 1) {
    const detail = "another Gonogo holds it, and is starting or does not answer";
    return [checkFailed("store", detail, "Run this again in a minute, then read the bot's log.")];
  }
  return [
    checkPassed("store", `held by the running bot; open incidents: ${figure("open_incidents")}`),
    ...checkLateness((queue) => figure(`urgent_work_late_seconds\\{lane="${queue}"\\}`) * SECOND),
  ];
}

async function checkRoomFor(dir: string): Promise<CheckResult> {
  let nearest = resolve(dir);
  while (!existsSync(nearest)) nearest = dirname(nearest);
  // The trailing slash makes a plain file fail.
  return access(`${nearest}/`, constants.W_OK).then(
    () => checkPassed("store", `there is none in ${dir} yet, and serve can make one`),
    () =>
      checkFailed(
        "store",
        `${nearest} is not a folder that can be written to`,
        "Choose another folder with --data.",
      ),
  );
}

async function checkQueue(database: Database, redisUrl: string | undefined, log: Logger) {
  if (!redisUrl) return checkDelivery(storeBackend(database, log), "queue", "Check that the disk has room.");
  const [name, fix] = [
    "queue on Redis",
    "Check REDIS_URL, and that its server is up and has memory to spare.",
  ];
  const trouble = await findRedisProblem(redisUrl);
  return trouble ? checkFailed(name, trouble, fix) : checkDelivery(redisBackend(redisUrl, log), name, fix);
}

export const checkStore: DoctorCheck = async ({ options: { data: dir }, log }) => {
  const settings = settingsIfValid(storeSettings);
  if (!settings) return [];
  const { DATABASE_URL: url, REDIS_URL: redisUrl } = settings;
  // Until serve has made a store, the queue is tried on one in memory.
  const isNew = !url && !holdsStore(dir);
  const opening = isNew ? openDatabase({ mode: "real", log }) : openInstalled(dir, url, log);
  const database = await opening.catch((error: Error) => error);
  if (database instanceof StoreInUse) return checkHeld(dir);
  if (database instanceof Error) {
    const fix = url ? "Check DATABASE_URL." : "Check --data, and the folder's owner and free space.";
    return [checkFailed("store", database.message, fix)];
  }
  try {
    const store = isNew
      ? await checkRoomFor(dir)
      : checkPassed("store", url ? "opens at DATABASE_URL" : `opens in ${dir}`);
    const queue = await checkQueue(database, redisUrl, log);
    if (!database.peers) return [store, queue];
    const { queues } = await readVitals(database, Date.now());
    return [
      store,
      queue,
      ...checkLateness((name) => queues.find(({ queue }) => queue === name)?.urgentLateMs ?? 0),
    ];
  } finally {
    await database.close();
  }
};
