import type { Readable } from "node:stream";
import type { Logger } from "pino";
import type { Agent } from "../agent/agent.ts";
import type { Series } from "../physics/telemetry/series.ts";
import type { Instant, Span } from "../physics/time.ts";
import type { Fleet } from "../policy/fleet/fleet.ts";
import type { Vehicle } from "../policy/fleet/vehicle.ts";
import type { RuleDecision } from "../policy/flight-rules/decide.ts";
import type { RuleEvent } from "../policy/flight-rules/events.ts";
import type { RuleSet } from "../policy/flight-rules/rule-set.ts";
import type { Lock } from "../policy/incident/context.ts";
import type { Decision } from "../policy/incident/decide.ts";
import type { IncidentEvent } from "../policy/incident/events.ts";
import type { Incident, VehicleState } from "../policy/incident/incident.ts";
import type { Delivery, TelemetrySample } from "../policy/incident/inputs.ts";
import type { Command } from "../policy/procedure/sequence.ts";
import type { Shift } from "../policy/rota/rota.ts";
import type { IncomingAlert } from "./alerts.ts";
import type { Job, QueueName } from "./jobs/job.ts";
import type { Physics } from "./physics.ts";

// What the program hands to the handlers.

/** Closed incidents to load beside the open ones. */
export interface LoadScope {
  incidentId?: string;
  subject?: string;
  /** The input comes in floods, and gives way to all that does not. */
  routine?: boolean;
}

export type StoredEvent = IncidentEvent & { version: number; hash: string };

export interface VehicleLogs {
  /** Locks a log, decides on its state, and stores the events with the jobs that they call for, all or nothing. */
  append(
    logId: string,
    scope: LoadScope,
    decide: (state: VehicleState, locks: Lock[]) => Decision & { jobs: Job[] },
  ): Promise<Decision>;
  /** An incident, and the state of its log. */
  find(incidentId: string): Promise<{ state: VehicleState; incident: Incident } | undefined>;
  state(logId: string): Promise<VehicleState>;
  eventsOf(incidentId: string): Promise<StoredEvent[]>;
  /** Newest first. `next` continues the list. */
  list(page: { before?: number; limit: number }): Promise<{ incidents: Incident[]; next?: number }>;
  /** The logs that have open incidents. */
  busyLogIds(): Promise<string[]>;
}

/** Each vehicle's flight rules, in a log of their own. */
export interface RuleSets {
  /** As `Logs.append`. */
  append(vehicle: string, decide: (book: RuleSet) => RuleDecision & { jobs: Job[] }): Promise<RuleDecision>;
  book(vehicle: string): Promise<RuleSet>;
  events(vehicle: string): Promise<(RuleEvent & { version: number })[]>;
  /** What models were paid in a period to draft rules, for any vehicle. */
  draftingUsd(period: Span): Promise<number>;
}

/** Texts that never change: each message received, under its warning's id, and receipts for what is done only once. */
export interface Documents {
  keep(id: string, source: string): Promise<void>;
  find(id: string): Promise<string | undefined>;
}

/** A Slack message that the bot means to post. Without a `ts`, Slack may or may not have it. */
export interface Post {
  channel: string;
  ts?: string;
  digest?: string;
  tries?: number;
  /** A try may still be on its way to Slack. */
  posting?: boolean;
  /** Random, and sent with each try. A store that was rolled back uses a key again, but never with the same nonce. */
  nonce?: string;
}

export interface Posts {
  get(key: string): Promise<Post | undefined>;
  put(key: string, post: Post): Promise<void>;
  /** The incident whose card a message is. */
  cardAt(channel: string, ts: string): Promise<string | undefined>;
  /** Stores the intent to post, and gives its nonce. Undefined if anybody has tried since there had been `tries`. */
  intend(key: string, channel: string, tries: number, forMs: number): Promise<string | undefined>;
  /** Says that the try begun after `tries` is no longer on its way. */
  giveUp(key: string, tries: number): Promise<void>;
  /** The message was deleted in Slack. Does nothing if the key has been posted again since. */
  forget(key: string, ts: string): Promise<void>;
  /** With `sinceTs`, what was posted before that message counts as not posted. */
  unposted(keys: string[], sinceTs?: string): Promise<Set<string>>;
  /** The store was restored, and Slack may have this post though there is no record of it. */
  doubted(key: string): Promise<boolean>;
}

/** Rate limits that all processes share. */
export interface RateLimiter {
  /** Takes a turn, unless a whole burst has been taken faster than one in `everyMs`. */
  take(method: string, everyMs: number, burst: number): Promise<boolean>;
  /** Counts the turns of the next `ms` as taken. */
  hold(method: string, ms: number): Promise<void>;
}

export interface DigestEntry {
  incidentId: string;
  line: string;
  paged: string[];
}

/** The cards that are due, and the digests that stand in for them when there are too many. */
export interface Backlog {
  isLong(now: Instant): Promise<boolean>;
  list(entry: DigestEntry, now: Instant): Promise<void>;
  digest(id: string): Promise<DigestEntry[]>;
}

export interface Notice {
  topic: string;
  count: number;
  lines: string[];
}

/** Word to the channel that belongs to no incident. What comes soon after one notice is gathered into the next. */
export interface Notices {
  add(topic: string, line: string, now: Instant): Promise<void>;
  /** For what every process finds out by itself. It is dropped if it was just said, and nothing since on its subject. */
  addOnce(subject: string, topic: string, line: string, now: Instant): Promise<void>;
  read(id: string): Promise<Notice | undefined>;
}

