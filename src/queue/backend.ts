import {
  type BackendFactory,
  createPostgresBackend,
  type Processor,
  Queue,
  type QueueOptions,
  Worker,
  type WorkerOptions,
} from "bullmq";
import { Redis } from "ioredis";
import type { Logger } from "pino";
import { SECOND } from "../../physics/time.ts";
import type { Database } from "../store/database.ts";

/** A BullMQ queue, and this process's worker on it. */
export interface OpenQueue {
  queue: Queue;
  worker: Worker;
  close(): Promise<void>;
}

/** Where BullMQ keeps its jobs. */
export interface Backend {
  open(name: string, processor: Processor, options: Partial<WorkerOptions>): Promise<OpenQueue>;
  /** Rejects if the backend cannot be written to, in which case its workers cannot take jobs either. */
  probe(): Promise<unknown>;
  close(): void;
}

/** A worker is woken by a notification, so it need only look for itself now and then. */
const IDLE_LOOK_EVERY_S = 30;

/** BullMQ in the store itself. In a store that nobody shares, a queue opens empty of what a crash left in it. */
export function storeBackend({ pool: connection, peers }: Database, log: Logger): Backend {
  const shared = peers !== undefined;
  return {
    async open(name, processor, options) {
      const report = (err: Error) => log.error({ err, queue: name }, "The job queue reported an error");
      const factory = createPostgresBackend as unknown as BackendFactory<never>;
      const settings = { connection } as unknown as QueueOptions;
      const queue: Queue = new Queue(name, settings, factory).on("error", report);
      if (!shared) await queue.obliterate({ force: true });
      // Notifications are lost while a server restarts.
      const drainDelay = shared ? 1 : IDLE_LOOK_EVERY_S;
      const worker: Worker = new Worker(name, processor, { ...options, ...settings, drainDelay }, factory);
      await worker.on("error", report).waitUntilReady();
      return { queue, worker, close: () => worker.close(shared).then(() => queue.close()) };
    },
    async probe() {},
    close() {},
  };
}

/** BullMQ on Redis. Nothing here waits for Redis, so the bot starts, works and stops while it is away. */
export function redisBackend(url: string, log: Logger): Backend {
  const retryStrategy = () => SECOND;
  const workers = new Redis(url, { retryStrategy, maxRetriesPerRequest: null, lazyConnect: true });
  const adding = new Redis(url, {
    retryStrategy,
    enableOfflineQueue: false,
    commandTimeout: SECOND,
    socketTimeout: 2 * SECOND,
  });
  let reported = false;
  const report = (err: Error) => {
    if (!reported) log.warn({ err }, "Redis has failed. Jobs go through PostgreSQL until it is back");
    reported = true;
  };
  workers.setMaxListeners(0).on("error", report);
  adding
    .setMaxListeners(0)
    .on("error", report)
    .on("ready", () => (reported = false));

  return {
    async open(name, processor, options) {
      const settings = { prefix: "gonogo", skipVersionCheck: true, skipMetasUpdate: true };
      const queue = new Queue(name, { ...settings, connection: adding, skipWaitingForReady: true });
      const worker = new Worker(name, processor, { ...options, ...settings, connection: workers });
      queue.on("error", report);
      worker.on("error", report);
      return { queue, worker, close: () => worker.close(true).then(() => queue.close()) };
    },
    probe: () => adding.set("gonogo:probe", Date.now()),
    close() {
      workers.disconnect();
      adding.disconnect();
    },
  };
}
