import type { Channel } from "../../policy/fleet/channels.ts";
import { normalise } from "../prose/normalise.ts";
import { findChannelsAskedFor } from "./channel-names.ts";
import { CLOCK_TIME, DURATION } from "./times.ts";
import { QUESTIONS, type QuestionTopic } from "./topics.ts";

// Which of the known questions some words ask. A miss only costs a tap on a button, and every answer says which
// question it answers, so a wrong match shows.

/** Matches any of these as whole words. `_` stands for up to four other words. */
const anyOf = (...phrases: string[]): RegExp =>
  new RegExp(`\\b(?:${phrases.join("|").replaceAll(" _ ", "(?: \\S+){0,4} ")})\\b`);

const BURN = "(?:burn\\w*|man(?:oeu|eu)v\\w+|thrust\\w*|fire|fired|firing)";
const APPROVE = "(?:approv\\w+|authori[sz]\\w+|sign(?:ed)? ?off|ok(?:ay)?(?:ed|d)|green ?li\\w+)";
const DAYTIME =
  "(?:morning|tomorrow|monday|day ?shift|next shift|(?:office|working|business) hours|breakfast)";
const MOVE =
  "(?:later|earlier|sooner|instead|delay\\w*|postpon\\w+|slip\\w*|push\\w*|mov\\w+|shift\\w*|forward)";

/** The first entry that matches decides, and an entry matches if all its patterns do. */
const PATTERNS: [QuestionTopic, ...RegExp[]][] = [
  [
    "before",
    anyOf(
      "(?:happen\\w*|seen|had|occur\\w*|done this) _ (?:before|previously|in the past)",
      "(?:first|last) time (?:this|that|it|we)",
      "last (?:happen|occur|see)\\w*",
      "(?:earlier|previous|past|similar|prior) (?:\\w+ )?(?:incident|case|fault|alert|event|occurrence)s?",
      "recurr\\w+|a repeat|precedent|history of|how often",
    ),
  ],
  [
    "safe_mode",
    anyOf("safe ?(?:mode|hold)|safed"),
    anyOf("^(?:which|what (?!if|happens)\\w+|who|is|are|any\\w*|list|how many)"),
  ],
  [
    "delta_v",
    anyOf("delta ?v|dv|fuel|propellant"),
    anyOf("left|remain\\w*|budget|margin|enough|how much _ (?:have|has|got)|how much \\w+(?: v)?$"),
  ],
  ["later", anyOf(MOVE), anyOf(DURATION.source)],
  [
    "later",
    anyOf(BURN),
    anyOf("what if|what about|how about|instead|can we|could we"),
    anyOf(`(?:at|to) ${CLOCK_TIME.source}`),
  ],
  ["deadline", anyOf("how (?:long|much longer) (?:can|could|may) _ wait")],
  ["later", anyOf(BURN), anyOf("what if|what about|can we|could we"), anyOf("later|delay\\w*|postpon\\w+")],
  [
    "wait",
    anyOf(
      "(?:can|could|may|will|ok to|safe to|if) _ (?:wait|keep|hold off|sleep)",
      `(?:until|till|til|for|in|is) (?:the )?${DAYTIME}`,
      "urgent|urgency|hurry|back to (?:bed|sleep)",
      "(?:need|have to|must) _ (?:now|tonight|get up)",
    ),
  ],
  [
    "silence",
    anyOf(
      "(?:do|did|doing) nothing|no action|inaction|ignor\\w+|(?:leave|leaving) (?:it|this)|ride _ out",
      "(?:if|suppose|when) (?:nobody|no one|none of us)",
      `(?:if|suppose) _ (?:not|never|skip) _ (?:${BURN}|${APPROVE}|answer|act|respond|reply|decide|anything)`,
      `without (?:a|the) ${BURN}|if _ miss the deadline`,
    ),
  ],
  [
    "deadline",
    anyOf(
      "deadline|cut ?off|by (?:when|what time)|decide by|time (?:is )?left|out of time",
      "how (?:long|much time|much longer) _ (?:have|got|left|decide|approve)",
      "(?:when|what time|latest|last moment) _ (?:decide|decision|approve|answer|respond|abort|due|too late|say)",
    ),
  ],
  [
    "tier",
    anyOf(
      "tier|verdict|(?:which|what) (?:rule|check)s?",
      `(?:why|how come) .*(?:gated|auto\\w*|refus\\w+|block\\w+|escalat\\w+|${APPROVE}|ask\\w*|my go|a go|itself|alone|its own|a person|a human|need me|paged)`,
    ),
  ],
  [
    "approver",
    anyOf(
      `who _ (?:${APPROVE}|go|decided|rejected|aborted|said yes)`,
      `^(?:has|have|was|is|did) _ ${APPROVE}`,
      "whose (?:call|decision|go|authority)|approved by",
    ),
  ],
  [
    "options",
    anyOf(
      "options?|alternatives?|choices?|recommend\\w*|suggest\\w*|propos(?:al|ed|ing)",
      "what (?:else )?(?:can|could|should|do) (?:i|we) do",
      `(?:another|other|different|cheaper|smaller|better) (?:${BURN}|way|plan)`,
    ),
  ],
  [
    "outcome",
    anyOf(
      "(?:did|has|have) _ (?:work|worked|help|helped|succeed|succeeded|fire|fly|flown|execute|executed)",
      "success\\w*|outcome|result|how did _ (?:go|end|turn out)|(?:go|went|gone|get|got) (?:well|ok|through)",
      "(?:is|was|are) (?:it|this|that|we|the \\w+) (?:fixed|solved|resolved|over|done|safe|clear|ok)",
    ),
  ],
  [
    "red",
    anyOf(
      "(?:what|which|any\\w*|list|show|how many) _ (?:reds?|high risk)|^reds?",
      "(?:what|which|any|upcoming|list|show) _ (?:conjunctions|approaches)",
    ),
  ],
  [
    "open",
    anyOf(
      "what is (?:still )?open|open incidents?|(?:incidents?|anything) _ open|(?:fleet status|status of the fleet)",
    ),
  ],
];

