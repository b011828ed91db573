import { type Burn, burnEnd } from "../../physics/avoidance/burn.ts";
import { magnitude } from "../../physics/orbit/vector.ts";
import { type Instant, MINUTE, SECOND } from "../../physics/time.ts";
import type { Evidence } from "../authority/proposal.ts";
import { estimateEnd, fitsInSize, fitsInTime, isInLedger, isScheduled } from "../incident/burn-evidence.ts";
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
import { nextContact } from "../schedule/contacts.ts";
import {
  activeCommands,
  burnOf,
  type Command,
  type CommandStatus,
  expectedAt,
  isInFlight,
  isLeaving,
  type Sequence,
  undoOf,
} from "./sequence.ts";
import { peopleInvolved } from "./stopping.ts";

/** How long past its time evidence may be before people are told. */
const GRACE = 3 * MINUTE;

export const changeStatus = (
  { id }: Command,
  status: CommandStatus,
  detail: { by?: string; reason?: string; page?: string[] } = {},
): NewEvent => ({ type: "CommandMoved", commandId: id, status, ...detail });

/** A burn as it came out: the commanded direction, with the delta-v that was delivered. */
export function scaleToDelivered(burn: Burn, deliveredMps: number, startAt: Instant = burn.startAt): Burn {
  const share = deliveredMps / magnitude(burn.deltaVMps);
  const { r, t, n } = burn.deltaVMps;
  return {
    startAt,
    durationS: burn.durationS * Math.min(share, 1),
    deltaVMps: { r: r * share, t: t * share, n: n * share },
  };
}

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
    .map((command) => ({ command, at: nextContact(sequence.proposal.plan, Math.max(now, command.sendAt)) }));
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

/** Only a burn that fits the commanded one in time and size confirms it. Of any other, a person is asked. */
function burnFacts(
  context: IncidentContext,
  command: Command,
  { burn, lateS }: Evidence & { kind: "burn" },
  { generatedAt, values }: TelemetrySample,
): NewEvent[] {
  const { burnLoaded, lastBurnAt, lastBurnMps } = values;
  if (burnLoaded === 1 && command.passes && !command.loaded)
    return [{ type: "CommandLoaded", commandId: command.id }];
  if (burnLoaded !== 0 || lastBurnAt === undefined || lastBurnMps === undefined) return [];
  // Readings come in separate packets, and the oldest may still tell of the burn before.
  if (generatedAt < lastBurnAt) return [];
  const reported = { startAt: lastBurnAt, deltaVMps: lastBurnMps };
  const onTime = fitsInTime(reported, burn, lateS);
  if (onTime && fitsInSize(reported, burn))
    return [
      changeStatus(command, "done"),
      { type: "BurnFlown", burn: scaleToDelivered(burn, lastBurnMps, lastBurnAt) },
    ];

  const endedAt = estimateEnd(reported, burn);
  const known = isInLedger(context, { from: lastBurnAt, to: endedAt });
  const early = !onTime && lastBurnAt < burn.startAt;
  if (early && generatedAt <= burnEnd(burn) + lateS * SECOND) return [];
  // An earlier burn shows that ours did not fire, unless it may have been ours, fired too soon.
  if (early && (lastBurnAt < (command.intendedAt ?? 0) || known || isScheduled(context, reported)))
    return [changeStatus(command, "failed", { reason: "telemetry shows that it did not fire" })];
  if (command.mismatch?.startAt === lastBurnAt) return [];
  const another = !onTime && !early && !known && lastBurnMps > 0;
  return [{ type: "BurnMismatched", commandId: command.id, reported, ...(another && { endedAt }) }];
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

function factsFrom(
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
  if (evidence.kind === "burn") return burnFacts(context, command, evidence, frame);
  const { atLeast = Number.NEGATIVE_INFINITY, atMost = Number.POSITIVE_INFINITY } = evidence;
  const value = frame.values[evidence.field] ?? Number.NaN;
  return value >= atLeast && value <= atMost ? [changeStatus(command, "done")] : [];
}

/** A stage completes on telemetry generated after its command arrived, never because time passed. */
export function applyTelemetry(context: IncidentContext, { frame }: InputOf<"observed">): InputResult {
  const sequence = liveSequence(context.incident);
  if (!sequence) return [];
  const facts = activeCommands(sequence).flatMap((command) => factsFrom(context, frame, command, sequence));
  // A burn that flew although it was stopped is a stop that failed.
  return facts.map((fact) =>
    fact.type === "BurnMismatched" || (fact.type === "BurnFlown" && sequence.stopped)
      ? { ...fact, page: peopleInvolved(context, sequence) }
      : fact,
  );
}

function overdueAt(command: Command, sequence: Sequence): Instant | undefined {
  const { status, since, notAfter, claimedBy } = command;
  if (status === "offered") return notAfter === undefined ? since + GRACE : (since + notAfter) / 2;
  if (status === "intended") return claimedBy && notAfter !== undefined ? undefined : since + GRACE;
  if (status !== "sent" && status !== "unknown") return undefined;
  const { plan } = sequence.proposal;
  if (plan.passes && command.executeAt !== undefined) {
    // Nothing can be seen between passes, so the last step speaks for those before it.
    if (!burnOf(command)) return undefined;
    if (!command.loaded && !sequence.manual) return since + plan.uplinkS * SECOND + GRACE;
  }
  // A person who sent a step by hand is asked for its evidence as soon as it should show.
  return expectedAt(command, sequence.proposal) + (sequence.manual && !command.undoes ? 0 : GRACE);
}

export const flagOverdue: Timer = (context) => {
  const sequence = liveSequence(context.incident);
  if (!sequence) return undefined;
  // A burn that is being cancelled is not late: its undo is what matters.
  const cancelling = (one: Command) =>
    sequence.stopped && burnOf(one) && undoOf(sequence, one)?.status !== "done";
  const chased = activeCommands(sequence).filter((one) => !one.chased && !cancelling(one));
  return earliest(
    chased.map((command) => {
      const at = overdueAt(command, sequence);
      const page = peopleInvolved(context, sequence);
      return at === undefined ? undefined : due(at, { type: "CommandOverdue", commandId: command.id, page });
    }),
  );
};
