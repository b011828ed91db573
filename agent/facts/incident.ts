import type { Fact } from "../../policy/advice/advice.ts";
import { decisionFacts, optionFacts, proposalFact } from "./decision.ts";
import { eventFacts } from "./event.ts";
import { type FactContext, keepPresent } from "./fact.ts";
import { noteFacts } from "./vehicle.ts";

/** All that can be said of an incident with no look-up. */
export const incidentFacts = (source: FactContext): Fact[] =>
  keepPresent([
    ...eventFacts(source),
    ...noteFacts(source.context),
    proposalFact(source),
    ...optionFacts(source),
    ...decisionFacts(source.context),
  ]);

/**
 * A model takes a minute, in which a new message or an approval can come. Each cited fact of the incident is
 * replaced by what holds now, or left out if it no longer exists. What a tool looked up is kept.
 */
export function refreshFacts(cited: Fact[], before: FactContext, after: FactContext): Fact[] {
  const replaced = new Set(incidentFacts(before).map(({ id }) => id));
  const current = incidentFacts(after);
  return cited.flatMap((fact) =>
    replaced.has(fact.id) ? current.filter(({ id }) => id === fact.id) : [fact],
  );
}
