import { MINUTE } from "../../physics/time.ts";
import { due, type Timer, type Urgency } from "../incident/context.ts";
import { awaitsPlanning, type Incident, liveSequence, type Offer } from "../incident/incident.ts";
import { onCallNow } from "../rota/cover.ts";
import { governingAssessment } from "./approach.ts";
import { isCalm } from "./assessment.ts";
import { THINKING_MIN } from "./burn-limits.ts";

// When a close approach needs a person.

/** How soon somebody is needed for an approach that has no burn to approve and is past its commit point. */
const PATIENCE = 30 * MINUTE;

const MAX_PAGES = 3;

/** An approach's severity is its Pc while it is red. Otherwise it has none. */
export function findRedPc(incident: Incident): number | undefined {
  const warning = governingAssessment(incident);
  return warning?.level === "red" ? warning.risk.pc : undefined;
}

/** How an approach has grown worse since a page or a rejection, if it has. */
export function describeWorsening(
  incident: Incident,
  { severity }: { severity?: number },
): string | undefined {
  const pc = findRedPc(incident);
  if (pc === undefined) return undefined;
  if (severity === undefined) return "it has turned red";
  return pc >= 10 * severity ? "Pc has grown tenfold" : undefined;
}

/** Yellow and green wait in the channel for the morning, and so does what another incident's burn clears. */
function needsPerson(incident: Incident<"conjunction">): boolean {
  const warning = governingAssessment(incident);
  return !warning || (!isCalm(warning) && !incident.approach.planning?.cover);
}

/** Whether the planner has a burn that is as good as the one on offer, and can still be proposed once that expires. */
function hasLaterBurn({ approach }: Incident<"conjunction">, { proposal, verdict }: Offer): boolean {
  if (!proposal.plan || verdict.tier === "refused") return false;
  const earliestAt = proposal.plan.decideBy + (THINKING_MIN + 1) * MINUTE;
  return (approach.planning?.proposals ?? []).some(
    ({ plan, option }) =>
      plan && plan.decideBy > earliestAt && (option?.reachesTarget || !proposal.option?.reachesTarget),
  );
}

export function assessUrgency(incident: Incident<"conjunction">, offer: Offer): Urgency | undefined {
  const { approach, escalation, unanswered } = incident;
  const lastPage = unanswered?.last ?? escalation;
  const warning = governingAssessment(incident);
  if (!warning || !needsPerson(incident)) return undefined;
  return {
    endsAt: warning.tca,
    // With no burn to approve, a person needs the time from the commit point on to find another way.
    takeOverBy: approach.planning && Math.max(approach.planning.commitAt, offer.since + PATIENCE),
    // Element sets are too coarse to wake anybody for.
    waits: warning.risk.assumed,
    worsened: lastPage && describeWorsening(incident, lastPage),
    maxPages: MAX_PAGES,
    fallsShort: offer.proposal.option?.reachesTarget === false,
    hasLaterChance: hasLaterBurn(incident, offer),
  };
}

/** A red approach that was turned down pages once more, before its last burn goes. */
export const makeLastCall: Timer<"conjunction"> = ({ incident, fleet, now }) => {
  const { declined, approach } = incident;
  const unmitigated =
    needsPerson(incident) &&
    !approach.predatesBurn &&
    !governingAssessment(incident)?.risk.assumed &&
    !liveSequence(incident);
  if (!declined || declined.lastCallMade || !unmitigated || awaitsPlanning(incident)) return undefined;
  const decideBy = Math.max(
    ...(approach.planning?.proposals ?? []).flatMap(({ plan }) => plan?.decideBy ?? []),
  );
  const at = Math.max(
    decideBy - fleet.paging.backupMin * MINUTE,
    declined.at + fleet.paging.answerMin * MINUTE,
  );
  return Math.max(at, now) < decideBy
    ? due(at, { type: "LastCallMade", decideBy, page: onCallNow(fleet, now) })
    : undefined;
};

/** An approach that was turned down before its first proposal gets none, and still needs a thread for its last call. */
export const announceIfDeclined: Timer<"conjunction"> = ({
  incident: { declined, approach, announced },
  now,
}) => (declined && approach.planning && !announced ? due(now, { type: "Announced" }) : undefined);
