import { correctClock } from "../incident/clock.ts";
import type { IncidentKind, Timer, TimerStage } from "../incident/context.ts";
import type { Incident } from "../incident/incident.ts";
import { applyLocks, markRestored } from "../incident/locks.ts";
import { draftWhenActionEnds } from "../incident/nonconformance.ts";
import { authoriseAuto, expireOffer, rejudgeOffer } from "../incident/offers.ts";
import { announceIncident, escalate, handOverAtShiftChange } from "../paging/escalation.ts";
import { markUnconfirmed, offerStepToPerson } from "../procedure/by-hand.ts";
import { askAboutUnreadableCheck, reachStep } from "../procedure/checks-and-questions.ts";
import { flagOverdue } from "../procedure/commands.ts";
import { passTimeTag } from "../procedure/spells.ts";
import { closeAbortWindow, endWhenSettled, lapseIfRulesFail, stopOnFailure } from "../procedure/stopping.ts";
import { followContacts, refitOffer } from "../schedule/contact-changes.ts";

/**
 * What happens by itself. Of the timers that are due, the first is recorded and then all are asked again, so a stage
 * acts only once those before it have nothing left to say. Within a stage, the kind's own timers come first.
 */
const STAGES: Record<TimerStage, Timer[]> = {
  // After a clock step or a restore the state itself is in doubt, so nothing may act on it until that is noted.
  recovery: [correctClock, markRestored, applyLocks],
  // What is known about the subject comes next, because every later stage judges by it.
  facts: [followContacts, refitOffer],
  // An action under way is stopped or ended before anything takes its place.
  commands: [
    closeAbortWindow,
    markUnconfirmed,
    passTimeTag,
    stopOnFailure,
    reachStep,
    askAboutUnreadableCheck,
    lapseIfRulesFail,
    endWhenSettled,
  ],
  // An offer that is late or no longer passes the rules must never be authorised.
  authority: [expireOffer, rejudgeOffer, authoriseAuto],
  // People are told once the state has settled. The card goes up last, so that it mentions whoever was paged.
  paging: [
    offerStepToPerson,
    flagOverdue,
    escalate,
    handOverAtShiftChange,
    announceIncident,
    draftWhenActionEnds,
  ],
  // An incident closes only when nothing else is due.
  closing: [],
};

const STAGE_ORDER = Object.keys(STAGES) as TimerStage[];

/** An incident's timers, in order. A closed one can only be opened again by its kind, or get the card that it lacks. */
export const listTimers = ({ timers }: IncidentKind, { closedAt }: Incident): Timer[] =>
  closedAt === undefined
    ? STAGE_ORDER.flatMap((stage) => [...(timers[stage] ?? []), ...STAGES[stage]])
    : [...(timers.recovery ?? []), announceIncident];
