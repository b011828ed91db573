import { burnEnd } from "../../physics/avoidance/burn.ts";
import { type Instant, SECOND } from "../../physics/time.ts";
import {
  due,
  earliest,
  type IncidentContext,
  type InputResult,
  refuse,
  type Timer,
} from "../incident/context.ts";
import type { NewEvent } from "../incident/events.ts";
import { awaitsPlanning, type Incident, liveSequence } from "../incident/incident.ts";
import type { InputOf, TelemetrySample } from "../incident/inputs.ts";
import { findContact, nextContact } from "../schedule/contacts.ts";
import { readBurnEvidence } from "./burns.ts";
import { readCheck } from "./checks-and-questions.ts";
import { changeStatus } from "./events.ts";
import {
  activeCommands,
  awaitsTimeTag,
  type Command,
  expectedAt,
  GRACE,
  isInFlight,
  isLeaving,
  type Sequence,
  undoOf,
} from "./sequence.ts";
import { burnOf, isWithin } from "./steps.ts";
import { peopleInvolved } from "./stopping.ts";

/** Commands that wait only for their time, and that time. A step also waits for new data to be checked, and for a lock. */
export function releasableCommands(incident: Incident, now: Instant): { command: Command; at: Instant }[] {
  const sequence = liveSequence(incident);
  if (!sequence) return [];
  const active = activeCommands(sequence);
  // An undo that overtook its step would undo nothing.
  const free = ({ undoes }: Command) =>
    undoes
      ? !active.some((step) => step.id === undoes && isLeaving(step))
      : !awaitsPlanning(incident) && !incident.locked;
  return active
    .filter((command) => command.status === "waiting" && free(command))
    .flatMap((command) => {
      const at = (sequence.booked ? findContact : nextContact)(
        sequence.proposal.plan,
        Math.max(now, command.sendAt),
      );
      return at === undefined ? [] : { command, at };
    });
}

/** Stores the intent to send. Only the caller for whom this succeeds may send, so a command goes at most once. */
export function recordIntent(
  { incident, now }: IncidentContext,
  { commandId }: InputOf<"intend">,
): InputResult {
  const command = releasableCommands(incident, now).find(
    ({ command, at }) => command.id === commandId && at <= now,
  )?.command;
  return command && !incident.sequence?.manual
    ? [changeStatus(command, "intended")]
    : refuse("not_allowed", "This command is not to be sent now.");
}

/** A step that the ground system may still hold, and that must no longer leave. */
export function mustWithdraw({ sequence, locked }: Incident, command: Command, now: Instant): boolean {
  if (command.notAfter === undefined || command.status === "sent") return false;
  return now >= command.notAfter || !!locked || !!sequence?.stopped || !!sequence?.restored;
}

/** Until a time-tagged step runs, the reading is the same whether or not its undo ever left. */
function showsNothing(
  { generatedAt }: TelemetrySample,
  { undoes, status }: Command,
  { commands }: Sequence,
): boolean {
  const step = commands.find(({ id }) => id === undoes);
  return !!step && !burnOf(step) && status !== "sent" && generatedAt <= (step.executeAt ?? 0);
}

function readEvidence(
  context: IncidentContext,
  frame: TelemetrySample,
  command: Command,
  sequence: Sequence,
): NewEvent[] {
  const { proposal } = sequence;
  const { evidence, intendedAt } = command;
  const arrived =
    intendedAt !== undefined && frame.generatedAt >= intendedAt + proposal.plan.uplinkS * SECOND;
  if (!isInFlight(command) || command.held || !arrived || showsNothing(frame, command, sequence)) return [];
  if (evidence.kind === "burn") return readBurnEvidence(context, sequence, command, evidence, frame);
  // The attitude before or after a spell of drag says nothing of the spell.
  const isOver = command.spell && frame.generatedAt >= burnEnd(command.spell);
  if (evidence.kind === "time" || isOver || awaitsTimeTag(command, frame.generatedAt)) return [];
  const value = frame.values[evidence.field];
  if (value === undefined || Number.isNaN(value)) return [];
  if (isWithin(value, evidence)) return [changeStatus(command, "done")];
  // Missing evidence says nothing of a command that may never have left.
  const isOverdue = command.status === "sent" && frame.generatedAt >= expectedAt(command, proposal) + GRACE;
  if (!command.failsIfUnseen || !isOverdue) return [];
  const reason = `“${evidence.says}” is overdue, and ${evidence.field} reads ${value}`;
  return [changeStatus(command, "failed", { reason })];
}

