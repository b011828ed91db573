import { type Burn, burnEnd, scaleBurns } from "../../physics/avoidance/burn.ts";
import { type Instant, MINUTE, SECOND, type Span } from "../../physics/time.ts";
import type { Plan, Proposal } from "../authority/proposal.ts";
import type { Action } from "../fleet/actions.ts";
import { BURN_READINGS } from "../fleet/link.ts";
import { lastContact, nextContact } from "../schedule/contacts.ts";
import {
  burnOf,
  type CheckStep,
  commandSteps,
  END,
  edgesOf,
  type QuestionStep,
  type Step,
  startOf,
  type UnchainedCommand,
} from "./steps.ts";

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

export interface Command extends UnchainedCommand {
  id: string;
  action: Action;
  /** An undo has none: it is sent however late. */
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
  /** Counts the passes in which it has been tried, from the second. */
  attempt?: number;
  intendedAt?: Instant;
  sentAt?: Instant;
  /** Who sends it by hand. */
  claimedBy?: string;
}

/** A check or a question that the procedure has come to. */
export interface Visit {
  step: string;
  since: Instant;
  /** Without an answer by then, the procedure stops. */
  until: Instant;
  /** A person has been asked. */
  asked: boolean;
  answeredBy: string[];
  /** Whether a check's condition held. A question is true once it has all its answers. */
  outcome?: boolean;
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
  visits?: Visit[];
  stopped?: { cause: StopCause; reason: string; by?: string };
  /** Its passes are booked, so nothing is tried outside them. `bookBy` is when it needs one more. */
  booked?: { bookBy?: Instant };
  /** No stop can reach the vehicle in time any more. */
  pastAbort?: boolean;
  /** It was authorised before the store was restored, so none of its steps may be sent. */
  restored?: boolean;
  /** Nothing more is sent, and nothing is left armed. */
  ended: boolean;
}

/** How long past its time evidence may be before people are told. */
export const GRACE = 3 * MINUTE;

export const isUnsent = ({ status }: Command): boolean => status === "waiting" || status === "offered";

export const mayBeOnBoard = (command: Command): boolean =>
  !isUnsent(command) && command.status !== "not_sent";

/** It has left, or may have, and its evidence has not come. */
export const isInFlight = ({ status }: Command): boolean =>
  status === "intended" || status === "sent" || status === "unknown";

/** The link is sending it, or the ground system holds it. */
export const isLeaving = ({ status, claimedBy, held }: Command): boolean =>
  (status === "intended" && !claimedBy) || !!held;

/** The commands of the steps, without the undos. */
export const stepsOf = ({ commands }: Sequence): Command[] => commands.filter(({ undoes }) => !undoes);

export const commandFor = (sequence: Sequence, { name }: Step): Command | undefined =>
  stepsOf(sequence).find((command) => command.name === name);

export const visitTo = ({ visits }: Sequence, { name }: Step): Visit | undefined =>
  visits?.find(({ step }) => step === name);

/** The commands of a plan that has just been authorised. Their ids begin with `prefix`. */
export const createCommands = (prefix: string, action: Action, plan: Plan, now: Instant): Command[] =>
  commandSteps(plan.steps).map(({ kind: _kind, next: _next, ...step }) => ({
    ...step,
    id: `${prefix}.${step.name}`,
    action,
    passes: plan.passes,
    status: "waiting",
    since: now,
  }));

/** The edge by which the procedure has left a step, or undefined if it has not. */
function edgeTaken(sequence: Sequence, step: Step): string | undefined {
  if (step.kind === "command") {
    const status = commandFor(sequence, step)?.status;
    return status === "done" ? step.next : status === "failed" ? step.onFailure : undefined;
  }
  const outcome = visitTo(sequence, step)?.outcome;
  if (outcome === undefined) return undefined;
  return outcome && step.kind === "check" ? step.ifTrue : step.next;
}

/** The steps taken so far, and those that follow if all goes well, as far as the next check. */
export function pathOf(sequence: Sequence): Step[] {
  const { steps } = sequence.proposal.plan;
  const path: Step[] = [];
  for (let step = startOf(steps); step; ) {
    path.push(step);
    const next: string = edgeTaken(sequence, step) ?? (step.kind === "check" ? END : step.next);
    step = steps.find(({ name }) => name === next);
  }
  return path;
}

/** What is left of the path. A command that is done speaks for those before it, but each burn needs its own evidence. */
function stepsLeft(sequence: Sequence): Step[] {
  const path = pathOf(sequence);
  const lastDone = path.findLastIndex((step) => commandFor(sequence, step)?.status === "done");
  return path.filter(
    (step, index) =>
      !edgeTaken(sequence, step) && (index > lastDone || (step.kind === "command" && burnOf(step))),
  );
}

/** The step that a running procedure is on. */
export const currentStep = (sequence: Sequence): Step | undefined =>
  sequence.ended || sequence.stopped ? undefined : stepsLeft(sequence)[0];

/** The check or the question that a procedure waits at. */
export function openVisit(
  sequence: Sequence | undefined,
): (Visit & { at: CheckStep | QuestionStep }) | undefined {
  const step = sequence && currentStep(sequence);
  const visit = step && visitTo(sequence, step);
  return visit && step.kind !== "command" ? { ...visit, at: step } : undefined;
}

