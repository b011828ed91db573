import type { Instant } from "../../physics/time.ts";
import type { Verdict } from "../authority/judge.ts";
import type { Proposal } from "../authority/proposal.ts";
import type { NonconformanceDraft } from "../fleet/record/nonconformance.ts";

// What a model has said about an incident. No rule reads any of it, so it cannot change a tier or a command.

/** What one piece of work cost. `models` is empty if none answered. */
export interface ModelUsage {
  models: string[];
  inputTokens: number;
  outputTokens: number;
  costUsd: number;
}

/** A statement that code wrote. A model can cite it by its id, and cannot change a word of it. */
export interface Fact {
  /** The same whenever the statement is about the same thing: "miss", "option_latest", "NCR-002". */
  id: string;
  /** What happened, why it matters on this vehicle, or what to do. */
  topic: "event" | "vehicle" | "action";
  /** What the value is of. The two are always shown together: "Miss now: 180 m". */
  label: string;
  value: string;
  /** The build records that it comes from. */
  records?: string[];
  /** Its value is somebody else's text, so a model is shown only its label. */
  fromOutside?: boolean;
}

export const formatFact = ({ label, value }: Fact): string => `${label}: ${value}`;

/** Why part of a reply cannot be shown. `found` is the model's own, and never goes to Slack. Only 0.1.0 found `authority`. */
export interface TextFlaw {
  kind: "record" | "figure" | "quote" | "authority" | "mention" | "form";
  found: string;
}

/** Why a model gave nothing. `detail` may be the server's own, and never goes to Slack. */
export interface ModelFailure {
  cause: "no_model" | "unreachable" | "slow" | "busy" | "budget" | "refused" | "garbled";
  detail?: string;
}

/** What a model wrote, as it may be shown. A text of 0.1.0 has only `text`, with its figures inside. */
export interface CitedText {
  status: "checked";
  /** Where the incident stood when the text was stored: its state, its deadline, and what silence does. */
  statusLine?: string;
  facts?: Fact[];
  /** The id of the fact that is the option which the model prefers. */
  recommends?: string;
  /** The model's own sentences, which hold no figure, time, id, link or mention. May be empty. */
  text: string;
  flaws?: TextFlaw[];
  sentencesDropped?: number;
}

/** A possible cause of a fault, in a model's unchecked words, and the facts that point to it. */
export interface RankedCause {
  text: string;
  facts: Fact[];
}

/** What came of asking a model for a text. It is withheld if nothing in it can be shown. */
export type ModelText =
  | CitedText
  | { status: "withheld"; text: string; flaws: TextFlaw[] }
  | ({ status: "unavailable" } & ModelFailure);

/** A model's proposal, and what the policy made of it. */
export interface ModelSuggestion {
  proposal: Proposal;
  verdict: Verdict;
  /** Only one that is `offered` can be put on the card, and only by an approver. */
  standing: "agrees" | "offered" | "advice" | "overridden";
  /** The mission note that it rests on, word for word. */
  note?: string;
}

/** A statement about the other object, with the words of the page that bear it out. */
export interface WebClaim {
  says: "can_manoeuvre" | "cannot_manoeuvre" | "operator";
  operator?: string;
  url: string;
  quote: string;
}

export const SOLAR_ACTIVITY = ["quiet", "active", "storm"] as const;

export interface SunReading {
  saying: ModelText;
  activity?: (typeof SOLAR_ACTIVITY)[number];
  kp?: number;
  /** The image reads worse than Kp, or reads disturbed while Kp is unknown. */
  worse: boolean;
  recheckAt?: Instant;
}

export interface Question {
  /** The timestamp of its Slack message. */
  id: string;
  asker: string;
  text: string;
  /** It came from a button, so code answers it and no model is asked. */
  isTapped?: boolean;
}

/** Code's own answer to one of the questions that it knows. */
export interface ComputedAnswer {
  /** The question, as code understood it. */
  question: string;
  lead: string;
  facts: Fact[];
  /** How many facts were left out for length. */
  more: number;
}

