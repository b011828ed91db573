import type { Instant } from "../../physics/time.ts";

/** Jobs are kept in separate queues, so that a slow planner or a dead Slack never delays a command. */
export const QUEUES = [
  "commands",
  "pager",
  "slack",
  "notices",
  "files",
  "physics",
  "watch",
  "sky",
  "model",
] as const;
export type QueueName = (typeof QUEUES)[number];

/** Something that the bot has to do. There is at most one for each kind and subject, and it may run twice. */
export interface Job {
  queue: QueueName;
  kind: string;
  /** The id of the incident, log or notice that it is about. */
  subject: string;
  dueAt: Instant;
  urgent: boolean;
}

const QUEUE_OF = {
  runTimers: "commands",
  review: "commands",
  command: "commands",
  locks: "commands",
  checkStore: "commands",
  syncPager: "pager",
  pageForNotice: "pager",
  heartbeat: "pager",
  postCard: "slack",
  notice: "notices",
  digest: "notices",
  postAttachments: "files",
  submitCandidate: "files",
  plan: "physics",
  predict: "physics",
  weighBurnRisk: "physics",
  proposeReturn: "physics",
  screenPlannedBurn: "physics",
  offerBurnChanges: "physics",
  runDetectors: "watch",
  checkFlightRules: "watch",
  checkRunbookTriggers: "watch",
  reviewRunbooks: "watch",
  postRuleCard: "slack",
  alarms: "watch",
  screen: "sky",
  feeds: "sky",
  checkEphemerides: "watch",
  raiseIfNearRed: "slack",
  investigate: "model",
  brief: "model",
  answer: "model",
  draft: "model",
  dossier: "model",
  sun: "model",
  // It reads a week of every channel, which must not hold up a card.
  postDailyDigest: "watch",
  handover: "slack",
  report: "slack",
} as const satisfies Record<string, QueueName>;

export type JobKind = keyof typeof QUEUE_OF;

export const job = (kind: JobKind, subject: string, dueAt: Instant, urgent = false): Job => ({
  queue: QUEUE_OF[kind],
  kind,
  subject,
  dueAt,
  urgent,
});
