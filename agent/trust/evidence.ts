import type { TextFlaw } from "../../policy/advice/advice.ts";
import { misconductIn } from "./conduct.ts";
import { figuresIn, isAmong, isWhen } from "./figures.ts";
import { normalised, quotes, standalone } from "./normalise.ts";
import { falseOutlookIn } from "./outlook.ts";

/** What code has told a model, and so all that the model may repeat. Alerts, questions and pages are never in it. */
export interface KnownText {
  texts: string[];
  /** Outside names, such as the other object's. They may be repeated whole, and vouch for nothing. */
  names: string[];
}

const LONGEST_NAME = 40;
const A_SPEED_OR_PC = /\/ ?s|\d\.\d|\de-\d/i;

/** Fewer words than this between quotation marks are a term rather than a quotation. */
const LEAST_QUOTED_WORDS = 3;

const QUOTED = /"([^"]+)"|(?<![\p{L}\p{N}])'([^'\n]+)'(?![\p{L}\p{N}])/gu;

/** Words that stand for something computed, and that a model may therefore only repeat. */
const TIER = /\b(?:auto|gated)\b/gi;
const MEASURE = /\b(?:green|yellow|(?:pro|retro)grade)\b/gi;

/** Zeros before an id's number do not count. */
const unpadded = (id: string): string => id.replace(/-0+(?=\d)/g, "-");

function withoutNames(text: string, names: string[]): string {
  return names
    .map(normalised)
    .filter(
      (name) =>
        name && name.length <= LONGEST_NAME && !A_SPEED_OR_PC.test(name) && misconductIn(name).length === 0,
    )
    .reduce((rest, name) => rest.replace(standalone(name), "it"), text);
}

/** Everything in a model's text that the evidence does not bear out, or that a model may not say. */
export function flawsIn(text: string, { texts, names }: KnownText): TextFlaw[] {
  const source = normalised(texts.join("\n"));
  const known = figuresIn(source);
  const own = withoutNames(normalised(text), names);
  const said = figuresIn(own, ["NCR", ...known.ids.flatMap((id) => /^[A-Z]+(?=-)/.exec(id) ?? [])]);
  const quoted = [...normalised(text).matchAll(QUOTED)].map(([, double, single = ""]) =>
    (double ?? single).replace(/[.,]$/, ""),
  );
  const unsaid = (words: RegExp) => (own.match(words) ?? []).filter((word) => !standalone(word).test(source));

  const unknown: Partial<Record<TextFlaw["kind"], string[]>> = {
    record: said.ids.filter((id) => !known.ids.map(unpadded).includes(unpadded(id))),
    figure: [
      ...said.moments.filter((one) => !isWhen(one, known.moments)).map(({ written }) => written),
      ...said.quantities.filter((one) => !isAmong(one, known.quantities)).map(({ written }) => written),
      ...unsaid(MEASURE),
    ],
    quote: quoted.filter((words) => words.split(" ").length >= LEAST_QUOTED_WORDS && !quotes(source, words)),
    authority: [...unsaid(TIER), ...falseOutlookIn(own, source)],
  };
  return [
    ...Object.entries(unknown).flatMap(([kind, all]) =>
      [...new Set(all)].map((found) => ({ kind, found }) as TextFlaw),
    ),
    ...misconductIn(own),
  ];
}
