import { DAY, type Instant, MINUTE } from "../../physics/time.ts";
import { seemsOver } from "../anomaly/recovery.ts";
import { isCalm } from "../conjunction/assessment.ts";
import { approvers, type Fleet } from "../fleet/fleet.ts";
import {
  type DueEvents,
  due,
  earliest,
  type IncidentContext,
  type InputResult,
  refuse,
  type Timer,
} from "../incident/context.ts";
import {
  awaitsPlanning,
  ESCALATION_STAGES,
  type Escalation,
  governingAssessment,
  type Incident,
  liveSequence,
  openOffer,
} from "../incident/incident.ts";
import type { InputOf } from "../incident/inputs.ts";
import { nextAtWork, onCallNow, shiftFor, shiftsFrom } from "../rota/cover.ts";
import type { Shift } from "../rota/rota.ts";

/** What a person is needed for: a go by `dueAt`, or to take over what the bot cannot do. */
interface Need extends Omit<Escalation, "rung"> {
  decision: boolean;
  /** It is a slow trend or seems to be over, or rests on element sets, which are too coarse to wake anybody for. */
  waits: boolean;
  commitAt: Instant;
  /** When it is too late for a person to do anything. */
  endsAt: Instant;
}

/** How soon somebody is needed for a fault with no deadline of its own, or an approach past its commit point. */
const FAULT_PATIENCE = { urgent: 30 * MINUTE, slow: 4 * DAY };

/** Yellow and green wait in the channel for the morning, and so does what another incident's burn clears. */
function needsPerson(incident: Incident): boolean {
  const warning = governingAssessment(incident);
  return !warning || (!isCalm(warning) && !incident.approach?.planning?.cover);
}

function needOf({ incident, now }: IncidentContext): Need | undefined {
  const offer = openOffer(incident);
  const warning = governingAssessment(incident);
  if (!offer || offer.verdict.tier === "auto" || awaitsPlanning(incident) || !needsPerson(incident))
    return undefined;
  const { plan } = offer.proposal;
  const decision = plan !== undefined && offer.verdict.tier === "gated";
  const patience = FAULT_PATIENCE[incident.fault?.finding?.urgent === false ? "slow" : "urgent"];
  const endsAt =
    plan?.decideBy ?? warning?.tca ?? Math.max(offer.since, incident.fault?.urgentSince ?? 0) + patience;
  if (now >= endsAt) return undefined;
  // With no burn to approve, a person needs the time from the commit point on to find another way.
  const commitPoint = decision ? undefined : incident.approach?.planning?.commitAt;
  const dueAt = Math.min(endsAt, Math.max(commitPoint ?? endsAt, offer.since + patience));
  const waits =
    warning?.risk.assumed === true || incident.fault?.finding?.urgent === false || seemsOver(incident);
  return {
    decision,
    waits,
    dueAt,
    endsAt,
    commitAt: decision ? plan.commitAt : now,
    red: warning?.level === "red",
    pc: warning?.risk.pc ?? 0,
  };
}

export const isPaging = (context: IncidentContext): boolean =>
  !!context.incident.escalation && needOf(context) !== undefined;

function worsening(need: Need, last: Escalation): string | undefined {
  if (need.red && !last.red) return "it has turned red";
  if (need.red && need.pc >= 10 * last.pc) return "Pc has grown tenfold";
  return need.dueAt < last.dueAt - MINUTE ? "the deadline has moved earlier" : undefined;
}

/** The pages for a deadline say nothing of a later one: its last rungs are climbed again, or all of them. */
function countingFor(need: Need, last: Incident["escalation"]): Incident["escalation"] {
  if (!last || last.rung === "notice" || need.dueAt <= last.dueAt + MINUTE) return last;
  return { ...last, rung: need.commitAt >= last.dueAt ? "notice" : "due" };
}

/** The last moment at which the engineer on call can be asked, and answer before the backup is. */
const wakeTime = ({ dueAt }: Need, { paging }: Fleet): Instant =>
  dueAt - (paging.backupMin + paging.answerMin) * MINUTE;

/**
 * Escalation counts back from the deadline: the engineer on call, the backup, then everyone. Nobody is woken
 * for a decision that can wait until they are at work.
 */
export const escalate: Timer = (context) => {
  const { incident, fleet, now } = context;
  const need = needOf(context);
  if (!need) return undefined;
  const { dueAt, red, pc } = need;
  const before = (minutes: number): Instant => dueAt - minutes * MINUTE;
  const { answerMin, backupMin, everyoneMin } = fleet.paging;
  const shift = shiftFor(fleet, { from: now, to: dueAt });
  const onCall = shift ? [shift.person] : approvers(fleet);
  const because = incident.escalation && worsening(need, incident.escalation);
  const last = because ? undefined : countingFor(need, incident.escalation);

  const rung = (rung: Escalation["rung"], at: Instant, page: string[]): DueEvents | undefined =>
    last && ESCALATION_STAGES.indexOf(last.rung) >= ESCALATION_STAGES.indexOf(rung)
      ? undefined
      : due(Math.max(at, now, because ? 0 : (incident.onIt?.until ?? 0)), {
          type: "Escalated",
          escalation: { rung, dueAt, red, pc },
          owner: shift?.person,
          because,
          page,
        });

  const notice = rung("notice", nextAtWork(fleet, onCall, now), onCall);
  if (need.waits) return notice;
  const wakeBy = wakeTime(need, fleet);
  const askFrom = Math.max(now, Math.min(need.commitAt, wakeBy));
  const atWork = nextAtWork(fleet, onCall, askFrom);
  const answered = last ? Math.min(last.at + answerMin * MINUTE, before(answerMin)) : 0;
  return earliest([
    rung("everyone", Math.max(before(everyoneMin), answered), approvers(fleet)),
    shift?.backup && last ? rung("backup", Math.max(before(backupMin), answered), [shift.backup]) : undefined,
    rung("due", atWork <= wakeBy ? atWork : askFrom, onCall),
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

/** A red approach that was turned down pages once more, before its last burn goes. */
export const makeLastCall: Timer = ({ incident, fleet, now }) => {
  const { declined, approach } = incident;
  const unmitigated =
    needsPerson(incident) &&
    !approach?.predatesBurn &&
    !governingAssessment(incident)?.risk.assumed &&
    !liveSequence(incident);
  if (!declined || declined.lastCallMade || !unmitigated || awaitsPlanning(incident)) return undefined;
  const decideBy = Math.max(
    ...(approach?.planning?.proposals ?? []).flatMap(({ plan }) => plan?.decideBy ?? []),
  );
  const at = Math.max(
    decideBy - fleet.paging.backupMin * MINUTE,
    declined.at + fleet.paging.answerMin * MINUTE,
  );
  return Math.max(at, now) < decideBy
    ? due(at, { type: "LastCall", decideBy, page: onCallNow(fleet, now) })
    : undefined;
};

function cannotWait(context: IncidentContext, { person, from }: Shift): boolean {
  const { incident, fleet, now } = context;
  const need = needOf(context);
  if (!incident.escalation || incident.escalation.rung === "notice" || seemsOver(incident)) return false;
  // An urgent fault that nobody has answered is past its time, and is put to each new engineer.
  if (!need)
    return (
      !!incident.fault && !!openOffer(incident) && !incident.onIt && incident.fault.finding?.urgent !== false
    );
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
export const announceIncident: Timer = ({ incident, now }) => {
  // One that was stopped before its first proposal gets none, and still needs a thread for its last call.
  const ready = incident.offer || (incident.declined && incident.approach?.planning);
  return ready && !incident.announced ? due(now, { type: "Announced" }) : undefined;
};
