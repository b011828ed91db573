import { type Burn, burnEnd } from "../../physics/avoidance/burn.ts";
import { type Instant, SECOND, type Span } from "../../physics/time.ts";
import type { CommandSpec, Plan, Proposal, Step } from "../authority/proposal.ts";
import type { Action } from "../fleet/actions.ts";
import { BURN_READINGS } from "../fleet/link.ts";
import { lastContact, nextContact } from "../schedule/contacts.ts";

/**
 * `waiting` → (`offered` to a person) → `intended` → `sent` → `done`. From `intended` on, the command may be on
 * the vehicle, and only `not_sent` says that it never was.
 */
export type CommandStatus =
  "waiting" | "offered" | "intended" | "sent" | "unknown" | "done" | "not_sent" | "failed";

/** The vehicle's last burn, as telemetry has it. */
export interface ReportedBurn {
  startAt: Instant;
  deltaVMps: number;
}

export interface Command extends CommandSpec, Pick<Step, "sendAt" | "executeAt" | "undo"> {
  id: string;
  action: Action;
  /** An undo has none: it is owed however late. */
  notAfter?: Instant;
  /** The id of the command that this one takes back. */
  undoes?: string;
  status: CommandStatus;
  /** When it came to this status. */
  since: Instant;
  /** People have been told that it is overdue in this status. */
  chased?: boolean;
  /** Why it still waits in the ground system, which has taken it. */
  held?: string;
  /** The ground system says that it failed, though it may be on board. */
  faulted?: boolean;
  /** Telemetry has shown it waiting on board. */
  loaded?: boolean;
  /** A burn in telemetry that does not fit this one. */
  mismatch?: ReportedBurn;
  passes?: Span[];
  intendedAt?: Instant;
  sentAt?: Instant;
  /** Who sends it by hand. */
  claimedBy?: string;
}

export type StopCause = "aborted" | "lapsed" | "failed";

/** An authorised plan being carried out. */
export interface Sequence {
  proposal: Proposal & { plan: Plan };
  /** Empty when the bot acts on standing authority. */
  approvedBy: string[];
  authorisedAt: Instant;
  manual: boolean;
  commands: Command[];
  stopped?: { cause: StopCause; reason: string; by?: string };
  /** No stop can reach the vehicle in time any more. */
  pastAbort?: boolean;
  /** It was authorised before the store was restored, so none of its steps may be sent. */
  restored?: boolean;
  /** Nothing more is sent, and nothing is left armed. */
  ended: boolean;
}

export const isUnsent = ({ status }: Command): boolean => status === "waiting" || status === "offered";

export const mayBeOnBoard = (command: Command): boolean =>
  !isUnsent(command) && command.status !== "not_sent";

/** It has left, or may have, and its evidence has not come. */
export const isInFlight = ({ status }: Command): boolean =>
  status === "intended" || status === "sent" || status === "unknown";

/** The link is sending it, or the ground system holds it. */
export const isLeaving = ({ status, claimedBy, held }: Command): boolean =>
  (status === "intended" && !claimedBy) || !!held;

/** The telemetry that can complete a command. */
export const readingsOf = ({ evidence }: CommandSpec): string[] =>
  evidence.kind === "burn" ? BURN_READINGS : [evidence.field];

export const stepsOf = ({ commands }: Sequence): Command[] => commands.filter(({ undoes }) => !undoes);

export const burnOf = ({ evidence }: CommandSpec): Burn | undefined =>
  evidence.kind === "burn" ? evidence.burn : undefined;

const burnCommand = (sequence: Sequence): Command | undefined => sequence.commands.find(burnOf);

/** Each step waits for the evidence of the one before, unless it must be loaded while there is contact. */
function stepsInHand(steps: Command[]): Command[] {
  const pending = steps.at(-1)?.status === "done" ? [] : steps.filter(({ status }) => status !== "done");
  const waits = (step: Command, before: Command | undefined) =>
    before !== undefined && !(step.passes && step.executeAt !== undefined && before.status === "sent");
  const held = pending.findIndex((step, index) => isUnsent(step) && waits(step, pending[index - 1]));
  return held < 0 ? pending : pending.slice(0, held);
}

export const undoOf = ({ commands }: Sequence, step: Command): Command | undefined =>
  commands.find(({ undoes }) => undoes === step.id);

/**
 * Whoever holds a step may send it until its last time, and so after an undo that left earlier. A request that got
 * no answer may land at any time.
 */
export const mayFollow = (step: Command, undo: Command): boolean =>
  step.claimedBy === undefined
    ? step.status === "unknown"
    : step.status === "intended" || (step.status === "unknown" && (undo.intendedAt ?? 0) < step.since);

/** Whether its undo leaves a step's outcome open. A burn that is gone after its start time may have gone by firing. */
function outlasts(step: Command, undo: Command | undefined): boolean {
  if (!undo) return false;
  const startAt = burnOf(step)?.startAt ?? Number.POSITIVE_INFINITY;
  return undo.status !== "done" || mayFollow(step, undo) || undo.since > startAt;
}

/** The commands that something is being done about: the next step or, after a stop, what is still armed. */
export function activeCommands(sequence: Sequence): Command[] {
  const steps = stepsOf(sequence);
  if (sequence.ended) return [];
  if (!sequence.stopped) return stepsInHand(steps);
  const undos = sequence.commands.filter(
    (undo) => undo.status !== "done" && steps.some((step) => step.id === undo.undoes && mayBeOnBoard(step)),
  );
  // A stopped burn may still fly, and a command whose sending was cut short may yet turn out never to have left.
  const unsettled = steps.filter(
    (step) =>
      isLeaving(step) ||
      (isInFlight(step) &&
        (burnOf(step) || step.status !== "sent") &&
        outlasts(step, undoOf(sequence, step))),
  );
  return [...unsettled, ...undos];
}

/** The burn, from the moment that it may be thrusting until its outcome is known. */
export function uncertainBurn(sequence: Sequence | undefined, now: Instant): Burn | undefined {
  const command = sequence && !sequence.ended ? burnCommand(sequence) : undefined;
  const burn = command && isInFlight(command) && !command.held ? burnOf(command) : undefined;
  return burn && burn.startAt <= now ? burn : undefined;
}

/** The burn that a sequence still holds delta-v for. */
export function heldBurn(sequence: Sequence | undefined): Burn | undefined {
  const command = sequence && !sequence.ended ? burnCommand(sequence) : undefined;
  return command && command.status !== "done" ? burnOf(command) : undefined;
}

/** The last moment at which a stop can reach the vehicle, or undefined while nothing is on board to outrun. */
export function abortBy(sequence: Sequence): Instant | undefined {
  const last = stepsOf(sequence).at(-1);
  if (!last || !mayBeOnBoard(last) || last.held) return undefined;
  if (!last.undo) return last.since;
  const burn = burnOf(last);
  const doneAt = burn ? burnEnd(burn) : last.executeAt;
  return doneAt && lastContact(sequence.proposal.plan, doneAt);
}

export const canStop = ({ ended, stopped, pastAbort }: Sequence): boolean => !ended && !stopped && !pastAbort;

/** When a command's evidence should first show. */
export function expectedAt(command: Command, { plan }: Sequence["proposal"]): Instant {
  const arrivesAt = (command.sentAt ?? command.intendedAt ?? command.sendAt) + plan.uplinkS * SECOND;
  return nextContact(plan, Math.max(arrivesAt, command.executeAt ?? 0) + command.takesS * SECOND);
}
