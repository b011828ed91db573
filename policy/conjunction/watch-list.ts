import { HOUR, type Instant } from "../../physics/time.ts";
import { type IncidentContext, type InputResult, refuse } from "../incident/context.ts";
import { awaitsPlanning, type Incident } from "../incident/incident.ts";
import { approachOf, governingAssessment } from "./approach.ts";
import { isCalm } from "./assessment.ts";

// Most yellows turn green with better tracking. They are listed in the daily digest and on Home, and get no card.

/** A Pc within this factor of red can be red in the next message. */
const NEAR_RED = 10;
/** How long before its commit point such an approach is raised. */
const RAISE_LEAD = 6 * HOUR;

/** An open approach that is worth a look, and has no card. */
export function isOnWatchList(incident: Incident): boolean {
  const warning = governingAssessment(incident);
  return !incident.announced && incident.closedAt === undefined && !!warning?.notable && isCalm(warning);
}

export function findCardDueAt({ incident, vehicle, now }: IncidentContext<"conjunction">): Instant {
  const { offer, paged } = incident;
  const warning = governingAssessment(incident);
  if (!vehicle || !warning || paged.length > 0 || offer?.proposal.action !== "monitor") return now;
  // The offer from its days as a yellow must not be the first that the channel sees of a red.
  if (awaitsPlanning(incident)) return Infinity;
  const mayBeRed = warning.originatorSaysRed || incident.approach.burnRisk?.redOutcome;
  return !isCalm(warning) || mayBeRed ? now : Infinity;
}

/** When an approach on the watch list is close enough to its commit point to be raised, if it is near red. */
export function findDecisionNearsAt(incident: Incident): Instant | undefined {
  const planning = approachOf(incident)?.planning;
  return planning && isOnWatchList(incident) && !awaitsPlanning(incident)
    ? planning.commitAt - RAISE_LEAD
    : undefined;
}

/** Whether a decision nears for an approach on the watch list that its next message could turn red. */
export function isNearRed({ incident, fleet, now }: IncidentContext): boolean {
  const risk = governingAssessment(incident)?.risk;
  if (!risk || risk.assumed || now < (findDecisionNearsAt(incident) ?? Infinity)) return false;
  return risk.pc * NEAR_RED >= fleet.risk.red || (risk.diluted && risk.maxPc >= fleet.risk.red);
}

export function requestCard({ incident }: IncidentContext<"conjunction">): InputResult {
  if (incident.announced) return refuse("already", "It already has a card.");
  if (incident.closedAt !== undefined) return refuse("too_late", "This approach is over.");
  if (!governingAssessment(incident)?.notable)
    return refuse("not_allowed", "It is green, or only a what-if, so there is nothing to decide.");
  return [{ type: "Announced" }];
}
