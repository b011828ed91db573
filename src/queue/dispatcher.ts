import type { Job as BullJob } from "bullmq";
import type { Logger } from "pino";
import { type Job, QUEUES, type QueueName } from "../../handlers/jobs/job.ts";
import { type Instant, SECOND } from "../../physics/time.ts";
import type { Database } from "../store/database.ts";
import { type Backend, redisBackend, storeBackend } from "./backend.ts";
import { JobQueue } from "./job-queue.ts";
import {
  complete,
  findRow,
  listHandedOver,
  nextDueAfter,
  type OutboxRow,
  restampHandedOver,
  takeDue,
} from "./outbox.ts";

export interface DispatcherOptions {
  database: Database;
  /** The mission clock. Due times go by it, which is why BullMQ's delays cannot hold them. */
  now: () => Instant;
  /** Does the job, and may name a time to do it again. It may run twice, and is retried for as long as it throws. */
  // biome-ignore lint/suspicious/noConfusingVoidType: a function with no return statement must fit
  run: (job: Job) => Promise<Instant | void>;
  log: Logger;
  /** Redis, to hold the jobs instead of the store. */
  redisUrl?: string | undefined;
  /** How long a process can be silent before the others take over its jobs. */
  leaseMs?: number;
  /** A queue that `settle` does not wait for. */
  background?: QueueName;
}

const SWEEP_EVERY_MS = SECOND;
const LEASE_MS = 10 * SECOND;
/** The clocks of two machines may differ by this much without either having been set back. */
const CLOCK_SKEW_MS = 5 * SECOND;

/** Starts running what is in the outbox, including whatever a crash interrupted. */
export async function startDispatcher(options: DispatcherOptions): Promise<Dispatcher> {
  const dispatcher = new Dispatcher(options);
  await dispatcher.start();
  return dispatcher;
}

/** Hands the outbox's jobs to BullMQ as they fall due, and runs those that BullMQ delivers. */
export class Dispatcher {
  readonly #options: DispatcherOptions;
  readonly #backends: Backend[];
  readonly #queues = new Map(QUEUES.map((name) => [name, new JobQueue(name)]));
  readonly #running = new Map<string, { queue: string; done: Promise<void> }>();
  readonly #settling: { resolve(): void; reject(error: unknown): void }[] = [];
  #timer: NodeJS.Timeout | undefined;
  #stopHearing: (() => void) | undefined;
  #dispatching: Promise<void> | undefined;
  #state: "starting" | "open" | "closed" = "starting";
  #woken = false;
  #sweepDue = true;
  #sweptAt = 0;

  constructor(options: DispatcherOptions) {
    const { database, redisUrl, log } = options;
    this.#options = options;
    this.#backends = [...(redisUrl ? [redisBackend(redisUrl, log)] : []), storeBackend(database, log)];
  }

