import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Redis } from "ioredis";
import { SECOND } from "../../physics/time.ts";
import type { Backend } from "../queue/backend.ts";
import { type CheckResult, checkFailed, checkPassed } from "./check.ts";

const PATIENCE = 30 * SECOND;
const OFFER_EVERY = 200;

/** Passes a job through a queue of its own, so that none of the bot's jobs is run. Closes the backend. */
export async function checkDelivery(backend: Backend, name: string, fix: string): Promise<CheckResult> {
  let delivered = false;
  const { queue, close } = await backend.open("doctor", async () => (delivered = true), {});
  const probe = { jobId: randomUUID(), removeOnComplete: true };
  let refusal = "";
  // Redis refuses a job until it has connected, and another doctor may take this one's.
  for (
    const giveUpAt = Date.now() + PATIENCE;
    !delivered && Date.now() < giveUpAt;
    await sleep(OFFER_EVERY)
  ) {
    refusal = await queue.add("probe", {}, probe).then(
      () => "",
      (error: Error) => `: ${error.message}`,
    );
  }
  await close();
  backend.close();
  return delivered
    ? checkPassed(name, "delivers a job")
    : checkFailed(name, `no job came through in ${PATIENCE / SECOND} s${refusal}`, fix);
}

/** Why Redis cannot be used, if so. The queue itself would keep trying, and never say. */
export async function findRedisProblem(url: string): Promise<string | undefined> {
  const redis = new Redis(url, { retryStrategy: () => null, commandTimeout: PATIENCE });
  let cause: Error | undefined;
  redis.on("error", (error) => (cause ??= error));
  try {
    await redis.ping();
    return undefined;
  } catch (error) {
    return (cause ?? (error as Error)).message || "it does not answer";
  } finally {
    redis.disconnect();
  }
}
