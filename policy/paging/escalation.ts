import { type Instant, MINUTE } from "../../physics/time.ts";
import { approvers, type Fleet } from "../fleet/fleet.ts";
import {
  type DueEvents,
  due,
  earliest,
  type IncidentContext,
  type InputResult,
  kindOf,
  refuse,
  type Timer,
  type Urgency,
} from "../incident/context.ts";
import {
  awaitsPlanning,
  ESCALATION_STAGES,
  type Escalation,
  type Incident,
  openOffer,
} from "../incident/incident.ts";
import type { InputOf } from "../incident/inputs.ts";
import { openVisit } from "../procedure/sequence.ts";
import { screeningLeadMs } from "../provider-screening/gate.ts";
import { nextAtWork, shiftFor, shiftsFrom } from "../rota/cover.ts";
import type { Shift } from "../rota/rota.ts";
import { pagesLeft, pagesTo, wasPagedFor } from "./page-limit.ts";

/** What a person is needed for: a go by `dueAt`, or to take over what the bot cannot do. */
interface Need extends Urgency {
  decision: boolean;
  dueAt: Instant;
  commitAt: Instant;
  /** The time that a provider's screening takes, if a person must first set it going. */
  leadMs?: number;
}

function urgencyOf({ incident, kinds }: IncidentContext): Urgency | undefined {
  const offer = openOffer(incident);
  return offer && kindOf(kinds, incident).urgency(incident, offer);
}

function needOf(context: IncidentContext): Need | undefined {
  const { incident, now, kinds } = context;
  const visit = openVisit(incident.sequence);
  if (visit?.asked && incident.offer) {
    const waits = kindOf(kinds, incident).urgency(incident, incident.offer)?.waits;
    return { waits, decision: true, endsAt: visit.until, dueAt: visit.until, commitAt: now };
  }
  const offer = openOffer(incident);
  const urgency = urgencyOf(context);
  if (!offer || !urgency || offer.verdict.tier === "auto" || awaitsPlanning(incident)) return undefined;
  const { plan } = offer.proposal;
  const endsAt = plan?.decideBy ?? urgency.endsAt;
  if (now >= endsAt) return undefined;
  return plan && offer.verdict.tier === "gated"
    ? {
        ...urgency,
        decision: true,
        endsAt,
        dueAt: endsAt,
        commitAt: plan.commitAt,
        leadMs: screeningLeadMs(context),
      }
    : {
        ...urgency,
        decision: false,
        endsAt,
        dueAt: Math.min(endsAt, urgency.takeOverBy ?? endsAt),
        commitAt: now,
      };
}

export const isPaging = (context: IncidentContext): boolean =>
  !!context.incident.escalation && needOf(context) !== undefined;

const worsening = (need: Need, last: Escalation): string | undefined =>
  need.worsened ?? (need.dueAt < last.dueAt - MINUTE ? "the deadline has moved earlier" : undefined);

/** The pages for a deadline say nothing of a later one: its last stages are gone through again, or all of them. */
function countingFor(need: Need, last: Incident["escalation"], mustPage: boolean): Incident["escalation"] {
  if (last?.wasSilent && mustPage) return { ...last, stage: "notice" };
  if (!last || last.stage === "notice" || need.dueAt <= last.dueAt + MINUTE) return last;
  return { ...last, stage: need.commitAt >= last.dueAt ? "notice" : "due" };
}

/** The last moment at which the engineer on call can be asked, and answer before the backup is. */
const wakeTime = ({ dueAt, leadMs = 0 }: Need, { paging }: Fleet): Instant =>
  dueAt - leadMs - (paging.backupMin + paging.answerMin) * MINUTE;

/** Whoever has just chosen an option is plainly there, as if they had said "I'm on it". */
function pausedUntil({ incident: { onIt, chosenAt }, fleet }: IncidentContext, { dueAt }: Need): Instant {
  const { onItMin, answerMin } = fleet.paging;
  const choosing =
    chosenAt === undefined ? 0 : Math.min(chosenAt + onItMin * MINUTE, dueAt - answerMin * MINUTE);
  return Math.max(onIt?.until ?? 0, choosing);
}

/**
 * Escalation counts back from the deadline: the engineer on call, the backup, then everyone. Nobody is woken
 * for a decision that can wait until they are at work.
 */
