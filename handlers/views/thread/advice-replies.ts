import type { KnownBlock } from "@slack/types";
import type {
  CitedText,
  ComputedAnswer,
  ModelFailure,
  ModelSuggestion,
  ModelText,
  ModelUsage,
  TextFlaw,
  WebClaim,
} from "../../../policy/advice/advice.ts";
import { refusingChecks } from "../../../policy/authority/judge.ts";
import { approachOf, governingAssessment } from "../../../policy/conjunction/approach.ts";
import { formatUtc } from "../../../policy/figures.ts";
import type { EventOf } from "../../../policy/incident/events.ts";
import { liveSequence } from "../../../policy/incident/incident.ts";
import { button, buttonRow } from "../card/buttons.ts";
import { otherPhrase, proposalPhrase } from "../phrases.ts";
import { footnote, paragraph } from "../text.ts";
import { type CitedTextLayout, renderCitedText, renderFact } from "./cited-text.ts";
import { renderComputedAnswers } from "./computed-answers.ts";
import { type ReplyTable, silent, type ThreadReply, type Transition } from "./reply.ts";

// Flaws, outages and refusals get fixed wording here, because their details could repeat what a model invented.

const FLAW: Record<TextFlaw["kind"], string> = {
  record: "an id of its own",
  figure: "a figure of its own",
  quote: "a quotation of its own",
  authority: "a claim that only the card can make",
  mention: "a mention or a link",
  form: "text that was too long or could not be checked",
};

export const OUTAGE: Record<ModelFailure["cause"], string> = {
  no_model: "no model is set up",
  unreachable: "the model cannot be reached",
  slow: "the model did not answer in time",
  busy: "the model's server is overloaded",
  budget: "the model's budget is spent",
  refused: "the model's server refused the request",
  garbled: "the model's reply was unusable",
};

const flawsOf = (flaws: TextFlaw[]): string => [...new Set(flaws.map(({ kind }) => FLAW[kind]))].join("; ");

const whyNot = (saying: Exclude<ModelText, { status: "checked" }>): string =>
  saying.status === "withheld"
    ? `the model's text was withheld: it had ${flawsOf(saying.flaws)}`
    : OUTAGE[saying.cause];

function byline(
  { facts, sentencesDropped = 0 }: CitedText,
  { models }: Pick<ModelUsage, "models">,
): KnownBlock[] {
  if (models.length === 0) return [];
  const origin = facts
    ? `Code wrote the status and the facts. A model (${models.join(", ")}) wrote the words marked unchecked.`
    : `Written by a model (${models.join(", ")}). Its figures and records were checked; its reasoning was not.`;
  const dropped =
    sentencesDropped > 0
      ? ` Sentences left out for holding a figure, id, link or the like: ${sentencesDropped}.`
      : "";
  return [footnote(`${origin}${dropped} Only the card says what is approved or sent.`)];
}

/** A model's text under its label, or word that it was withheld. An outage alone is not worth a message. */
function labelled(
  label: string,
  saying: ModelText,
  spent: Pick<ModelUsage, "models">,
  { more = [], ...layout }: CitedTextLayout & { more?: KnownBlock[] } = {},
): ThreadReply | undefined {
  if (saying.status === "unavailable") return undefined;
  return saying.status === "checked"
    ? {
        parts: [{ bold: label }, ...renderCitedText(saying, layout)],
        blocks: [...more, ...byline(saying, spent)],
      }
    : { parts: [{ bold: `${label} withheld` }, `: it had ${flawsOf(saying.flaws)}.`], blocks: more };
}

function overriding({ proposal, verdict }: ModelSuggestion): KnownBlock {
  const rules = refusingChecks(verdict.checks).map(({ rule }) => rule);
  const why =
    rules.length > 0
      ? `it fails ${rules.join(", ")}`
      : verdict.action === proposal.action
        ? "a runbook already has a remedy"
        : `the safer course is “${verdict.action.replaceAll("_", " ")}”`;
  return paragraph(
    `⚠ The policy overrode the model's proposal, “${proposal.action.replaceAll("_", " ")}”: ${why}. The card stands.`,
  );
}

function suggesting(
  { event, after }: Transition<EventOf<"Investigated">>,
  suggestion: ModelSuggestion,
): KnownBlock[] {
  const { proposal, standing, note } = suggestion;
  if (standing === "overridden") return [overriding(suggestion)];
  if (event.assessment.status !== "checked") return [];
  const { facts } = event.assessment;
  if (standing === "agrees") return facts ? [paragraph("The model recommends what is on the card.")] : [];
  const quoted = note && !facts?.some(({ value }) => value.includes(note));
  const request = after.advice?.investigations;
  const tail =
    standing === "advice"
      ? "The card stands."
      : liveSequence(after)
        ? "The action under way would have to be aborted first."
        : "The card stands until an approver takes this up.";
  return [
    paragraph(`The model recommends: ${proposalPhrase(proposal, after, event.at)}. ${tail}`),
    ...(quoted ? [paragraph(`Mission note: “${note}”`)] : []),
    ...buttonRow(
      standing === "offered" && button("adopt", "Take this to approval", { incidentId: after.id, request }),
    ),
  ];
}