/** Lower case, with no punctuation but that inside a number or a time, and with contractions spelt out. */
export const simplifyQuestion = (text: string): string =>
  normalise(text)
    .toLowerCase()
    .replace(/[δ∆] ?v/g, "delta v")
    .replace(/\b(what|who|when|how|it)['’]?s\b/g, "$1 is")
    .replace(/\b(do|does|did|is|was|ca|wo)n['’]?t\b/g, "$1 not")
    .replace(/['’]s\b|['’]/g, "")
    .replace(/(?<!\d)[.:]|[.:](?!\d)|[^\p{L}\p{N}.:]/gu, " ")
    .replace(/\s+/g, " ")
    .trim()
    .replace(/^(?:(?:hi|hey|hello|ok|so|and|but|please|gonogo) )+/, "");

const ORDER = anyOf(
  "^(?:approve|reject|abort|cancel|stop|send|resolve|close|go ahead|do it|execute|switch|turn|put)",
);

/** Whether the words tell the bot to act, which words never can. */
export const isOrder = (text: string): boolean => ORDER.test(simplifyQuestion(text));

const DRAFT_REQUEST = anyOf(
  "(?:draft|write|make|create|turn) _ (?:a|the) (?:run ?book|procedure)",
  "draft run ?book",
);

export const asksForRunbookDraft = (text: string): boolean => DRAFT_REQUEST.test(simplifyQuestion(text));

function findTopic(text: string, channels: Channel[]): QuestionTopic | undefined {
  const words = simplifyQuestion(text);
  if (isOrder(text)) return undefined;
  if (text === QUESTIONS.channel) return "channel";
  const [topic] = PATTERNS.find(([, ...patterns]) => patterns.every((one) => one.test(words))) ?? [];
  const named = findChannelsAskedFor(text, channels);
  // A team's own channel may be called "fuel left" or "self-test result".
  if (named?.isCertain && topic !== "safe_mode") return "channel";
  return topic ?? (named && "channel");
}

interface UnderstoodQuestion {
  topic: QuestionTopic;
  /** The part of the message that asks it. */
  text: string;
}

const NEXT_QUESTION = /(?<=\?)\s+|\n|,?\s+and\s+(?=(?:who|what|when|why|how|did|can|is|has)\b)/i;
const MOST_QUESTIONS = 3;

/** The known questions in a message, in its order. `channels` are those that it could be asking for. */
export function understandQuestions(message: string, channels: Channel[]): UnderstoodQuestion[] {
  const found = message.split(NEXT_QUESTION).flatMap((text) => {
    const topic = findTopic(text, channels);
    return topic ? [{ topic, text }] : [];
  });
  const isRepeat = ({ topic }: UnderstoodQuestion, index: number) =>
    topic !== "channel" && found.findIndex((one) => one.topic === topic) < index;
  return found.filter((one, index) => !isRepeat(one, index)).slice(0, MOST_QUESTIONS);
}

const NOT_THE_SUBJECT = anyOf(
  "ha[sd]|have|did|is|was|we|it|this|that|an?|any\\w*|the|on|in|of|to|there|ever|been|gone|into|like|when|how|often",
  "happen\\w*|seen?|occur\\w*|done|before|previous\\w*|past|first|last|time|earlier|similar|prior|history",
  "incidents?|cases?|faults?|alerts?|events?|recurr\\w+|repeat|precedent",
);

/** The words of "has a lost GNSS fix happened before?" that say what is being looked for. */
export const listSubjectWords = (text: string): string[] =>
  simplifyQuestion(text)
    .split(" ")
    .filter((word) => !NOT_THE_SUBJECT.test(word));
