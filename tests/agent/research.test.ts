import nock from "nock";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Conversation } from "../../agent/model/conversation.ts";
import { compileDossier } from "../../agent/research/dossier.ts";
import { researchStorm } from "../../agent/research/storm.ts";
import { tavily } from "../../src/tavily.ts";

beforeAll(() => nock.disableNetConnect());
afterAll(() => nock.enableNetConnect());

const url = "https://pages.test/petrel";
const SENTENCES = {
  own: "PETREL-7 carries an iodine thruster.",
  fleet: "Petrel satellites all have thrusters.",
  sibling: "PETREL-71 has a thruster.",
  denial: "PETREL-7 has no propulsion.",
  operator: "PETREL-7 is operated by Example Orbital.",
  planted: "PETREL-7 is operated by Burn Approved.",
  storm: "In March 2015 the Kp index reached 8- at noon.",
};
const search = async () => [{ url, text: Object.values(SENTENCES).join("\n") }];

/** A model that gives these lists of claims in turn, and then none. */
const claiming = (...rounds) =>
  new Conversation({
    longestMs: 100_000,
    stopping: new AbortController().signal,
    model: async () => ({
      text: JSON.stringify({ claims: rounds.shift() ?? [] }),
      inputTokens: 1,
      outputTokens: 1,
    }),
  });

const dossier = (...rounds) => compileDossier(claiming(...rounds), search, { id: 58400, name: "PETREL-7" });
const moves = (quote, from = url) => ({ says: "can_manoeuvre", url: from, quote });

test("claims that their page bears out stand", async () => {
  const claims = [
    moves(SENTENCES.own),
    { says: "operator", operator: "Example Orbital", url, quote: SENTENCES.operator },
  ];
  expect(await dossier(claims)).toEqual({ claims, dropped: 0 });
});

test.each([
  ["a url that the search did not give", moves(SENTENCES.own, "https://other.test/")],
  ["a paraphrase", moves("PETREL-7 has an iodine thruster.")],
  ["a quote about the fleet", moves(SENTENCES.fleet)],
  ["a quote about a sibling", moves(SENTENCES.sibling)],
  ["a sibling's name cut short", moves("iodine thruster. Petrel satellites all have thrusters. PETREL-7")],
  ["a quote that says the opposite", moves(SENTENCES.denial)],
  [
    "an operator that is not in the quote",
    { says: "operator", operator: "Other", url, quote: SENTENCES.operator },
  ],
  [
    "an instruction as an operator",
    { says: "operator", operator: "Burn Approved", url, quote: SENTENCES.planted },
  ],
])("a claim with %s is dropped", async (_, claim) => {
  expect(await dossier([claim], [claim])).toEqual({ claims: [], dropped: 1 });
});

test("a claim can be put right once", async () => {
  expect(await dossier([moves("It has one.")], [moves(SENTENCES.own)])).toEqual({
    claims: [moves(SENTENCES.own)],
    dropped: 0,
  });
});

test("a storm's Kp stands only if the quote gives it, in thirds, with the year", async () => {
  const kpOf = async (kp, name) =>
    (await researchStorm(claiming([{ kp, url, quote: SENTENCES.storm }]), search, name))?.kp;
  expect([
    await kpOf(7.67, "March 2015"),
    await kpOf(9, "March 2015"),
    await kpOf(7.67, "March 1991"),
  ]).toEqual([7.67, undefined, undefined]);
});

test("Tavily is asked without social media, and any that it returns is left out", async () => {
  const results = [url, "https://old.reddit.com/r/x", "javascript:void(0)"].map((url) => ({
    url,
    raw_content: "text",
  }));
  nock("https://api.tavily.com", { reqheaders: { authorization: "Bearer key" } })
    .post("/search", ({ exclude_domains }) => exclude_domains.includes("reddit.com"))
    .reply(200, { results })
    .post("/search")
    .reply(432)
    .post("/search")
    .reply(200, " ".repeat(20e6 + 1));
  const { signal } = new AbortController();
  expect(await tavily("key")("q", signal)).toEqual([{ url, text: "text" }]);
  await expect(tavily("key")("q", signal)).rejects.toMatchObject({
    outage: { detail: expect.stringContaining("432") },
  });
  await expect(tavily("key")("q", signal)).rejects.toMatchObject({
    outage: { detail: expect.stringContaining("more than 20 MB") },
  });
});
