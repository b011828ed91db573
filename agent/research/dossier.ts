import { z } from "zod";
import type { WebClaim } from "../../policy/advice/advice.ts";
import type { CdmAssessment } from "../../policy/conjunction/assessment.ts";
import type { WebSearch } from "../agent.ts";
import type { Conversation } from "../model/conversation.ts";
import { hasPassage, normalise, wholeNamePattern } from "../prose/normalise.ts";
import { findFlaw } from "../prose/sentences.ts";
import { research } from "./web-claims.ts";

type Other = Pick<CdmAssessment["other"], "id" | "name">;

const claim = z.object({
  says: z.enum(["can_manoeuvre", "cannot_manoeuvre", "operator"]),
  operator: z
    .string()
    .nullish()
    .transform((name) => name ?? undefined),
  url: z.string(),
  quote: z.string(),
});

const PROPULSION = /thruster|propuls|man(?:oe|e)uv|engine\b|orbit[- ]raising|station[- ]?keeping/i;
const DENIAL = /\b(?:no|not|non|never|without|lacks?|cannot|unable|failed|lost)\b|n't/i;
const OPERATING = /operat|own|run by|controlled/i;
const A_FLEET = /^(?:'s)?[ -](?:satellites|constellation|fleet|series|class|family|type|\d)/i;
const PLAIN_NAME = /^\p{Lu}[\p{L}&'-]*(?: [\p{L}&'-]+){0,5}$/u;
/** The name is shown, and anybody can write a page. */
const NOT_IN_A_NAME = /\b(?:approv|authori[sz]ed|abort|reject|burn\b|sent\b)/i;

/** Whether a quote names this object, by its number or its whole name, rather than the fleet that it belongs to. */
function names(quote: string, { id, name }: Other): boolean {
  const text = normalise(quote);
  const numbered = new RegExp(`(?:NORAD|SATCAT|catalog\\w*)\\D{0,12}0*${Number(id)}\\b`, "i").test(text);
  const named = [...text.matchAll(wholeNamePattern(name))].some(
    (match) => !A_FLEET.test(text.slice(match.index + match[0].length)),
  );
  return numbered || named;
}

function doubt(other: Other, { says, operator = "", quote }: WebClaim): string | undefined {
  if (!names(quote, other)) return "its quote is not about this very object";
  if (says === "operator") {
    const isName = PLAIN_NAME.test(operator) && !NOT_IN_A_NAME.test(operator) && !findFlaw(operator);
    return isName && hasPassage(quote, operator) && OPERATING.test(quote)
      ? undefined
      : "its quote does not name that operator";
  }
  const borneOut = PROPULSION.test(quote) && DENIAL.test(quote) === (says === "cannot_manoeuvre");
  return borneOut ? undefined : "its quote does not say that";
}

/** What the web says of the other object: whether it can manoeuvre, and who operates it. */
export function compileDossier(
  conversation: Conversation,
  search: WebSearch,
  other: Other,
): Promise<{ claims: WebClaim[]; dropped: number }> {
  const object = JSON.stringify({ name: other.name.slice(0, 60), catalogNumber: other.id });
  return research<WebClaim>(conversation, search, {
    query: `${other.name.slice(0, 60)} NORAD ${other.id} satellite operator propulsion`,
    about: new RegExp(
      `${wholeNamePattern(other.name).source}|${wholeNamePattern(String(other.id)).source}`,
      "iu",
    ),
    task: `Can the object ${object} manoeuvre, and who operates it? Each quote must name this very object, not its fleet. Answer in JSON only:
{"claims": [{"says": "can_manoeuvre, cannot_manoeuvre or operator", "operator": "only for operator", "url": "...", "quote": "..."}]}`,
    claim,
    doubt: (one) => doubt(other, one),
  });
}
