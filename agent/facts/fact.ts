import type { BurnOption } from "../../physics/avoidance/planner.ts";
import type { Fact } from "../../policy/advice/advice.ts";
import type { Proposal } from "../../policy/authority/proposal.ts";
import type { IncidentContext } from "../../policy/incident/context.ts";

// Every file in this folder is pure functions from an incident's context to facts. None asks a model.

/** An incident, with the card's own wording, so that a fact and the card never say one thing in two ways. */
export interface FactContext {
  context: IncidentContext;
  kp?: number;
  describe(proposal: Proposal): string;
  nameOption(kind: BurnOption["kind"]): string;
}

type Details = Pick<Fact, "records" | "fromOutside">;

const factAbout =
  (topic: Fact["topic"]) =>
  (id: string, label: string, value: string, details?: Details): Fact => ({
    id,
    topic,
    label,
    value,
    ...details,
  });

export const eventFact = factAbout("event");
export const vehicleFact = factAbout("vehicle");
export const actionFact = factAbout("action");

/** A list may be written with `condition && fact`. This leaves out those that do not apply. */
export const keepPresent = <Item>(items: (Item | false | undefined | "" | 0)[]): Item[] =>
  items.filter((item): item is Item => Boolean(item));

/** One fact for each id. A later fact replaces an earlier one in its place. */
export const mergeFacts = (...lists: Fact[][]): Fact[] => [
  ...new Map(lists.flat().map((fact) => [fact.id, fact])).values(),
];

/** Code's answer to a question: the answer itself, and then what bears it out. */
export interface FactualAnswer {
  lead: string;
  facts: Fact[];
}
