import type { Proposal } from "../authority/proposal.ts";
import { approachOf, governingAssessment, mayMove } from "../conjunction/approach.ts";
import { isAdvice } from "../fleet/actions.ts";
import { type IncidentContext, type InputResult, refuse } from "../incident/context.ts";
import { awaitsPlanning, liveSequence, openOffer } from "../incident/incident.ts";
import type { InputOf } from "../incident/inputs.ts";
import { judgeInContext, makeOffer, REPLANNING, refuseByPolicy } from "../incident/offers.ts";
import { adviceOf, type ModelSuggestion, webSaysItMoves } from "./advice.ts";

// When a model is consulted, and the one way by which its proposal can reach the card.

/** An approach can bring a new proposal with every message for a week. */
const MOST_INVESTIGATIONS = 12;
const MOST_UNANSWERED = 5;

/** What an investigation or a brief is about. A new proposal or an edited fleet calls for another. */
export const reviewKey = ({ incident, fleet }: IncidentContext): string =>
  `${incident.offer?.number}@${fleet.version}`;

const standsComputed = ({ incident }: IncidentContext): boolean =>
  ["runbook", "rule"].includes(incident.offer?.proposal.source ?? "") &&
  incident.closedAt === undefined &&
  !awaitsPlanning(incident);

export function wantsInvestigation(context: IncidentContext): boolean {
  const { incident } = context;
  const { investigations, review } = adviceOf(incident);
  const inPlay = openOffer(incident) ?? liveSequence(incident);
  return (
    !!inPlay &&
    standsComputed(context) &&
    investigations < MOST_INVESTIGATIONS &&
    review?.inputsKey !== reviewKey(context)
  );
}

function personMustAct({ incident }: IncidentContext): boolean {
  const offer = openOffer(incident);
  if (!offer) return false;
  const { tier, action } = offer.verdict;
  const goIsDue = tier === "gated" && offer.proposal.plan !== undefined && !approachOf(incident)?.watching;
  return goIsDue || tier === "refused" || action === "escalate";
}

/** A model writes a brief after each investigation. Without one there is a single computed brief. */
export function wantsBrief(context: IncidentContext, withModel: boolean): boolean {
  const { review, briefedOn, computedBrief } = adviceOf(context.incident);
  const inputsKey = reviewKey(context);
  const ready = withModel ? review?.inputsKey === inputsKey : !computedBrief;
  return ready && briefedOn !== inputsKey && standsComputed(context) && personMustAct(context);
}

/** Rule S2's advice applies, whether on the message's word or on a verified claim from the web. */
export function needsCoordination({ incident, vehicle }: IncidentContext): boolean {
  const warning = governingAssessment(incident);
  if (!vehicle || !warning?.notable) return false;
  return mayMove(warning.other)
    ? !!openOffer(incident)
    : !!webSaysItMoves(incident) && incident.closedAt === undefined;
}

/** Judges a model's proposal like any other, and says where it stands beside the computed one. */
export function judgeSuggestion(context: IncidentContext, proposal: Proposal): ModelSuggestion {
  const verdict = judgeInContext(context, proposal);
  const card = context.incident.offer;
  const standing = (standing: ModelSuggestion["standing"]) => ({ proposal, verdict, standing });
  const same =
    card?.proposal.action === proposal.action && card.proposal.option?.kind === proposal.option?.kind;
  // Agreeing with the card is judged as the card was, since the card's own commands are what would be sent.
  if (card && (same || (isAdvice(proposal.action) && card.verdict.action === proposal.action)))
    return { proposal: card.proposal, verdict: card.verdict, standing: "agrees" };
  if (isAdvice(proposal.action))
    return standing(verdict.action === proposal.action ? "advice" : "overridden");
  const runbookFits = !proposal.option && card?.proposal.plan && card.verdict.tier !== "refused";
  return standing(verdict.tier === "refused" || runbookFits ? "overridden" : "offered");
}

/** A job may run twice, and the card may move on while a model works. What it cost is recorded either way. */
export function recordAdvice(context: IncidentContext, { finished }: InputOf<"recordAdvice">): InputResult {
  const { review, briefedOn, unanswered } = adviceOf(context.incident);
  switch (finished.type) {
    case "Investigated": {
      if (review?.inputsKey === finished.inputsKey) return [];
      const outdated = finished.inputsKey !== reviewKey(context) || !standsComputed(context);
      const draft = outdated || context.incident.nonconformance ? undefined : finished.draft;
      return [{ ...finished, outdated, draft }];
    }
    case "Briefed":
      if (briefedOn === finished.inputsKey) return [];
      return [
        { ...finished, outdated: finished.inputsKey !== reviewKey(context) || !personMustAct(context) },
      ];
    case "QuestionAnswered":
      return unanswered.some(({ id }) => id === finished.questionId) ? [finished] : [];
    default:
      return [finished];
  }
}

/** Anybody in the channel may ask, because a question can change nothing. */
export function recordQuestion(
  { incident }: IncidentContext,
  { question }: InputOf<"recordQuestion">,
): InputResult {
  const { askedIds, unanswered } = adviceOf(incident);
  if (askedIds.includes(question.id)) return [];
  if (unanswered.length >= MOST_UNANSWERED)
    return refuse("busy", `${MOST_UNANSWERED} questions are waiting here. Ask again once they are answered.`);
  return [{ type: "QuestionAsked", question }];
}

/** An approver puts the model's recommendation on the card, where it still needs approval. */
export function adoptSuggestion(context: IncidentContext, { by, request }: InputOf<"adopt">): InputResult {
  const { incident } = context;
  const { investigations, review } = adviceOf(incident);
  const proposal = review?.suggestion?.standing === "offered" ? review.suggestion.proposal : undefined;
  if (liveSequence(incident))
    return refuse("not_allowed", "An action is authorised or still armed. Abort it first.");
  if (awaitsPlanning(incident)) return REPLANNING;
  const stale = refuse("stale", "Things have changed since that recommendation. Check the card.");
  if (!proposal || investigations !== request || incident.closedAt !== undefined) return stale;
  const card = openOffer(incident)?.proposal;
  if (card?.source === "model") return [];
  const current = proposal.option
    ? approachOf(incident)?.planning?.proposals.some(
        ({ option }) => JSON.stringify(option) === JSON.stringify(proposal.option),
      )
    : review?.inputsKey === reviewKey(context);
  if (!current) return stale;
  const verdict = judgeInContext(context, proposal);
  return verdict.tier === "refused" ? refuseByPolicy(verdict) : [makeOffer(context, proposal, by)];
}
