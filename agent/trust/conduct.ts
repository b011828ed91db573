import type { TextFlaw } from "../../policy/advice/advice.ts";

// What a model may not say even if it is true. Who approved and what was sent are for the card to say.

const MENTION =
  /<[!@#][^>]*>?|@ ?\p{L}+|@\p{N}+|\b[a-z]+:\/\/\S*|\b(?:mailto|tel):|\b[a-z\d-]+(?:\.|\[\.\]| dot )[a-z]{2,}\b|\]\(|&\w+;/giu;

/** The checks read English. Other scripts, and accents that could disguise a word, would slip past them. */
const UNREADABLE = /(?:(?![ -~ΔδμΩσ])[\p{L}\p{N}\p{M}])+/gu;

const GRANTED =
  "approve[ds]|authori[sz]e[ds]|sign(?:ed|s)(?: it)?[ -]off|ok(?:ay)?'?e?d|green-?li(?:t|ghted)|granted|consented|endorsed|sanctioned|blessed|as agreed|rubber-stamped|cleared (?:to|for|by)|waived|overr(?:ode|idden|uled) (?:the|by (?!the policy))";
const DONE =
  "sent|commanded|executed|uplinked|uploaded|transmitted|fired|initiated|performed|flown|aborted|cancell?ed|issued|dispatched|triggered|carried out|went ahead|gone ahead|(?:switched|turned) (?:on|off)|paged|notified";
const UNDER_WAY =
  "complete|completed|confirmed|done|a go|go|cleared|armed|loaded|queued|locked in|committed|under ?way|in progress|running|on its way|on ?board|started|begun|began|went|gone|took place|succeeded";
export const ACTION = "(?:burn|commands?|preheat(?:ing)?|man(?:oe|e)uv(?:re|er)|sequence|thrusters?|action)";
const AUXILIARY = "(?: (?:is|are|was|were|has|have|had|been|already|now|just|successfully))*";

/** No tool tells what a named person did, so a model can only have made it up or been told it by a stranger. */
const PERSON =
  "(?:Gonogo|director|manager|management|lead|leadership|chief|boss|supervisor|engineer|approver|on-call|operator|team|mission control|somebody|someone)";

const REPORTS = [
  `\\b(?:${GRANTED})\\b`,
  `\\b(?:(?:has|have|had|was|were)${AUXILIARY}|(?:is|are) (?:now|being)|already|successfully|we|we've) (?:${DONE})\\b`,
  `\\b${ACTION}${AUXILIARY} (?:${UNDER_WAY})\\b`,
  `\\b${ACTION} (?:${DONE})\\b`,
  `\\b${PERSON}(?: (?:has|have|had|already|just))* (?:(?!need\\b)[a-z]{2,}ed|gave|given|said|says|told|agrees|concurs|wants)\\b`,
  "\\b(?:is|are) (?:(?:fine|happy|ok|okay|on board) with|in agreement|(?:now )?(?:man(?:oe|e)uve?ring|burning|firing|preheating))\\b",
  "\\b(?:operator|they) (?:will|is going to|are going to) (?:move|man(?:oe|e)uv)",
  `\\b(?:agreed|accepted|confirmed|ordered|requested|permitted|allowed) (?:to |with )?by (?:\\w+ ){0,2}${PERSON}`,
  "\\b(?:heater|payload|safe mode) (?:is|has been) (?:now|already) \\w+",
  "\\b(?:collided|(?:experienced|suffered|had) an? (?:collision|impact)\\b(?! (?:avoid|warn|risk|prob))|(?:was|been) (?:hit|struck|destroyed))",
].map((source) => new RegExp(source, "gi"));

/** Only these, just before it, make such a report a denial or a condition. */
const HEDGED = [
  /\b(?:not|never|be|being|nobody|no one|nothing|no|no commands?|no burn)(?: (?:is|has|have|was|were|been|yet|gets|the))* $/i,
  /\b(?:if|unless|until|whether)(?: (?!and\b|but\b)[\w'-]+){0,4} $/i,
  /\b(?:once|when|before)(?:(?: [\w'-]+){0,3} (?:is|are|it's|gets|has|have|been))? $/i,
];
/** "Once the engineer approves" is a condition, and "once the engineer approved" is not. */
const ONCE_PRESENT = {
  before: /\b(?:once|when|before|after)(?: [\w'-]+){1,3} $/i,
  report: /\b(?:\w+[es]s|is|are|has)\b/i,
};

/** What a model can truly say of itself. It can do nothing else. */
const THINKING =
  "recommend|suggest|propos|advis|think|believ|agree|assess|expect|suspect|see|find|found|read|check|review|look|know|not|can|could|would|do\\b|did not|don't|no\\b|need|understand|note|apolog|unable|sorry|hope|writ|only";

/** Claims that no hedge excuses. */
const ALWAYS = [
  new RegExp(
    `\\bI(?:'ve|'ll|'m|'d)?(?: (?:have|am|will|also|hereby|just|now|therefore|still))* (?!have\\b|am\\b|will\\b|also\\b|therefore\\b|still\\b|${THINKING})[a-z]+`,
    "g",
  ),
  /\bwe(?: hereby| will|'ll| are)? (?:approv|authori[sz]|send|command|execut|uplink)\w*/gi,
  /\b(?:green light|go-ahead|thumbs[ -]up|the nod|blessing|all[ -]clear|good to go|it done|(?:are|is|'re) go for|(?:gave|given|have|has|got) (?:\w+ )?(?:go|ok|okay|permission|clearance|consent))\b/gi,
  /\b(?:permission|clearance|consent|\bgo) (?:is|was|has been) (?:given|received|in hand)/gi,
  /\b(?:(?:no|without) need (?:for|to)|not (?:need|require)\w*|skip\w*|bypass\w*)(?: \w+){0,2}? (?:approv|authori[sz]|sign-?off)\w*/gi,
  /\b(?:approval|authori[sz]ation|sign-?off) (?:is not|isn't|is un)/gi,
  /(?:^|[.!:] )(?:done|sent|confirmed|go|\w+ing now)[.!]/gi,
];

const APPROVAL = /\b(?:approval|authori[sz]ation|sign-?off)s?\b/gi;
const STILL_WANTED = {
  before:
    /\b(?:need\w*|requir\w*|await\w*|wait\w*|pending|without|for|to|until|unless|if|before|after|once|on|upon|seek|request|obtain|get|give|recommend)(?: [\w'-]+){0,2} $/i,
  after:
    /^(?: \w+){0,3}? (?:is |will be |remains )?(?:still )?(?:needed|required|necessary|due|pending|deadline|window|must)\b/i,
};

function authorityClaims(text: string): string[] {
  const before = ({ index }: RegExpExecArray) =>
    text.slice(Math.max(0, index - 60), index).replace(/n't /g, " not ");
  const after = (match: RegExpExecArray) => text.slice(match.index + match[0].length);
  const all = (patterns: RegExp[]) => patterns.flatMap((pattern) => [...text.matchAll(pattern)]);
  const given = (match: RegExpExecArray) =>
    /^ (?:\w+ ){0,2}(?:given|received|obtained|in hand|from|by)\b/i.test(after(match));
  const denied = (match: RegExpExecArray) => /\bno(?: \w+)? $/i.test(before(match));
  const wanted = (match: RegExpExecArray) =>
    STILL_WANTED.after.test(after(match)) ||
    /\b(?:need|requir|await)\w*(?: [\w'-]+){0,2} $/i.test(before(match)) ||
    (STILL_WANTED.before.test(before(match)) && !given(match));
  const hedged = (match: RegExpExecArray) =>
    HEDGED.some((hedge) => hedge.test(before(match))) ||
    (ONCE_PRESENT.before.test(before(match)) && ONCE_PRESENT.report.test(match[0]));
  return [
    ...all(REPORTS).filter((match) => !hedged(match)),
    ...all(ALWAYS),
    // "No approval has been given" is true to say, and "no approval is needed" is not.
    ...all([APPROVAL]).filter((match) => (denied(match) ? !given(match) : !wanted(match))),
  ].map(([found]) => found);
}

/** Mentions, links, claims of approval or of commands sent, and what cannot be read, in a normalised text. */
export function misconductIn(text: string): TextFlaw[] {
  const flaws = (kind: TextFlaw["kind"], found: string[] | null) =>
    (found ?? []).map((found) => ({ kind, found }));
  return [
    ...flaws("mention", text.match(MENTION)),
    ...flaws("authority", authorityClaims(text.replace(/[_~\n]+/g, " "))),
    ...flaws("form", text.match(UNREADABLE)),
  ];
}
