import { burnEnd } from "../../physics/avoidance/burn.ts";
import type { EventOf } from "../incident/events.ts";
import { type ConjunctionEvent, governingAssessment, type Incident, UNPAGED } from "../incident/incident.ts";
import { isCalm, reflectsBurn } from "./assessment.ts";

type ApproachEvent = EventOf<
  | "Planned"
  | "SeriesRetired"
  | "OptionsViewed"
  | "CommitPointReached"
  | "OperatorReplied"
  | "MissPredicted"
  | "BurnFlown"
>;

const NO_APPROACH: ConjunctionEvent = { warnings: [], predatesBurn: false, planRequest: 0, watching: false };

/** What a new message, or a new choice among the old ones, changes in its incident. */
export function applyGoverningMessage(
  { approach = NO_APPROACH }: Incident,
  event: EventOf<"WarningReceived" | "GoverningChanged">,
): Partial<Incident> {
  const { governingId, stale } = event;
  const warnings =
    event.type === "WarningReceived" ? [...approach.warnings, event.warning] : approach.warnings;
  const same = governingId === approach.governingId && stale === approach.predatesBurn;
  const calm = warnings.some((one) => one.id === governingId && isCalm(one));
  const planRequest = approach.planRequest + (same ? 0 : 1);
  return {
    approach: { ...approach, warnings, governingId, predatesBurn: stale, planRequest },
    ...(!same && calm && UNPAGED),
  };
}

/** What an event changes in its incident's approach. */
export function evolveConjunction(incident: Incident, event: ApproachEvent): Partial<ConjunctionEvent> {
  const { planning, flown, retiredIds = [] } = incident.approach ?? {};
  switch (event.type) {
    case "Planned":
      return { planning: event.planning, watching: event.at < event.planning.commitAt };
    case "SeriesRetired":
      return { retiredIds: [...retiredIds, event.warningId] };
    case "OptionsViewed":
      return { planning: planning && { ...planning, viewed: true } };
    case "CommitPointReached":
      return { watching: false };
    case "OperatorReplied":
      return { operatorReply: event.reply };
    case "MissPredicted":
      return { flown: flown && { ...flown, predicted: event.outcome } };
    case "BurnFlown": {
      // Word of a burn can come after a message that already reflects it, and that leaves nothing to predict.
      const warning = governingAssessment(incident);
      const measured = warning && reflectsBurn(warning, burnEnd(event.burn));
      return { flown: { burn: event.burn, warningId: measured ? undefined : warning?.id } };
    }
  }
}
