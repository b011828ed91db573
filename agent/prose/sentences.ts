import type { TextFlaw } from "../../policy/advice/advice.ts";
import { normalise } from "./normalise.ts";

// A model's own sentences may hold no figure, time, id, link or mention. Each is found by its form. Nothing here
// asks whether a sentence is true: that cannot be read from prose, so the thread labels the sentences as unchecked.

const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).join("|")})`;

/** "One" is not here, since it is also a pronoun. Nor are "first" and "second". */
const NUMBER = anyOf(`zero nil nought naught two three four five six seven eight nine ten eleven twelve
  thirteen fifteen twenty thirty fou?rty fifty (?:four|six|seven|eigh|nine)(?:teen|ty) hundred thousand
  (?:m|b|tr)illion dozen third(?!-party) fifth eighth ninth twelfth (?:twen|thir|for|fif|six|seven|eigh|nine)tieth`);
const RATIO = anyOf(`half halfway halv(?:e|es|ed|ing) quarters? twice thrice doubl(?:e|es|ed|ing)(?!-check)
  (?:tripl|trebl|quadrupl)(?:e|es|ed|ing) fortnights?`);
/** These never stand without a figure. */
const UNIT = anyOf(`k?met(?:re|er)s? (?:kilo|centi|milli)met(?:re|er)s? miles? yards? feet percent
  hour minute km cm mm mins? hrs? secs? psia? rpm`);
/** "A" and "one" make a figure of a period: "a good week", "one more orbit", but not "a lower orbit". */
const SINGLE = anyOf("an? one another single");
const PERIOD = anyOf("day week month year");
const COUNTED = anyOf("more full whole single entire extra further");
const BEFORE_A_FIGURE = anyOf(
  "at by until till before after past around about is of to than under over point",
);
const MONTH = anyOf("January February March April June July August September October November December");
const CLOCK = anyOf(`noon midday midnight o'?clock today tonight tomorrow yesterday utc gmt zulu pm
  (?:mon|tues|wednes|thurs|fri|satur|sun)days?`);
const DAYTIME = anyOf("morning afternoon evening dawn dusk daybreak breakfast lunch lunchtime weekend");

const words = (source: string, flags = "i"): RegExp => new RegExp(`\\b(?:${source})\\b`, flags);

const FORMS: [TextFlaw["kind"], RegExp][] = [
  ["mention", /\S*(?:[@#<>]|:\S|\w\.\w|\s\.|\(\.\))\S*|\b(?:www|https?|dot)\b/i],
  ["record", /\S*(?:\b[A-Z]{2,}-[A-Z\d]+\b|_)\S*/],
  ["figure", /\S*[\p{N}%°]\S*/u],
  ["figure", words(`(?:one)?(?:${NUMBER}|and(?=${NUMBER}))+(?:one|first|second)?(?:s|ths?|fold|ish)?`)],
  ["figure", words(`${RATIO}|${UNIT}|per cent|a couple|orders? of magnitude`)],
  [
    "figure",
    words(
      `${SINGLE}(?:[ -]${COUNTED})*[ -]orbit(?![ -](?:change|rais|determ))|${SINGLE}(?:[ -]\\w+)?[ -]${PERIOD}`,
    ),
  ],
  ["figure", words(`${BEFORE_A_FIGURE} one(?! (?:of|that|which|another)\\b)`)],
  ["figure", words("one[ -](?:in|seconds?|degree|watt|volt|amp|ohm|newton|gram|kilogram|sigma)")],
  // Roman numerals, and letters that pass for digits: "IV", "lOO".
  ["figure", words("(?!I?ll\\b)[IVXLOl]{2,}", "")],
  // A letter alone is a unit's symbol, or a word spelled out letter by letter.
  ["figure", /(?<![\w'-])[b-hj-z](?![\w-]| band| axis)/i],
  ["figure", words(`${CLOCK}|(?:until|till|by|before|after) (?:the |this )?${DAYTIME}`)],
  ["figure", words(`${MONTH}|(?<=\\w )May`, "")],
  ["quote", /"[^" ]+ [^" ]+ [^"]+"|(?<!\w)'[^' ]+ [^' ]+ [^']+'(?!\w)/],
  // Any other script or sign could stand in for one of the above.
  ["form", /[^A-Za-z .,;:!?'"()/-]+/],
];

/** A text as the forms are sought in it: without accents, and with the few usual spellings that would match one. */
const simplify = (text: string): string =>
  text
    .normalize("NFD")
    .replace(/(?<=\p{L})\p{M}/gu, "")
    .replaceAll("œ", "oe")
    .replace(/Δ-?v\b|\bdelta v\b/gi, "delta-v")
    .replace(/\b(?:e\.g|i\.e)\./g, "as");

/** The first thing in a text that only code may write. */
export function findFlaw(text: string): TextFlaw | undefined {
  const simple = simplify(normalise(text));
  // Signs inside a word do not hide it: "fo-ur".
  const joined = simple.replace(/(?<=\w)[-'()/]+(?=\w)/g, "");
  for (const [kind, form] of FORMS) {
    const found = form.exec(simple) ?? (kind === "figure" ? form.exec(joined) : null);
    if (found) return { kind, found: found[0].slice(0, 60) };
  }
  return undefined;
}

/** A stop inside a figure or an address has no space after it, so no part of one is left as a sentence. */
const BETWEEN_SENTENCES = /(?<=[.!?]["')]?) (?![a-z])/;

/** The sentences that may be shown, on one line, and a flaw for each of the others. */
export function screenSentences(raw: string, mostCharacters: number): { text: string; flaws: TextFlaw[] } {
  const line = normalise(raw.slice(0, 4 * mostCharacters)).replaceAll("\n", " ");
  const flaws: TextFlaw[] = [];
  let text = "";
  for (const sentence of line.split(BETWEEN_SENTENCES)) {
    const longer = `${text} ${sentence}`.trim();
    if (longer.length > mostCharacters)
      return { text, flaws: [...flaws, { kind: "form", found: `over ${mostCharacters} characters` }] };
    const flaw = findFlaw(sentence);
    if (flaw) flaws.push(flaw);
    else text = longer;
  }
  return { text, flaws };
}
