import type { Proposal } from "../authority/proposal.ts";
import type { RuleInputs } from "../authority/rule-inputs.ts";
import type { IncidentContext } from "../incident/context.ts";
import { governingAssessment, mayMove } from "./approach.ts";
import { findDoubt, listUncheckedBurns } from "./doubts.ts";
import { listEarlierBurns } from "./earlier-burns.ts";
import { findPartlyFlown } from "./under-way.ts";

/** What the rules must know about an approach, and about the burn that is proposed for it. */
export function gatherConjunctionInputs(
  context: IncidentContext<"conjunction">,
  { option }: Proposal,
): Partial<RuleInputs> {
  const { incident, fleet, now } = context;
  const { approach } = incident;
  const warning = governingAssessment(incident);
  if (!warning) return {};
  // The first burns of a manoeuvre are no reason to call off the rest.
  const hasBegun = !!findPartlyFlown(context);
  return {
    distrust:
      warning.distrust ??
      (warning.ownPair && `the plan does not allow for burns of our own ${warning.ownPair.partner}`),
    conjunction: {
      tca: warning.tca,
      level: warning.level,
      pc: warning.risk.pc,
      redPc: fleet.risk.red,
      diluted: warning.risk.diluted && warning.notable,
      assumed: warning.risk.assumed === true,
      coveredBy: approach.planning?.cover?.incidentId,
      commitAt: approach.planning?.commitAt ?? now,
      otherMayMove: warning.notable && mayMove(warning.other),
      predatesBurn:
        approach.predatesBurn &&
        !hasBegun &&
        !!option &&
        listUncheckedBurns(listEarlierBurns(context, warning), option).length > 0,
      doubt: option && findDoubt(context, warning, option),
      burnedBefore: approach.flown !== undefined && !hasBegun,
    },
  };
}