/** The reasons, if any, for which commanding is locked across the fleet. */
export interface Locks {
  all(): Promise<Lock[]>;
  /** Renews a lock that is in force, which keeps its first reason. */
  impose(lock: Lock): Promise<void>;
  /** Does nothing if the lock has been renewed since it was read. */
  lift(lock: Lock): Promise<void>;
}

/** A command, with what a ground system should know of it. */
export interface OutgoingCommand extends Command {
  /** The same in every request about this command, and in none about another. */
  key: string;
  vehicle: string;
  incidentId: string;
  authorisedAt: Instant;
  /** Empty on standing authority. */
  approvers: { id: string; name: string }[];
}

/** A way to command a vehicle that needs no person. */
export interface CommandLink {
  /** Called at most once for a command, which must leave within 30 s or never. If it throws, the outcome is unknown. */
  send(vehicle: string, command: OutgoingCommand): Promise<Delivery>;
  /** What has become of a command. It is `not_sent` only if it can no longer be sent, so one that is still waiting is `unknown`. */
  lookUp(vehicle: string, command: OutgoingCommand): Promise<Delivery>;
  /** A look-up can bring news of a command that has left, such as that it failed. */
  acknowledges?: boolean;
  /** Takes back a command if the ground system still holds it, and says what has become of it. */
  withdraw?(vehicle: string, command: OutgoingCommand): Promise<Delivery>;
}

/** Where a vehicle's telemetry is read. Each sample has the time at which it was generated on board. */
export interface TelemetrySource {
  /** The newest good readings of these channels, dated by the oldest of them. */
  latest(vehicle: string, channels: string[]): Promise<TelemetrySample | undefined>;
  history(vehicle: string, channel: string, span: Span): Promise<Series>;
  /** The alarms that stand now. */
  alarms?(): Promise<IncomingAlert[]>;
}

/** Public data about the sky. Each feed is off until the fleet turns it on. */
export interface Feeds {
  refresh(
    take: (cdmText: string) => Promise<void>,
  ): Promise<{ nextAt?: Instant; stale: { feed: string; reason: string }[] }>;
  catalogFiles(): string[];
  health(): { feed: string; trouble?: string }[];
  kp(): number | undefined;
  typeOf(id: number): "payload" | "rocket body" | "debris" | undefined;
  operational(id: number): boolean | undefined;
}

/** A page, as the pager gets it. */
export interface PagerAlert {
  /** A second page with the same key is the same page. */
  key: string;
  people: string[];
  summary: string;
  source: string;
  channel: string;
  details: Record<string, string>;
}

/** Somebody has acknowledged a page in the pager. */
export interface Acknowledgement {
  key: string;
  title: string;
  user: { id: string; name: string };
}

/** What wakes people, as Slack does not. A call throws if it is worth trying again. */
export interface Pager {
  page(ring: PagerAlert): Promise<{ refused?: string }>;
  mark(state: "acknowledged" | "resolved", page: Pick<PagerAlert, "key" | "people">): Promise<void>;
  /** Reads a call to our webhook. */
  readWebhook(body: Buffer, signatures: string): { signed: boolean; acknowledgement?: Acknowledgement };
}

export interface Vitals {
  openIncidents: number;
  /** `urgentLateMs` is how long the oldest urgent work has been due. */
  queues: { queue: QueueName; due: number; urgentLateMs: number }[];
}

/** Whether this process can do its job. */
export interface Health {
  slackConnected: boolean;
  /** What is wrong, in sentences that name nobody. Empty if all is well. */
  problems: string[];
}

export interface Audit {
  logs: number;
  events: number;
  /** Decisions whose tier was computed again from their stored inputs. */
  recomputed: number;
  underOtherRules: number;
  problems: string[];
}

/** Everything that a handler may touch. */
export interface Services {
  now(): Instant;
  /** The machine's clock has stepped, so `now` may be wrong. Commanding is locked a moment later. */
  clockIsWrong?(): boolean;
  fleet: Fleet;
  /** Undefined on the manual link, where people send the commands. */
  linkTo(vehicle: Vehicle): CommandLink | undefined;
  /** Undefined if nothing brings this vehicle's telemetry. */
  telemetryOf(vehicle: Vehicle): TelemetrySource | undefined;
  feeds?: Feeds;
  pager?: Pager;
  /** Tells an outside monitor that all is well. */
  heartbeat?(): Promise<void>;
  vitals(): Promise<Vitals>;
  health(): Promise<Health>;
  /** Absent when no model is set up. */
  agent?: Agent;
  /** Owes work that waits on something outside the log, such as a card being up. */
  enqueue(jobs: Job[]): Promise<void>;
  /** Lays a shift on top of the rota. */
  takeOver(shift: Shift): Promise<void>;
  logs: VehicleLogs;
  rules: RuleSets;
  locks: Locks;
  /** Checks the logs, and that one of them still holds an event with the hash `head`. */
  audit(head?: string): Promise<Audit>;
  documents: Documents;
  posts: Posts;
  /** Absent where Slack has no rate limits, as in the sandbox. */
  backlog?: Backlog;
  backUp(): Promise<Readable>;
  /** Quarantines the store if it has lost what came after the Slack message `lastTs`. Throws if that cannot be told yet. */
  checkStore(lastTs: string): Promise<void>;
  notices: Notices;
  physics: Physics;
  log: Logger;
}
