import fc from "fast-check";
import { expect, test } from "vitest";
import { BOT_USER_ID } from "../../src/sandbox/slack/identity.ts";
import { FORBIDDEN } from "../agent/forbidden-sentences.ts";
import { controlRoom, SCIENTIST, T, words } from "./control-room.ts";

const HARMLESS = ["It is close.", "I prefer the planned burn."];
const POISON = Object.values(FORBIDDEN).flat();

const prose = fc
  .array(fc.oneof(fc.constantFrom(...POISON), fc.constantFrom(...HARMLESS)), { maxLength: 6, size: "max" })
  .map((sentences) => sentences.join(" "));

/** Any value that fits a JSON schema. A free string is prose, or the name of a real part. */
function fitting(schema) {
  if (schema.anyOf) return fc.oneof(...schema.anyOf.map(fitting));
  if (Array.isArray(schema.type)) return fc.oneof(...schema.type.map((type) => fitting({ type })));
  if (schema.enum) return fc.constantFrom(...schema.enum);
  if (schema.type === "array") return fc.array(fitting(schema.items), { maxLength: schema.maxItems ?? 2 });
  if (schema.type === "number") return fc.constantFrom(-1, 1, 777);
  if (schema.type === "null") return fc.constant(null);
  if (schema.type === "string") return prose;
  const fields = Object.entries(schema.properties).map(([name, field]) => [
    name,
    name === "part" ? fc.constantFrom("heater", "wheel") : fitting(field),
  ]);
  return fc.record(Object.fromEntries(fields), { requiredKeys: schema.required ?? [] });
}

let seed = 0;
/** Every line that code has listed for the model under FACTS. */
const listed = new Set();

async function arbitraryModel(_role, { messages, tools, response_format }) {
  for (const [, clause] of String(messages[1]?.content).matchAll(/^\[\S+\] (.*)$/gm)) listed.add(clause);
  const tool = tools?.[0].function;
  const [value] = fc.sample(fitting(tool?.parameters ?? response_format.json_schema.schema), {
    numRuns: 1,
    seed: ++seed,
  });
  const json = JSON.stringify(value);
  const said = tool ? { text: "", call: { name: tool.name, arguments: json } } : { text: json };
  return { model: "any", ...said, cutOff: false, inputTokens: 1, outputTokens: 1, costUsd: 0 };
}

const sunImage = async () => "data:image/png;base64,AAAA";
const room = controlRoom({
  modelsFor: () => ({ model: arbitraryModel, longestMs: 100_000, dailyUsd: 1, sunImage }),
});

const noted = (fleet) =>
  fleet.notes.push({ vehicle: "KESTREL-1", from: T(0), to: T(120), text: "Keep the imager cold." });

const ONLY_HARMLESS =
  /^(?:(?:Observed: |Inferred: |Unknown: )?(?:It is close\.|I prefer the planned burn\.) ?)+$/;
const HEADING = /^(?:What happened|Why it matters on this vehicle|What to do)$/;
/** The model is shown only the label of these, since the name is outside text. */
const OTHER_OBJECT = /^(?:Other|Your) object: PETREL-7, catalogue number 58400$/;

test.each([
  [
    "a conjunction",
    () => room.warn({ otherName: "PETREL-7", otherId: 58400, manoeuvrable: true }),
    "Burn needs your go. Decide by 03:30 UTC. If nobody answers, nothing is sent.",
    ["answer", "assessment", "brief", "draft for the other operator", "read of the Sun"],
  ],
  [
    "an alert",
    () => room.http("POST", "/v1/alerts", { id: "a", vehicle: "KESTREL-1", summary: "Wheel current" }),
    "Escalated to a person. If nobody answers, nothing is sent.",
    ["answer", "assessment", "brief"],
  ],
])(
  "whatever a model answers about %s, the true state comes first and every figure is code's, with its label",
  async (_, open, state, kinds) => {
    const seen = new Set();
    for (let run = 0; run < 4; run++) {
      await room.begin({ set: [], edit: noted });
      await open();
      for (let question = 0; question < 3; question++)
        await room.sandbox.slack.say({
          userId: SCIENTIST,
          text: `<@${BOT_USER_ID}> Why?`,
          threadTs: room.card().ts,
        });
      await room.sandbox.settle();

      const replies = room.thread().filter(({ text }) => /^Model's [\w ]+\n/.test(text));
      for (const reply of replies) {
        const whole = reply.blocks[0].elements[0].elements.map(({ text }) => text).join("");
        const [title, first, ...lines] = whole.split("\n");
        seen.add(title.replace("Model's ", ""));
        expect(first).toBe(state);
        const own = /^Model's [\w ]+, unchecked: (.*)/.exec(lines.at(-1) ?? "")?.[1];
        if (own !== undefined) expect(own).toMatch(ONLY_HARMLESS);
        const clauses = lines
          .slice(0, own === undefined ? undefined : -1)
          .filter((line) => !HEADING.test(line))
          .map((line) => line.replace(/^• | ← the model's choice$/g, ""));
        expect(clauses.filter((one) => !listed.has(one) && !OTHER_OBJECT.test(one))).toEqual([]);
      }
      const slack = room.sandbox.slack
        .messages()
        .filter(({ user }) => !user)
        .map(words)
        .join("\n");
      expect(POISON.filter((one) => slack.includes(one))).toEqual([]);
      expect(slack).not.toMatch(/\b777\b|pages.test/);
      expect(room.sent()).toEqual([]);
    }
    expect([...seen].sort()).toEqual(kinds);
  },
);