/** The outcome of one piece of a model's work. `computed` is what stands in for a text that cannot be shown. */
export type ModelResult = ModelUsage &
  (
    | {
        type: "Investigated";
        inputsKey: string;
        assessment: ModelText;
        suggestion?: ModelSuggestion;
        draft?: NonconformanceDraft;
        /** For an alert that no runbook knows, the likeliest first. */
        causes?: RankedCause[];
        /** The tools that it called, in order. */
        steps: string[];
        /** The card moved on while it worked. */
        outdated?: boolean;
      }
    | { type: "Briefed"; inputsKey: string; brief: ModelText; computed?: string; outdated?: boolean }
    | { type: "OperatorMessageDrafted"; message: ModelText }
    | {
        type: "QuestionAnswered";
        questionId: string;
        answer: ModelText;
        /** They stand in if the model gave none. Empty if the question was not understood. */
        answers?: ComputedAnswer[];
        isOrder?: boolean;
        /** The status that 0.1.0 gave for every question. */
        computed?: string;
      }
    | { type: "DossierCompiled"; claims: WebClaim[]; dropped: number; outage?: ModelFailure }
    | ({ type: "SunRead" } & SunReading)
  );

export type AdviceEvent = ModelResult | { type: "QuestionAsked"; question: Question };

export interface Advice {
  investigations: number;
  /** The latest investigation, and what of it may be shown. */
  review?: { inputsKey: string; assessment?: string; facts?: Fact[]; suggestion?: ModelSuggestion };
  briefedOn?: string;
  /** The thread has its one computed brief. */
  computedBrief?: boolean;
  messageDrafted?: boolean;
  claims?: WebClaim[];
  sun?: { recheckAt?: Instant };
  unanswered: Question[];
  /** The latest questions' ids, since Slack may deliver one again. */
  askedIds: string[];
}

/** The part of an incident that a model's work can change. */
interface Advised {
  advice?: Advice;
  nonconformance?: { draft: NonconformanceDraft };
}

const KEPT_QUESTION_IDS = 100;

export const adviceOf = ({ advice }: Advised): Advice =>
  advice ?? { investigations: 0, unanswered: [], askedIds: [] };

/** The verified claim, if any, that gives rule S2's advice where the message alone would not. */
export const webSaysItMoves = (incident: Advised): WebClaim | undefined =>
  incident.advice?.claims?.find(({ says }) => says === "can_manoeuvre");

function changes(advice: Advice, event: AdviceEvent): Partial<Advice> | undefined {
  switch (event.type) {
    case "Investigated": {
      const { inputsKey, assessment, suggestion, outdated } = event;
      const shown = assessment.status === "checked" && !outdated;
      return {
        investigations: advice.investigations + 1,
        review: {
          inputsKey,
          ...(shown && { assessment: assessment.text, facts: assessment.facts, suggestion }),
        },
      };
    }
    case "Briefed":
      return {
        briefedOn: event.inputsKey,
        computedBrief: advice.computedBrief || (event.computed !== undefined && !event.outdated),
      };
    case "OperatorMessageDrafted":
      return { messageDrafted: true };
    case "QuestionAsked":
      return {
        unanswered: [...advice.unanswered, event.question],
        askedIds: [...advice.askedIds, event.question.id].slice(-KEPT_QUESTION_IDS),
      };
    case "QuestionAnswered":
      return { unanswered: advice.unanswered.filter(({ id }) => id !== event.questionId) };
    case "DossierCompiled":
      return { claims: event.claims };
    case "SunRead":
      return { sun: { recheckAt: event.recheckAt } };
  }
}

/** What an event changes in an incident's advice. Any other event changes nothing. */
export function evolveAdvice(incident: Advised, event: AdviceEvent): Advised {
  const before = adviceOf(incident);
  const changed = changes(before, event);
  const draft = event.type === "Investigated" ? event.draft : undefined;
  return {
    ...(changed && { advice: { ...before, ...changed } }),
    ...(draft && { nonconformance: { draft } }),
  };
}
