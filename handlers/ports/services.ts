import type { Readable } from "node:stream";
import type { Logger } from "pino";
import type { Agent } from "../../agent/agent.ts";
import type { Instant } from "../../physics/time.ts";
import type { Fleet } from "../../policy/fleet/fleet.ts";
import type { MissionNote } from "../../policy/fleet/mission-notes.ts";
import type { Vehicle } from "../../policy/fleet/vehicle.ts";
import type { Shift } from "../../policy/rota/rota.ts";
import type { Job, QueueName } from "../jobs/job.ts";
import type { Physics } from "../physics.ts";
import type { DocumentStores } from "./documents.ts";
import type { Ephemerides } from "./ephemerides.ts";
import type { CommandLink, TelemetrySource } from "./ground.ts";
import type { Audit, Locks, RuleSets, VehicleLogs } from "./logs.ts";
import type { Pager } from "./pager.ts";
import type { Backlog, Notices, Posts } from "./posting.ts";

/** What became of a trajectory that was sent to be screened. Only `accepted` means that a screening will run. */
export type CandidateUpload =
  | { status: "accepted"; batchId: string }
  | { status: "rejected"; reasons: string[] }
  | { status: "not_sent" | "unknown"; reason: string };

/** Public data: catalogues, CDMs and space weather. Each feed is off until the fleet turns it on. */
export interface Feeds {
  refresh(
    take: (cdmText: string, provider: string) => Promise<void>,
  ): Promise<{ nextAt?: Instant; stale: { feed: string; reason: string }[] }>;
  /** Sends an OCM to be screened, once. Absent unless the fleet uses a provider that takes one. */
  uploadCandidate?(fileName: string, ocm: string): Promise<CandidateUpload>;
  catalogFiles(): string[];
  health(): { feed: string; trouble?: string }[];
  kp(): number | undefined;
  typeOf(id: number): "payload" | "rocket body" | "debris" | undefined;
  operational(id: number): boolean | undefined;
}

export interface Vitals {
  openIncidents: number;
  /** `urgentLateMs` is how long the oldest urgent work has been due. */
  queues: { queue: QueueName; due: number; urgentLateMs: number }[];
}

/** Whether this process can do its job. */
interface Health {
  slackConnected: boolean;
  /** What is wrong, in sentences that name nobody. Empty if all is well. */
  problems: string[];
}

/** All that the program provides. Only a router takes the whole: a handler picks the services that it uses. */
export interface Services extends DocumentStores {
  now(): Instant;
  /** The machine's clock has stepped, so `now` may be wrong. Commanding is locked a moment later. */
  clockIsWrong?(): boolean;
  fleet: Fleet;
  /** Undefined on the manual link, where people send the commands. */
  linkTo(vehicle: Vehicle): CommandLink | undefined;
  /** Undefined if nothing brings this vehicle's telemetry. */
  telemetryOf(vehicle: Vehicle): TelemetrySource | undefined;
  feeds?: Feeds;
  ephemerides: Ephemerides;
  pager?: Pager;
  /** Tells an outside monitor that all is well. */
  heartbeat?(): Promise<void>;
  vitals(): Promise<Vitals>;
  health(): Promise<Health>;
  /** Absent when no model is set up. */
  agent?: Agent;
  /** Queues work that waits on something outside the log, such as a card being up. */
  enqueue(jobs: Job[]): Promise<void>;
  /** Lays a shift on top of the rota, in place of that person's earlier takeover. */
  takeOver(shift: Shift): Promise<void>;
  /** Ends a person's takeover now. False if they had none. */
  handBack(person: string): Promise<boolean>;
  /** Puts a mission note beside the fleet's own, and gives its number. */
  addNote(note: MissionNote): Promise<number | undefined>;
  /** Ends an added note now. False if it was over already. */
  endNote(number: number, by: string): Promise<boolean>;
  logs: VehicleLogs;
  rules: RuleSets;
  locks: Locks;
  /** Checks the logs, and that one of them still holds an event with the hash `head`. */
  audit(head?: string): Promise<Audit>;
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
