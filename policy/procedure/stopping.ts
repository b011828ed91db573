import { nextSecond } from "../../physics/avoidance/arcs.ts";
import type { Burn } from "../../physics/avoidance/burn.ts";
import { type Instant, iso, MINUTE, SECOND } from "../../physics/time.ts";
import { citeCheck, judge, refusingChecks } from "../authority/judge.ts";
import type { Plan } from "../authority/proposal.ts";
import { formatUtc } from "../figures.ts";
import { fillCommand } from "../fleet/actions.ts";
import { isApprover } from "../fleet/fleet.ts";
import { due, earliest, type IncidentContext, type Timer } from "../incident/context.ts";
import type { NewEvent } from "../incident/events.ts";
import { awaitsPlanning, liveSequence } from "../incident/incident.ts";
import { gatherRuleInputs } from "../incident/rule-inputs.ts";
import { onCallNow } from "../rota/cover.ts";
import { nextContact } from "../schedule/contacts.ts";
import {
  abortBy,
  activeCommands,
  CANCELLED_SPELL,
  type Command,
  canStop,
  isSettled,
  isUnsent,
  mayBeOnBoard,
  openVisit,
  type Sequence,
  stepsOf,
  uncertainBurns,
} from "./sequence.ts";
import { recordSpell } from "./spells.ts";
import { burnOf, type CommandSpec } from "./steps.ts";

/** The engineer on call, and everyone with a hand in the sequence. */
export function peopleInvolved(
  { fleet, now }: IncidentContext,
  { approvedBy, commands, visits = [] }: Sequence,
): string[] {
  const people = [
    ...onCallNow(fleet, now),
    ...approvedBy,
    ...commands.flatMap(({ claimedBy }) => claimedBy ?? []),
    ...visits.flatMap(({ answeredBy }) => answeredBy),
  ];
  return [...new Set(people)].filter((id) => isApprover(fleet, id));
}

/** Room for a time-tagged undo to be sent and to arrive before its time, even by hand. */
const UNDO_LEAD = 5 * MINUTE;

/** Times the end of a spell of drag for as soon as it can be on board, but never before the spell's start. */
function timeSpellEnd(undo: CommandSpec, { startAt }: Burn, plan: Plan, now: Instant) {
  const arrivesAt = nextContact(plan, now) + plan.uplinkS * SECOND;
  const soonest = arrivesAt <= startAt ? startAt + CANCELLED_SPELL : arrivesAt + UNDO_LEAD;
  const executeAt = nextSecond(soonest);
  return { ...fillCommand(undo, { endAt: iso(executeAt) }), executeAt };
}

export const createUndo = (
  { id, action, passes, undo, spell }: Command,
  plan: Plan,
  now: Instant,
): Command | undefined =>
  undo && {
    ...undo,
    ...(spell && timeSpellEnd(undo, spell, plan, now)),
    id: `${id}.undo`,
    action,
    passes,
    undoes: id,
    sendAt: now,
    status: "waiting",
    since: now,
  };

/** Stops a sequence, and queues the undo of each step that may be on board, last step first. A flown burn has none. */
export function stopSequence(
  context: IncidentContext,
  sequence: Sequence,
  why: NonNullable<Sequence["stopped"]>,
): NewEvent {
  const steps = stepsOf(sequence);
  const undos = steps
    .filter((step) => mayBeOnBoard(step) && !(burnOf(step) && step.status === "done"))
    .reverse()
    .flatMap((step) => createUndo(step, sequence.proposal.plan, context.now) ?? []);
  const midSend = steps.some(({ status, claimedBy }) => status === "intended" && claimedBy);
  const urgent = why.cause === "failed" || midSend;
  return { type: "Stopped", ...why, undos, page: urgent ? peopleInvolved(context, sequence) : undefined };
}

/** A sequence that is under way, can be stopped and is not yet thrusting. */
export function stoppableSequence({ incident, now }: IncidentContext): Sequence | undefined {
  const sequence = liveSequence(incident);
  const underWay = sequence && !isSettled(sequence);
  const isThrusting = uncertainBurns(sequence, now).some(({ isDrag }) => !isDrag);
  return underWay && canStop(sequence) && !isThrusting ? sequence : undefined;
}

function lostStanding(context: IncidentContext, sequence: Sequence): string | undefined {
  const { proposal, approvedBy, visits = [] } = sequence;
  if (
    ![...approvedBy, ...visits.flatMap(({ answeredBy }) => answeredBy)].every((id) =>
      isApprover(context.fleet, id),
    )
  )
    return "its approver is no longer an approver";
  const { checks } = judge(proposal, gatherRuleInputs(context, proposal));
  // That somebody has since come on call is no reason to drop an action. They have the Abort button.
  const unmet = checks.filter(({ rule, status }) => status !== "passed" && rule !== "A4");
  const [first] = approvedBy.length > 0 ? refusingChecks(checks) : unmet;
  return first && citeCheck(first);
}

/** Runs before every input, so the checks and the approver's standing are fresh when each command is sent. */
export const lapseIfRulesFail: Timer = (context) => {
  const live = liveSequence(context.incident);
  // A thrusting burn is left alone, unless another command would have to follow it up.
  const hasNextStep = live && canStop(live) && activeCommands(live).some(isUnsent);
  const sequence = hasNextStep ? live : stoppableSequence(context);
  const reason = sequence && !awaitsPlanning(context.incident) && lostStanding(context, sequence);
  if (!reason) return undefined;
  const fact = stopSequence(context, sequence, { cause: "lapsed", reason });
  // Whoever was told that it would go ahead by itself must hear that it will not.
  const alone = sequence.approvedBy.length === 0;
  return due(context.now, alone ? { ...fact, page: peopleInvolved(context, sequence) } : fact);
};

/** A step that failed with nowhere to go, or whose time has passed, ends the sequence. */
export const stopOnFailure: Timer = (context) => {
  const sequence = liveSequence(context.incident);
  if (!sequence || sequence.stopped) return undefined;
  const fail = (at: Instant, reason: string) =>
    due(at, stopSequence(context, sequence, { cause: "failed", reason }));
  const active = activeCommands(sequence);
  const broken = active.find(({ status }) => status === "not_sent" || status === "failed");
  if (broken)
    return fail(
      context.now,
      `the ${broken.name.replaceAll("_", " ")} step ${broken.status === "failed" ? "did not work" : "could not be sent"}`,
    );
  const visit = openVisit(sequence);
  if (visit) return fail(visit.until, `nobody answered by ${formatUtc(visit.until, context.now)}`);
  return earliest(
    stepsOf(sequence).map((step) => {
      if (!isUnsent(step) || step.notAfter === undefined) return undefined;
      const missed = active.includes(step) ? "it was not sent" : `“${active[0]?.evidence.says}” was not seen`;
      return fail(
        step.notAfter + 1,
        `the ${step.name} is held, because ${missed} by ${formatUtc(step.notAfter, context.now)}`,
      );
    }),
  );
};

export const closeAbortWindow: Timer = ({ incident }) => {
  const sequence = liveSequence(incident);
  const closesAt = sequence && canStop(sequence) ? abortBy(sequence) : undefined;
  return closesAt === undefined ? undefined : due(closesAt, { type: "AbortWindowClosed" });
};

export const endWhenSettled: Timer = ({ incident, now }) => {
  const sequence = liveSequence(incident);
  return sequence && isSettled(sequence) ? due(now, ...recordSpell(sequence), { type: "Ended" }) : undefined;
};
