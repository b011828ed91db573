import { describeSilence } from "../../../agent/facts/decision.ts";
import { type CitedText, type Fact, formatFact } from "../../../policy/advice/advice.ts";
import { formatUtc } from "../../../policy/figures.ts";
import type { IncidentContext } from "../../../policy/incident/context.ts";
import { liveSequence } from "../../../policy/incident/incident.ts";
import { abortBy, canStop, openVisit } from "../../../policy/procedure/sequence.ts";
import { describeStatus } from "../card/status.ts";
import { capitalise, type TextPart } from "../text.ts";

// A model's text as people read it: what code says of the incident, then the cited facts, and the model's words last.

/** The card's state, its deadline, and what happens if nobody answers. */
export function writeStatusLine(context: IncidentContext): string {
  const { headline, decideBy } = describeStatus(context);
  const sequence = liveSequence(context.incident);
  const lastAbort = sequence && canStop(sequence) ? abortBy(sequence) : undefined;
  const visit = openVisit(sequence);
  const silence = describeSilence(context);
  return [
    `${capitalise(headline)}.`,
    decideBy && `Decide by ${formatUtc(decideBy, context.now)}.`,
    visit?.asked && `Answer by ${formatUtc(visit.until, context.now)}.`,
    lastAbort && `It can be aborted until ${formatUtc(lastAbort, context.now)}.`,
    silence && `If nobody answers, ${silence}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

const HEADINGS: Record<Fact["topic"], string> = {
  event: "What happened",
  vehicle: "Why it matters on this vehicle",
  action: "What to do",
};

/** A fact as a whole clause, with any of its records that the clause does not name. */
export function renderFact(fact: Fact, recommends?: string): string {
  const clause = formatFact(fact);
  const unnamed = fact.records?.filter((id) => !clause.includes(id)) ?? [];
  const records = unnamed.length > 0 ? ` (${unnamed.join(", ")})` : "";
  return `\n• ${clause}${records}${fact.id === recommends ? " ← the model's choice" : ""}`;
}

export interface CitedTextLayout {
  /** The facts go under a heading for each topic, and not in the model's order. */
  byTopic?: boolean;
  /** What the model's own sentences are called. */
  wordsLabel?: string;
}

export function renderCitedText(
  { statusLine, facts, recommends, text }: CitedText,
  { byTopic = false, wordsLabel = "Model's reasoning" }: CitedTextLayout = {},
): TextPart[] {
  // A text stored by 0.1.0 cites nothing, and is shown as it was then.
  if (!facts) return [`\n${text}`];
  const list = (some: Fact[]) => some.map((fact) => renderFact(fact, recommends));
  const underHeadings = Object.entries(HEADINGS).flatMap(([topic, heading]): TextPart[] => {
    const lines = list(facts.filter((fact) => fact.topic === topic));
    return lines.length > 0 ? ["\n", { bold: heading }, ...lines] : [];
  });
  return [
    ...(statusLine ? [`\n${statusLine}`] : []),
    ...(byTopic ? underHeadings : list(facts)),
    ...(text ? ["\n", { bold: `${wordsLabel}, unchecked:` }, ` ${text}`] : []),
  ];
}