export const escalate: Timer = (context) => {
  const { incident, fleet, now } = context;
  const need = needOf(context);
  if (!need) return undefined;
  const { dueAt, leadMs = 0 } = need;
  const severity = kindOf(context.kinds, incident).severity?.(incident);
  const before = (minutes: number): Instant => dueAt - minutes * MINUTE;
  const { answerMin, backupMin, everyoneMin } = fleet.paging;
  const shift = shiftFor(fleet, { from: now, to: dueAt });
  const onCall = shift ? [shift.person] : approvers(fleet);
  const because = incident.escalation ? worsening(need, incident.escalation) : need.worsened;
  const isWorse = because !== undefined && because === need.worsened;
  const isLastChance = need.decision && need.maxPages !== undefined && !need.hasLaterChance;
  // However often people have been paged, the last chance never goes by without a page.
  const isLeftOver = need.fallsShort && incident.unanswered?.wasLastChance;
  const mustPage = isLastChance && !need.waits && !isLeftOver && !wasPagedFor(incident, dueAt, answerMin);
  const last = because ? undefined : countingFor(need, incident.escalation, mustPage);
  const left = (id: string): number => (isWorse ? Infinity : pagesLeft(incident, need, id));
  const wasWoken = (id: string): boolean =>
    need.maxPages !== undefined && !isWorse && pagesTo(incident, id) > 0;

  function choosePeople(stage: Escalation["stage"], people: string[]): string[] | undefined {
    const isNotice = stage === "notice";
    const chosen = people.filter((id) => (isNotice ? !wasWoken(id) : left(id) > 0));
    if (chosen.length > 0 || people.length === 0) return chosen;
    return mustPage && !isNotice ? onCall : undefined;
  }

  const reach = (stage: Escalation["stage"], at: Instant, people: string[]): DueEvents | undefined =>
    last && ESCALATION_STAGES.indexOf(last.stage) >= ESCALATION_STAGES.indexOf(stage)
      ? undefined
      : due(Math.max(at, now, because ? 0 : pausedUntil(context, need)), {
          type: "Escalated",
          escalation: { stage, dueAt, severity },
          owner: shift?.person,
          because,
          ...(isWorse && { isWorse }),
          ...(isLastChance && { isLastChance }),
          page: choosePeople(stage, people),
        });

  // Somebody who has already been woken needs no notice, so that stage is passed at once.
  const notice = reach("notice", onCall.every(wasWoken) ? now : nextAtWork(fleet, onCall, now), onCall);
  if (need.waits || need.seemsOver) return notice;
  const wakeBy = wakeTime(need, fleet);
  // The earlier pages went unanswered, so a person's last one is kept until the deadline is near.
  const isLastPage = isLastChance && onCall.every((id) => left(id) <= 1);
  const askFrom = Math.max(now, isLastPage ? wakeBy : Math.min(need.commitAt, wakeBy));
  const atWork = nextAtWork(fleet, onCall, askFrom);
  const answered = last && !last.wasSilent ? Math.min(last.at + answerMin * MINUTE, before(answerMin)) : 0;
  return earliest([
    reach("everyone", Math.max(before(everyoneMin), answered), approvers(fleet)),
    shift?.backup && last && !(last.wasSilent && last.stage === "notice")
      ? reach("backup", Math.max(before(backupMin) - leadMs, answered), [shift.backup])
      : undefined,
    reach("due", atWork <= wakeBy ? atWork : askFrom, onCall),
    notice,
  ]);
};

/** "I'm on it" pauses escalation. For a decision it lapses, in time for somebody else to answer. */
export function acknowledge(context: IncidentContext, { by }: InputOf<"acknowledge">): InputResult {
  const { incident, fleet, now } = context;
  const need = needOf(context);
  if (!need) return refuse("stale", "Nobody is being paged about this now.");
  if (incident.onIt && now < incident.onIt.until)
    return refuse("already", "This has been taken", [incident.onIt.by]);
  const { onItMin, answerMin } = fleet.paging;
  const until = need.decision
    ? Math.min(now + onItMin * MINUTE, need.dueAt - answerMin * MINUTE)
    : need.endsAt;
  if (until <= now)
    return refuse("too_late", "The deadline is too near to pause for. Approve or reject now.");
  return [{ type: "Acknowledged", by, until }];
}

function cannotWait(context: IncidentContext, { person, from }: Shift): boolean {
  const { incident, fleet, now } = context;
  const need = needOf(context);
  const urgency = urgencyOf(context);
  if (!incident.escalation || incident.escalation.stage === "notice" || urgency?.seemsOver) return false;
  // What nobody has answered by its time, and still matters, is put to each new engineer.
  if (!need) return !!urgency?.persists && !incident.onIt;
  // A person's last page is kept for the last chance.
  if (pagesLeft(incident, { ...need, hasLaterChance: true }, person) <= 0) return false;
  const at = Math.max(from, now);
  const atWork = nextAtWork(fleet, [person], at);
  return atWork === at || atWork > wakeTime(need, fleet);
}

/** At a shift change an open incident moves to the incoming engineer, who is woken only if it cannot wait. */
export const handOverAtShiftChange: Timer = (context) => {
  const { incident, fleet, now } = context;
  const next = incident.owner && shiftsFrom(fleet, now).find(({ person }) => person !== incident.owner);
  if (!next) return undefined;
  const pressing = cannotWait(context, next);
  return due(next.from, { type: "HandedOver", to: next.person, page: pressing ? [next.person] : undefined });
};

/** The card goes up with its first proposal, so that its one notification is enough to act on. */
export const announceIncident: Timer = (context) => {
  const { incident, kinds, now } = context;
  if (!incident.offer || incident.announced) return undefined;
  const at = kindOf(kinds, incident).cardDueAt?.(context) ?? now;
  return at === Infinity ? undefined : due(at, { type: "Announced" });
};
