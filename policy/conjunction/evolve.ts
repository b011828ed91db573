import { burnEnd, type Manoeuvre } from "../../physics/avoidance/burn.ts";
import type { IncidentEvent } from "../incident/events.ts";
import { type Incident, UNPAGED } from "../incident/incident.ts";
import { completedBurns, mayBeOnBoard } from "../procedure/sequence.ts";
import { type ConjunctionEvent, governingAssessment } from "./approach.ts";
import { isCalm, reflectsBurn } from "./assessment.ts";

/** What an event changes in an incident about a close approach. */
export function evolveConjunction(
  incident: Incident<"conjunction">,
  event: IncidentEvent,
): Partial<Incident<"conjunction">> {
  const { approach } = incident;
  if (event.type !== "CdmReceived" && event.type !== "GoverningCdmChanged")
    return { approach: { ...approach, ...changes(incident, event) } };

  const { governingId, stale } = event;
  const warnings = event.type === "CdmReceived" ? [...approach.warnings, event.warning] : approach.warnings;
  const same = governingId === approach.governingId && stale === approach.predatesBurn;
  const calm = warnings.some((one) => one.id === governingId && isCalm(one));
  const planRequest = approach.planRequest + (same ? 0 : 1);
  // A message that takes over though it lacks the burns is the one to predict from.
  const flown =
    approach.flown && stale && governingId !== approach.governingId
      ? { burns: approach.flown.burns, warningId: governingId }
      : approach.flown;
  return {
    approach: {
      ...approach,
      warnings,
      governingId,
      predatesBurn: stale,
      planRequest,
      ...(flown && { flown }),
    },
    ...(!same && calm && UNPAGED),
  };
}

function changes(incident: Incident<"conjunction">, event: IncidentEvent): Partial<ConjunctionEvent> {
  const { planning, planRequest, predatesBurn, flown, ownBurn, retiredIds = [] } = incident.approach;
  const replan = { planRequest: planRequest + 1 };
  switch (event.type) {
    case "OptionsOutdated":
    case "Expired":
      return replan;
    case "Ended": {
      if (!incident.sequence?.stopped) return predatesBurn ? {} : replan;
      const { leftoverEndsAt = [] } = incident.approach;
      const ends = incident.sequence.commands.flatMap(
        (command) => (command.endsSpell && mayBeOnBoard(command) && command.executeAt) || [],
      );
      return { ...replan, ...(ends.length > 0 && { leftoverEndsAt: [...leftoverEndsAt, ...ends] }) };
    }
    case "ClockCorrected":
      return { ...replan, planning: planning && { ...planning, at: Math.min(planning.at, event.at) } };
    case "Planned":
      return {
        planning: event.planning,
        watching: event.at < event.planning.commitAt,
        ...(incident.approach.contactAskedFor && { contactAskedFor: event.planning.bookBy !== undefined }),
      };
    case "ContactNeeded":
      return { contactAskedFor: true };
    case "OwnBurnEntered":
      return { ...replan, ownBurn: { burns: event.burns, by: event.by } };
    case "OwnBurnVerified":
      return { ownBurn: ownBurn && { ...ownBurn, isAnswered: true } };
    case "SeriesRetired":
      return { retiredIds: [...retiredIds, event.warningId] };
    case "BurnRiskOutdated":
      return { burnRisk: { ...incident.approach.burnRisk, basis: event.basis, isDue: true } };
    case "BurnRiskWeighed":
      return { burnRisk: { basis: event.basis, redOutcome: event.redOutcome } };
    case "OptionsViewed":
      return { planning: planning && { ...planning, viewed: true } };
    case "CommitPointReached":
      return { watching: false };
    case "OperatorReplied":
      return { operatorReply: event.reply };
    case "ReturnPlanned":
      return { slotReturn: event.outcome };
    case "MissPredicted":
      return { flown: flown && { ...flown, predicted: event.outcome } };
    case "BurnFlown": {
      // Word of a burn can come after a message that already reflects it, and that leaves nothing to predict.
      const warning = governingAssessment(incident);
      const measured = warning && reflectsBurn(warning, burnEnd(event.burn));
      const earlier = completedBurns(incident.sequence).length > 1 ? (flown?.burns ?? []) : [];
      const burns: Manoeuvre = [event.burn, ...earlier];
      return {
        flown: {
          burns: burns.sort((a, b) => a.startAt - b.startAt),
          warningId: measured ? undefined : warning?.id,
        },
      };
    }
    default:
      return {};
  }
}

/** Whether the options must be worked out again. An approach that is not worth a card gets none. */
export function needsPlanning(incident: Incident<"conjunction">): boolean {
  const { approach, announced, closedAt } = incident;
  if (approach.planning?.request === approach.planRequest) return false;
  const deservesCard = !!governingAssessment(incident)?.notable || !!approach.burnRisk?.redOutcome;
  return announced ? closedAt === undefined : deservesCard;
}
