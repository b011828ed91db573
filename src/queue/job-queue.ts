import { randomUUID } from "node:crypto";
import type { Job as BullJob, JobType, WorkerOptions } from "bullmq";
import type { QueueName } from "../../handlers/jobs/job.ts";
import { HOUR, SECOND } from "../../physics/time.ts";
import type { Backend, OpenQueue } from "./backend.ts";
import type { OutboxRow } from "./outbox.ts";

/** Jobs at once in each process. Each queue has one more place, which only an urgent job may take. */
const CONCURRENCY: Record<QueueName, number> = {
  commands: 4,
  pager: 4,
  slack: 2,
  notices: 1,
  files: 1,
  physics: 2,
  watch: 2,
  sky: 1,
  model: 3,
};

const PRIORITY = { urgent: 0, routine: 1 };
const FIRST_WAIT_MS = 250;
/** On PostgreSQL, one bulk add costs about as much as this many single ones. */
const BULK_FROM = 8;
/** No job is ever given up. This is the most that BullMQ can store. */
const FOR_EVER = 2 ** 31 - 1;

/** The wait after a run of failures: doubling up to the queue's cap, or longer if the error asks. */
export function backoffMs(name: QueueName, failures: number, error: unknown): number {
  const capMs = (name === "commands" || name === "pager" ? 5 : 30) * SECOND;
  const askedS = (error as { retryAfter?: unknown } | null | undefined)?.retryAfter;
  // A `retryAfter` comes from another server, so it is believed for an hour at most.
  const askedMs = typeof askedS === "number" && askedS > 0 ? Math.min(Math.ceil(askedS * SECOND), HOUR) : 0;
  return Math.max(Math.min(FIRST_WAIT_MS * 2 ** (failures - 1), capMs), askedMs);
}

const bullJobOf = ({ jobId, kind, subject, urgent }: OutboxRow) => ({
  name: kind,
  data: { subject },
  opts: {
    jobId,
    priority: urgent ? PRIORITY.urgent : PRIORITY.routine,
    attempts: FOR_EVER,
    backoff: { type: "custom" },
    stackTraceLimit: 1,
    removeOnComplete: true,
    removeOnFail: true,
  },
});

interface JobQueueOptions {
  /** The first that can be written to takes new jobs. Workers run on all of them. */
  backends: Backend[];
  perform(job: BullJob): Promise<void>;
  /** Called once a job that failed is waiting for its retry. */
  onRetry(): void;
  /** How long a process can be silent before others take its jobs. Without one, there are no others. */
  leaseMs: number | undefined;
}

/** One of the bot's queues, across its backends. */
export class JobQueue {
  readonly #name: QueueName;
  readonly #opened: (OpenQueue & { backend: Backend; active: number; spareTaken: boolean })[] = [];

  constructor(name: QueueName) {
    this.#name = name;
  }

  async open({ backends, perform, onRetry, leaseMs }: JobQueueOptions): Promise<void> {
    const options: Partial<WorkerOptions> = {
      concurrency: CONCURRENCY[this.#name],
      maxStalledCount: FOR_EVER,
      runRetryDelay: SECOND,
      settings: { backoffStrategy: (failures, _, error) => backoffMs(this.#name, failures, error?.cause) },
      ...(leaseMs && {
        lockDuration: 0.8 * leaseMs,
        lockRenewTime: leaseMs / 5,
        stalledInterval: leaseMs / 5,
      }),
    };
    for (const backend of backends) {
      const load = { backend, active: 0, spareTaken: false };
      const processor = (job: BullJob) => {
        load.active++;
        return perform(job).finally(() => load.active--);
      };
      const opened = await backend.open(this.#name, processor, options);
      opened.worker.on("failed", onRetry);
      this.#opened.push(Object.assign(load, opened));
    }
  }

  /** Adding a job that BullMQ already holds changes nothing. */
  async add(rows: OutboxRow[]): Promise<void> {
    const jobs = rows.map(bullJobOf);
    for (const [index, { queue }] of this.#opened.entries()) {
      try {
        if (jobs.length >= BULK_FROM) await queue.addBulk(jobs);
        else for (const { name, data, opts } of jobs) await queue.add(name, data, opts);
        return;
      } catch (error) {
        if (index === this.#opened.length - 1) throw error;
      }
    }
  }

  /** Puts a job that has turned urgent ahead of the backlog, and ends its wait for a retry. */
  async expedite({ jobId }: OutboxRow): Promise<void> {
    // These fail for a job that has finished or is not waiting for a retry, which needs no help.
    await Promise.allSettled(
      this.#opened.map(async ({ queue }) => {
        const job = await queue.getJob(jobId);
        await job?.changePriority({ priority: PRIORITY.urgent });
        await job?.promote();
      }),
    );
  }

  /** Runs urgent jobs beside a worker that is full. BullMQ's priorities only order the jobs that are waiting. */
  async useSparePlace(): Promise<void> {
    for (const opened of this.#opened) {
      const { worker } = opened;
      while (!opened.spareTaken && opened.active >= CONCURRENCY[this.#name]) {
        opened.spareTaken = true;
        try {
          const token = randomUUID();
          const job = await worker.getNextJob(token, { block: false });
          if (job?.priority !== PRIORITY.urgent) return void (await job?.moveToWait(token));
          await worker.processJob(job, token, () => false);
        } finally {
          opened.spareTaken = false;
        }
      }
    }
  }

  /** The ids of the jobs in these states. A backend that is away holds none. */
  async listIds(states: JobType[]): Promise<Set<string>> {
    const lists = this.#opened.map(({ backend, queue }) =>
      backend
        .probe()
        .then(() => queue.getRanges(states, 0, -1))
        .catch(() => []),
    );
    return new Set((await Promise.all(lists)).flat());
  }

  async empty(): Promise<void> {
    await Promise.allSettled(this.#opened.map(({ queue }) => queue.obliterate({ force: true })));
  }

  /** Takes no more jobs in this process. */
  async pause(): Promise<void> {
    await Promise.all(this.#opened.map(({ worker }) => worker.pause(true)));
  }

  async close(): Promise<void> {
    await Promise.all(this.#opened.map(({ close }) => close()));
  }
}
