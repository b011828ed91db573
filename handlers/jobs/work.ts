import type { Instant } from "../../physics/time.ts";

/** Each lane is a queue of its own, so that a slow planner or a dead Slack never delays a command. */
export const LANES = [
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
export type Lane = (typeof LANES)[number];

/** Something the bot owes. There is at most one for each kind and subject, and it may run twice. */
export interface Work {
  lane: Lane;
  kind: string;
  /** The id of the incident, log or notice that it is about. */
  subject: string;
  dueAt: Instant;
  urgent: boolean;
}

const LANE_OF = {
  wake: "commands",
  review: "commands",
  command: "commands",
  locks: "commands",
  checkStore: "commands",
  ring: "pager",
  ringForNotice: "pager",
  heartbeat: "pager",
  draw: "slack",
  notice: "notices",
  digest: "notices",
  enclose: "files",
  plan: "physics",
  predict: "physics",
  watch: "watch",
  guard: "watch",
  rule: "slack",
  alarms: "watch",
  screen: "sky",
  feeds: "sky",
  gaps: "slack",
  investigate: "model",
  brief: "model",
  answer: "model",
  draft: "model",
  dossier: "model",
  sun: "model",
  handover: "slack",
  report: "slack",
} as const satisfies Record<string, Lane>;

export type Kind = keyof typeof LANE_OF;

export const work = (kind: Kind, subject: string, dueAt: Instant, urgent = false): Work => ({
  lane: LANE_OF[kind],
  kind,
  subject,
  dueAt,
  urgent,
});