/** A command waits for the evidence of the one before, unless it has a time tag and must be loaded ahead. */
function mayOvertake({ passes, executeAt, loadsAhead, roomAfter }: Command, earlier: Command[]): boolean {
  const isLoadedAhead = executeAt !== undefined && (!!passes || !!loadsAhead);
  return (
    isLoadedAhead && earlier.at(-1)?.status === "sent" && !earlier.some(({ name }) => name === roomAfter)
  );
}

function commandsInHand(sequence: Sequence): Command[] {
  const inHand: Command[] = [];
  for (const step of stepsLeft(sequence)) {
    const command = commandFor(sequence, step);
    if (!command || (isUnsent(command) && inHand.length > 0 && !mayOvertake(command, inHand))) break;
    inHand.push(command);
  }
  return inHand;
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
  if (!sequence.stopped) return commandsInHand(sequence);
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

/** The commands whose evidence is looked for. One that a person has only claimed could still be held back. */
export const listAwaited = (sequence: Sequence): Command[] =>
  activeCommands(sequence).filter(
    (one) => isInFlight(one) && !(sequence.manual && one.status === "intended"),
  );

/** The readings that would move a sequence on. */
export function readingsAwaited(sequence: Sequence | undefined): string[] {
  const step = openVisit(sequence)?.at;
  if (step?.kind === "check") return [step.condition.field];
  const evidence = (sequence ? listAwaited(sequence) : []).map((command) => command.evidence);
  const fields = evidence.flatMap((one) => (one.kind === "reading" ? one.field : []));
  return [...new Set([...fields, ...(evidence.some(({ kind }) => kind === "burn") ? BURN_READINGS : [])])];
}

/** Nothing is left to send, to follow or to ask. */
export const isSettled = (sequence: Sequence): boolean =>
  !currentStep(sequence) && activeCommands(sequence).length === 0;

function burnsWhere(sequence: Sequence | undefined, wanted: (command: Command) => boolean): Burn[] {
  const commands = sequence && !sequence.ended ? sequence.commands : [];
  return commands.filter(wanted).flatMap((command) => burnOf(command) ?? []);
}

/** A spell that is called off before its start is ended this soon after it, since its start cannot be deleted. */
export const CANCELLED_SPELL = SECOND;

/** The spell of drag that the commands on board amount to, cut short or drawn out by an undo. */
export function commandedSpell({ commands }: Sequence): Burn | undefined {
  const runs = (command: Command) => mayBeOnBoard(command) && command.status !== "failed" && !command.held;
  const spell = commands.find((one) => one.spell && runs(one))?.spell;
  if (!spell) return undefined;
  const ends = commands.flatMap((one) => (one.endsSpell && runs(one) && one.executeAt) || []);
  const length = (ends.length > 0 ? Math.min(...ends) : burnEnd(spell)) - spell.startAt;
  if (length <= CANCELLED_SPELL) return undefined;
  const durationS = length / SECOND;
  return { ...scaleBurns([spell], durationS / spell.durationS)[0], durationS };
}

/** Each burn from the moment that it may be thrusting until its outcome is known, and likewise a spell of drag. */
export function uncertainBurns(sequence: Sequence | undefined, now: Instant): Burn[] {
  const spell = sequence && !sequence.ended && commandedSpell(sequence);
  const burns = spell ? [spell] : burnsWhere(sequence, (command) => isInFlight(command) && !command.held);
  return burns.filter(({ startAt }) => startAt <= now);
}

/** The rests that are over by `at`, after each burn whose outcome is not yet known. */
export function listUnseenRests(sequence: Sequence | undefined, at: Instant): Span[] {
  const begun = uncertainBurns(sequence, at);
  return begun.flatMap((burn, index) => {
    const next = begun[index + 1];
    return next && burnEnd(burn) < next.startAt ? { from: burnEnd(burn), to: next.startAt } : [];
  });
}

/** The burns that a live sequence still holds delta-v for. */
export const heldBurns = (sequence: Sequence | undefined): Burn[] =>
  burnsWhere(sequence, ({ status }) => status !== "done");

/** The burns that a live sequence has flown so far, as they were commanded. */
export const completedBurns = (sequence: Sequence | undefined): Burn[] =>
  burnsWhere(sequence, ({ status }) => status === "done");

/** Whether it is too soon for anything to show that a change of attitude was made. */
export const awaitsTimeTag = ({ spell, endsSpell, executeAt = 0 }: Command, at: Instant): boolean =>
  !!(spell ?? endsSpell) && at < executeAt;

/** The last moment at which a stop can reach the vehicle, or undefined while a stop can still keep a step on the ground. */
export function abortBy(sequence: Sequence): Instant | undefined {
  const lastStep = pathOf(sequence).find((step) => edgesOf(step).every((edge) => edge === END));
  const last = lastStep && commandFor(sequence, lastStep);
  if (!last || !mayBeOnBoard(last) || last.held) return undefined;
  if (!last.undo && !last.endsSpell) return last.since;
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