/** A step completes on telemetry generated after its command arrived, never because time passed. */
export function applyTelemetry(context: IncidentContext, { frame }: InputOf<"applyTelemetry">): InputResult {
  const sequence = liveSequence(context.incident);
  if (!sequence) return [];
  const events = activeCommands(sequence).flatMap((command) =>
    readEvidence(context, frame, command, sequence),
  );
  const page = peopleInvolved(context, sequence);
  // One stray burn can fail to fit several commands, and must be charged only once.
  const mismatch = events.find(({ type }) => type === "BurnMismatched");
  return [
    ...events
      .filter(({ type }) => type !== "BurnMismatched")
      // A burn that flew although it was stopped is a stop that failed.
      .map((event) => (event.type === "BurnFlown" && sequence.stopped ? { ...event, page } : event)),
    ...(mismatch ? [{ ...mismatch, page }] : []),
    ...readCheck(sequence, frame),
  ];
}

function overdueAt(command: Command, sequence: Sequence, hasTelemetry = false): Instant | undefined {
  const { status, since, notAfter, claimedBy } = command;
  if (status === "offered") return notAfter === undefined ? since + GRACE : (since + notAfter) / 2;
  if (status === "intended") return claimedBy && notAfter !== undefined ? undefined : since + GRACE;
  if (status !== "sent" && status !== "unknown") return undefined;
  const { plan } = sequence.proposal;
  if (command.evidence.kind === "time" && status === "sent") return undefined;
  if (plan.passes && command.executeAt !== undefined && !command.endsSpell) {
    // Nothing can be seen between passes, so the last step speaks for those before it.
    if (!burnOf(command)) return undefined;
    if (!command.loaded && !sequence.manual) return since + plan.uplinkS * SECOND + GRACE;
  }
  const dueAt = expectedAt(command, sequence.proposal);
  // With no telemetry to show it, a person is asked for the evidence as soon as it is due.
  if (sequence.manual && !hasTelemetry && !command.undoes) return dueAt;
  // Telemetry first gets its chance to show that the step failed.
  return command.failsIfUnseen ? nextContact(plan, dueAt + GRACE) + GRACE : dueAt + GRACE;
}

export const flagOverdue: Timer = (context) => {
  const sequence = liveSequence(context.incident);
  if (!sequence) return undefined;
  // A burn that is being cancelled is not late: its undo is what matters.
  const cancelling = (one: Command) =>
    sequence.stopped && burnOf(one) && undoOf(sequence, one)?.status !== "done";
  const isUnloaded = (one: Command) =>
    !sequence.manual && !!one.passes && !!burnOf(one) && one.status === "sent" && !one.loaded;
  const chased = activeCommands(sequence).filter((one) => !one.chased && !cancelling(one));
  return earliest(
    chased.map((command) => {
      const at = overdueAt(command, sequence, context.hasTelemetry);
      // A count on board that is short is one piece of news, however many burns it leaves in doubt.
      const isKnown = isUnloaded(command) && sequence.commands.some((one) => one.chased && isUnloaded(one));
      const page = isKnown ? undefined : peopleInvolved(context, sequence);
      return at === undefined ? undefined : due(at, { type: "CommandOverdue", commandId: command.id, page });
    }),
  );
};