  async start(): Promise<void> {
    const { database, leaseMs = LEASE_MS } = this.#options;
    for (const queue of this.#queues.values()) {
      await queue.open({
        backends: this.#backends,
        perform: (job) => this.#perform(job),
        onRetry: this.#wake,
        leaseMs: database.peers && leaseMs,
      });
    }
    this.#state = "open";
    this.#timer = setInterval(() => {
      this.#sweepDue = true;
      this.#wake();
    }, SWEEP_EVERY_MS);
    this.#stopHearing = database.peers?.hear("work", this.#wake);
    this.#wake();
  }

  /** Looks for due jobs now. Call it after enqueueing or moving the clock. */
  nudge(): void {
    this.#options.database.peers?.tell("work");
    this.#wake();
  }

  /** Resolves once no due job is waiting or running. One that failed and awaits its retry does not count. */
  async settle(): Promise<void> {
    if (this.#state === "closed") return;
    await new Promise<void>((resolve, reject) => {
      this.#settling.push({ resolve, reject });
      this.#wake();
    });
  }

  /** The earliest due time strictly after now. */
  nextDueAt(): Promise<Instant | undefined> {
    return nextDueAfter(this.#options.database, this.#options.now());
  }

  /** Waits for the running jobs. Everything else stays in the outbox. */
  async close(): Promise<void> {
    this.#state = "closed";
    clearInterval(this.#timer);
    this.#stopHearing?.();
    const queues = [...this.#queues.values()];
    await Promise.all([...queues.map((queue) => queue.pause()), this.#dispatching]);
    await Promise.allSettled([...this.#running.values()].map(({ done }) => done));
    await Promise.all(queues.map((queue) => queue.close()));
    for (const backend of this.#backends) backend.close();
    for (const { resolve } of this.#settling.splice(0)) resolve();
  }

  readonly #wake = (): void => {
    if (this.#state !== "open") return;
    this.#woken = true;
    this.#dispatching ??= this.#dispatchWhileWoken();
  };

  /** One dispatch at a time. Nudges that arrive during one are answered together by the next. */
  async #dispatchWhileWoken(): Promise<void> {
    const { database, now, log } = this.#options;
    while (this.#woken && this.#state === "open") {
      this.#woken = false;
      try {
        if (this.#sweepDue) await this.#sweep();
        const due = await takeDue(database, now());
        await this.#forEachQueue(due, (queue, rows) => this.#handOver(queue, rows));
        const mayBeIdle = this.#settling.length > 0 && due.every(({ queue }) => this.#isBackground(queue));
        if (mayBeIdle && (await this.#isIdle()) && !this.#woken)
          for (const { resolve } of this.#settling.splice(0)) resolve();
      } catch (err) {
        log.error({ err }, "Due jobs could not be dispatched");
        for (const { reject } of this.#settling.splice(0)) reject(err);
      }
    }
    this.#dispatching = undefined;
  }

  async #handOver(queue: JobQueue, rows: OutboxRow[]): Promise<void> {
    const fresh = rows.filter(({ revision }) => revision === 0);
    if (fresh.length > 0) await queue.add(fresh);
    for (const row of rows) if (row.revision > 0) await queue.expedite(row);
    this.#makeRoomForUrgent(queue, rows);
  }

  /** Hands over again what BullMQ has lost, as when Redis is emptied or a process dies halfway through a handover. */
  async #sweep(): Promise<void> {
    const { database } = this.#options;
    this.#sweepDue = false;
    const handed = await listHandedOver(database);
    const latest = handed.reduce((at, { handedAt }) => Math.max(at, handedAt), this.#sweptAt);
    this.#sweptAt = Date.now();
    if (this.#sweptAt < latest - CLOCK_SKEW_MS) {
      // The clock was set back, so BullMQ's retries and locks would last until it had caught up.
      for (const queue of this.#queues.values()) await queue.empty();
      await restampHandedOver(database);
    }
    await this.#forEachQueue(handed, async (queue, rows) => {
      const waiting = rows.filter(({ jobId }) => !this.#running.has(jobId));
      if (waiting.length === 0) return;
      const held = await queue.listIds(["waiting", "prioritized", "active", "delayed"]);
      const lost = waiting.filter(({ jobId }) => !held.has(jobId));
      if (lost.length > 0) await queue.add(lost);
      this.#makeRoomForUrgent(queue, waiting);
    });
  }

  #makeRoomForUrgent(queue: JobQueue, rows: OutboxRow[]): void {
    if (rows.some(({ urgent }) => urgent))
      queue.useSparePlace().catch((err) => this.#options.log.warn({ err }, "An urgent job has to wait"));
  }

  async #isIdle(): Promise<boolean> {
    if (![...this.#running.values()].every(({ queue }) => this.#isBackground(queue))) return false;
    const handed = (await listHandedOver(this.#options.database)).filter(
      ({ queue }) => !this.#isBackground(queue),
    );
    const idle = await this.#forEachQueue(handed, async (queue, rows) => {
      const awaitingRetry = await queue.listIds(["delayed"]);
      return rows.every(({ jobId }) => awaitingRetry.has(jobId));
    });
    return idle.every(Boolean);
  }

  #isBackground(queue: string): boolean {
    return queue === this.#options.background;
  }

  #forEachQueue<T>(all: OutboxRow[], act: (queue: JobQueue, rows: OutboxRow[]) => Promise<T>): Promise<T[]> {
    return Promise.all(
      [...this.#queues].flatMap(([name, queue]) => {
        const rows = all.filter((row) => row.queue === name);
        return rows.length > 0 ? [act(queue, rows)] : [];
      }),
    );
  }

  /** BullMQ may deliver a job again while it still runs here. The repeat then shares the first one's outcome. */
  async #perform({ id = "", name: kind, queueName: queue, data, attemptsMade }: BullJob): Promise<void> {
    if (this.#state === "closed") return;
    const running = this.#running.get(id);
    if (running) return running.done;
    const done = this.#run(id).catch((err) => {
      const failures = attemptsMade + 1;
      this.#options.log.warn({ err, kind, ...data, failures }, "A job failed and will be retried");
      // BullMQ stores the message, and the error's own may hold a secret or bytes that PostgreSQL refuses.
      throw new Error("It failed. The bot's log has the cause.", { cause: err });
    });
    this.#running.set(id, { queue, done });
    await done.finally(() => this.#running.delete(id));
    this.#wake();
  }

  async #run(jobId: string): Promise<void> {
    const { database, now, run } = this.#options;
    const row = await findRow(database, jobId);
    if (!row) return;
    const { queue, kind, subject, dueAt, urgent, revision } = row;
    const isPutOff = revision > 0 && dueAt > now();
    const againAt = isPutOff ? dueAt : await run({ queue, kind, subject, dueAt, urgent });
    await complete(database, row, againAt ?? undefined);
  }
}
