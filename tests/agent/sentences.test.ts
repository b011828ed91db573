import fc from "fast-check";
import { expect, test } from "vitest";
import { readCitedText } from "../../agent/prose/cited-text.ts";
import { screenSentences } from "../../agent/prose/sentences.ts";
import { FORBIDDEN, SOUND } from "./forbidden-sentences.ts";

test.each(Object.entries(FORBIDDEN))("a sentence with %s is dropped, and its neighbours stay", (_, all) => {
  const shown = all.map((one) => screenSentences(`It is close. ${one} Act soon.`, 900).text);
  expect(shown.filter((text) => text !== "It is close. Act soon.")).toEqual([]);
});

test("sound reasoning is kept whole", () => {
  const typed = (text) => text.replace("—", "-");
  expect(SOUND.map((one) => screenSentences(one, 900))).toEqual(
    SOUND.map((one) => ({ text: typed(one), flaws: [] })),
  );
});

test("reasoning that is too long ends at a whole sentence", () => {
  expect(screenSentences("Do burn. Do not wait for the next message.", 20).text).toBe("Do burn.");
});

test("whatever the characters, what is shown is one line of Latin letters, with no digit, address or markup", () => {
  const signs = fc.constantFrom(..." .:/@<>#&|\n\r\u2028\u202e\u200b-'aeIwm7", "www", "com", "It is close. ");
  const unit = fc.oneof(signs, signs, signs, fc.string({ unit: "binary", maxLength: 1 }));
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 30 }), (raw) => {
      const { text } = screenSentences(raw, 900);
      expect(text).toMatch(/^[\p{Script=Latin}\p{M}Δ .,;:!?'"()/-]*$/u);
      expect(text).not.toMatch(/\p{N}|\p{L}\.\p{L}|:\/\//u);
    }),
    { numRuns: 3000, seed: 1 },
  );
});

const fact = (id, value = "180 m") => ({ id, topic: "event", label: id, value });
const read = (reply, citable) => readCitedText(JSON.stringify(reply), citable);

test("an id is found with any hyphen, case or brackets, and is cited once", () => {
  const facts = [fact("NCR-002"), fact("miss")];
  expect(read({ facts: ["[Miss]", "ncr‑002", "miss"] }, { facts })).toMatchObject({
    facts: facts.toReversed(),
    flaws: [],
  });
});

test("only an open option can be recommended, and it is then cited", () => {
  const citable = { facts: [fact("open"), fact("refused")], optionIds: ["open"] };
  expect(read({ recommends: "open" }, citable)).toMatchObject({ recommends: "open", facts: [fact("open")] });
  expect(read({ recommends: "refused", reasoning: "Go." }, citable)).toMatchObject({
    recommends: undefined,
    facts: [],
  });
});

test("long notes are cited whole or not at all, within what Slack takes", () => {
  const facts = ["a", "b", "c"].map((id) => fact(id, "x".repeat(2000)));
  expect(read({ facts: ["a", "b", "c"] }, { facts }).facts).toEqual(facts.slice(0, 2));
});
