import { HOUR, type Instant } from "../../physics/time.ts";
import { type IncidentContext, type InputResult, refuse } from "../incident/context.ts";
import { awaitsPlanning, type Incident } from "../incident/incident.ts";
import { governingAssessment } from "./approach.ts";
import { isCalm } from "./assessment.ts";

// Most yellows turn green with better tracking. They are listed in the daily digest and on Home, and get no card.

/** A Pc within this factor of red can be red in the next message. */
const NEAR_RED = 10;
/** How long before its commit point such an approach gets a card. */
const CARD_LEAD = 6 * HOUR;

/** An open approach that is worth a look, and has no card. */
export function isOnWatchList(incident: Incident): boolean {
  const warning = governingAssessment(incident);
  return !incident.announced && incident.closedAt === undefined && !!warning?.notable && isCalm(warning);
}

export function findCardDueAt({ incident, vehicle, fleet, now }: IncidentContext<"conjunction">): Instant {
  const { offer, approach, paged, closedAt } = incident;
  const warning = governingAssessment(incident);
  if (!vehicle || !warning || paged.length > 0 || offer?.proposal.action !== "monitor") return now;
  // The offer from its days as a yellow must not be the first that the channel sees of a red.
  if (awaitsPlanning(incident)) return Infinity;
  if (!isCalm(warning) || warning.originatorSaysRed) return now;
  const { pc, maxPc, diluted, assumed } = warning.risk;
  const isNearRed = !assumed && (pc * NEAR_RED >= fleet.risk.red || (diluted && maxPc >= fleet.risk.red));
  return isNearRed && warning.notable && approach.planning && closedAt === undefined
    ? approach.planning.commitAt - CARD_LEAD
    : Infinity;
}

export function requestCard({ incident }: IncidentContext<"conjunction">): InputResult {
  if (incident.announced) return refuse("already", "It already has a card.");
  if (incident.closedAt !== undefined) return refuse("too_late", "This approach is over.");
  if (!governingAssessment(incident)?.notable)
    return refuse("not_allowed", "It is green, or only a what-if, so there is nothing to decide.");
  return [{ type: "Announced" }];
}