function investigated(turn: Transition<EventOf<"Investigated">>): ThreadReply | undefined {
  const { event, after } = turn;
  const { assessment, suggestion, draft, causes = [], outdated } = event;
  if (outdated) return undefined;
  const ranked = causes.map(({ text, facts }, index) =>
    paragraph(
      `Possible cause ${index + 1}, unchecked: ${text}${facts.map((fact) => renderFact(fact)).join("")}`,
    ),
  );
  const drafted = draft
    ? [
        paragraph(`Flight nonconformance on ${draft.part}. ${draft.summary}`),
        ...buttonRow(button("accept", "Accept for the record", { incidentId: after.id })),
      ]
    : [];
  return labelled("Model's assessment", assessment, event, {
    more: [...ranked, ...(suggestion ? suggesting(turn, suggestion) : []), ...drafted],
  });
}

const instead = (
  label: string,
  saying: Exclude<ModelText, { status: "checked" }>,
  computed: string,
): ThreadReply => ({
  parts: [{ bold: label }, ` (${whyNot(saying)})\n${computed}`],
});

function briefed({ event, after }: Transition<EventOf<"Briefed">>): ThreadReply | undefined {
  const { brief, computed, outdated } = event;
  // A computed brief adds only the other burns to the card. Where there are none, and no model was expected, it is noise.
  const unexpected = brief.status === "unavailable" && brief.cause === "no_model";
  if (outdated || (unexpected && !approachOf(after)?.planning?.proposals.length)) return undefined;
  return brief.status !== "checked" && computed
    ? instead("Computed brief", brief, computed)
    : labelled("Model's brief", brief, event, { byTopic: true });
}

interface Answered extends Pick<ModelUsage, "models"> {
  answer?: ModelText;
  answers: ComputedAnswer[];
  isOrder?: boolean;
  incidentId?: string;
}

/** The model's answer if it gave one, and otherwise code's. */
export function renderAnswer({ answer, answers, models, ...setting }: Answered): ThreadReply {
  if (answer?.status === "checked")
    return {
      parts: [{ bold: "Model's answer" }, ...renderCitedText(answer)],
      blocks: [footnote("A question changes nothing."), ...byline(answer, { models })],
    };
  const wasExpected = answer && !(answer.status === "unavailable" && answer.cause === "no_model");
  return renderComputedAnswers(answers, {
    ...setting,
    modelTrouble: wasExpected ? whyNot(answer) : undefined,
  });
}

function answered({ event, after }: Transition<EventOf<"QuestionAnswered">>): ThreadReply | undefined {
  const { answer, answers, computed = "", isOrder, models } = event;
  if (answers) return renderAnswer({ answer, answers, isOrder, models, incidentId: after.id });
  // An answer that 0.1.0 stored is shown as it was then.
  if (answer.status !== "checked") return instead("Computed status", answer, computed);
  return labelled("Model's answer", answer, event, {
    more: [footnote(`${computed.split("\n")[0]} A question changes nothing.`)],
  });
}

/** A page's own words stay in the log: anybody can write a page. */
function claimLine({ says, operator, url }: WebClaim): string {
  const what = {
    can_manoeuvre: "It can manoeuvre, so agree with its operator who moves",
    cannot_manoeuvre: "It cannot manoeuvre, which removes no caution",
    operator: `Its operator is ${operator}`,
  }[says];
  return `\n• ${what}. Source: ${new URL(url).hostname.replaceAll(".", "\u2060.")}`;
}

function compiled({
  event: { claims, dropped },
  after,
}: Transition<EventOf<"DossierCompiled">>): ThreadReply | undefined {
  const warning = governingAssessment(after);
  if (!warning || claims.length + dropped === 0) return undefined;
  const withheld =
    dropped > 0 ? [`\nClaims withheld because their sources do not bear them out: ${dropped}.`] : [];
  return {
    parts: [
      { bold: "Model's dossier" },
      ` on ${otherPhrase(warning)}`,
      ...new Set(claims.map(claimLine)),
      ...withheld,
    ],
    blocks: [
      footnote(
        "From the web, and no tier depends on it. Each quote and its address is in the incident's log.",
      ),
    ],
  };
}

function sunRead({ event }: Transition<EventOf<"SunRead">>): ThreadReply | undefined {
  const { saying, activity, kp, worse, recheckAt, at } = event;
  const measured = kp === undefined ? "Kp is unknown" : `Kp is ${kp}`;
  const recheck = recheckAt === undefined ? "" : ` Recheck at ${formatUtc(recheckAt, at)}.`;
  const compared = worse
    ? `⚠ The image reads worse (${activity}) than the figures: ${measured}.${recheck}`
    : `${measured}, and the image reads no worse.`;
  return labelled("Model's read of the Sun", saying, event, {
    more: [paragraph(`${compared} Pc is unchanged.`)],
  });
}

export const ADVICE_REPLIES = {
  Investigated: investigated,
  Briefed: briefed,
  OperatorMessageDrafted: ({ event }) =>
    labelled(
      event.models.length > 0 ? "Model's draft for the other operator" : "Draft for the other operator",
      event.message,
      event,
      { wordsLabel: "Model's closing words", more: [footnote("Gonogo does not send this. A person does.")] },
    ),
  QuestionAsked: silent,
  QuestionAnswered: answered,
  DossierCompiled: compiled,
  SunRead: sunRead,
} satisfies Partial<ReplyTable>;
