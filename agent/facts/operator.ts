import type { Fact } from "../../policy/advice/advice.ts";
import type { Proposal } from "../../policy/authority/proposal.ts";
import type { CdmAssessment } from "../../policy/conjunction/assessment.ts";
import { formatDistance, formatProbability, formatUtcSeconds } from "../../policy/figures.ts";
import type { IncidentContext } from "../../policy/incident/context.ts";
import { actionFact, eventFact, type FactContext } from "./fact.ts";

/** The burn that we may tell another operator of. Only the fleet file says whether we can move (rule R3). */
export function findOfferableBurn({ incident: { offer }, vehicle }: IncidentContext): Proposal | undefined {
  const stands = offer?.status === "open" || offer?.status === "authorised";
  return stands &&
    offer.proposal.option &&
    offer.verdict.tier !== "refused" &&
    vehicle?.propulsion?.status === "working"
    ? offer.proposal
    : undefined;
}

/** All that a message to the other operator states. It has nothing of our build record, rota or budget. */
export function operatorFacts(
  { context, describe }: FactContext,
  { tca, risk, other }: CdmAssessment,
): Fact[] {
  const { vehicle } = context;
  const burn = findOfferableBurn(context);
  return [
    eventFact("ours", "Our satellite", `${vehicle?.name}, catalogue number ${vehicle?.catalogId}`),
    eventFact("theirs", "Your object", `${other.name}, catalogue number ${other.id}`, { fromOutside: true }),
    eventFact("when", "Closest approach", formatUtcSeconds(tca)),
    eventFact("risk", "Our figures", `miss ${formatDistance(risk.missM)}, Pc ${formatProbability(risk.pc)}`),
    burn
      ? actionFact("our_plan", "We are considering", describe(burn))
      : actionFact("our_plan", "Our plan", "we have no manoeuvre to offer"),
    actionFact("our_question", "Our question", "do you plan to manoeuvre?"),
  ];
}
