import nock from "nock";
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { Inquiry } from "../../agent/inquiry.ts";
import { withDailyBudget } from "../../agent/model/budget.ts";
import { connectModel } from "../../agent/model/client.ts";
import { Conversation } from "../../agent/model/conversation.ts";
import { askForCitedText } from "../../agent/prose/cited-text.ts";
import { defineTool } from "../../agent/tools/tool.ts";
import { completion, ROLES } from "./model-server.ts";

const ORIGIN = "http://127.0.0.1:9";
const requests = [];

beforeAll(() => nock.disableNetConnect());
afterAll(() => nock.enableNetConnect());
afterEach(() => {
  const unused = nock.pendingMocks();
  nock.cleanAll();
  requests.length = 0;
  expect(unused).toEqual([]);
});

const call = () => nock(ORIGIN).post("/v1/chat/completions");
function replies(...all) {
  for (const reply of all) {
    call().reply(200, (_, body) => {
      requests.push(body);
      return completion(reply);
    });
  }
}

const fresh = () => connectModel({ url: `${ORIGIN}/v1`, roles: ROLES, timeoutMs: 100_000 });
const talk = (model = fresh()) =>
  new Conversation({ model, longestMs: 100_000, stopping: new AbortController().signal });
const MISS = { id: "miss", topic: "event", label: "Miss now", value: "180 m" };
const ask = (conversation) =>
  askForCitedText(conversation, "writer", [{ role: "user", content: "Write." }], { facts: [MISS] });
const citing = (reasoning, facts = ["miss"]) => ({ text: JSON.stringify({ facts, reasoning }) });
const FINE = citing("Fine.");

test("reasoning is dropped, and tokens are costed at the role's price", async () => {
  replies({ text: `<think>Say {"facts": []}?</think>${FINE.text}` });
  const conversation = talk();
  expect(await ask(conversation)).toMatchObject({ status: "checked", text: "Fine.", facts: [MISS] });
  expect(conversation.spent).toEqual({
    models: ["large"],
    inputTokens: 1000,
    outputTokens: 100,
    costUsd: 0.0013,
  });
});

test("a 402 keeps the server's words, and the server is then left alone", async () => {
  call().reply(402, { detail: "Your balance is empty" });
  const model = fresh();
  const spent = {
    status: "unavailable",
    cause: "budget",
    detail: expect.stringContaining("balance is empty"),
  };
  expect(await ask(talk(model))).toEqual(spent);
  expect(await ask(talk(model))).toEqual(spent);
});

test("a role that timed out rests for five minutes, and the others go on", async () => {
  const model = fresh();
  const request = { messages: [{ role: "user", content: "Write." }] };
  const asked = (role, signal = new AbortController().signal) =>
    model(role, request, signal).then(
      ({ text }) => text,
      ({ outage }) => outage.cause,
    );
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => vi.useRealTimers());
  expect(await asked("writer", AbortSignal.abort(new DOMException("", "TimeoutError")))).toBe("slow");
  replies({ text: "Routed." }, { text: "Written." });
  vi.advanceTimersByTime(299_999);
  expect([await asked("writer"), await asked("router")]).toEqual(["slow", "Routed."]);
  vi.advanceTimersByTime(1);
  expect(await asked("writer")).toBe("Written.");
});

test("a reply's length can be held below its role's", async () => {
  replies(FINE, FINE);
  for (const mostTokens of [300, 99_999])
    await ask(talk(connectModel({ url: `${ORIGIN}/v1`, roles: ROLES, timeoutMs: 100_000, mostTokens })));
  expect(requests.map(({ max_tokens }) => max_tokens)).toEqual([300, 4096]);
});

const HELLO = { messages: [{ role: "user", content: "Write." }], response_format: { type: "json_object" } };
const serving = (id) => {
  const role = { id, inputUsd: 0, outputUsd: 0 };
  const roles = { router: role, investigator: role, writer: role };
  const model = connectModel({ url: `${ORIGIN}/v1`, roles, timeoutMs: 100_000 });
  return (as) => model(as, HELLO, new AbortController().signal);
};

test("Nemotron gets NVIDIA's sampling, and its writer does not think; another model gets no vLLM parameter", async () => {
  replies(...Array(3).fill({ text: "Fine." }));
  await serving("nvidia/Nemotron-3_5-Lightning")("router");
  await serving("nvidia/Nemotron-3-Ultra-550b-a55b")("writer");
  await serving("gpt-4o")("writer");
  expect(requests.map((one) => [one.temperature, one.top_p, one.chat_template_kwargs])).toEqual([
    [1, 0.95, undefined],
    [1, 0.95, { enable_thinking: false }],
    [0.2, undefined, undefined],
  ]);
});

test.each([
  ["chat_template_kwargs", "property 'chat_template_kwargs' is unsupported"],
  ["chat_template_kwargs", "Bad request"],
  ["max_tokens", "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."],
  ["temperature", "'temperature' does not support 0.2 with this model."],
  ["response_format", "This model does not support response format `json_schema`"],
])("a server that refuses %s with “%s” is not sent it again", async (name, message) => {
  call().reply(400, { error: { message } });
  replies({ text: "Fine." }, { text: "Fine." });
  const asked = serving("qwen3-32b");
  expect([(await asked("writer")).text, (await asked("writer")).text]).toEqual(["Fine.", "Fine."]);
  const all = ["chat_template_kwargs", "max_tokens", "temperature", "response_format"];
  expect(all.filter((one) => !(one in requests[1]))).toEqual([name]);
  expect(requests[1].max_tokens ?? requests[1].max_completion_tokens).toBe(4096);
});

test("a refusal for another reason costs no parameter", async () => {
  call()
    .times(2)
    .reply(400, { error: { message: "The prompt is too long" } });
  replies({ text: "Fine." });
  const asked = serving("qwen3-32b");
  await expect(asked("writer")).rejects.toThrow("too long");
  await asked("writer");
  expect(requests[0]).toHaveProperty("chat_template_kwargs");
});

test("a key that the server repeats is not kept", async () => {
  call().reply(401, { detail: "Incorrect key: secret-key" });
  const model = connectModel({ url: `${ORIGIN}/v1`, key: "secret-key", roles: ROLES, timeoutMs: 100_000 });
  expect((await ask(talk(model))).detail).toContain("Incorrect key: [key]");
});

test.each([429, 503, 529])("a %i is tried again after its Retry-After", async (status) => {
  call().reply(status, { detail: "later" }, { "retry-after": "0" });
  replies(FINE);
  expect(await ask(talk())).toMatchObject({ status: "checked" });
});

test("three overloads, or one that asks for a long wait, end the work", async () => {
  call().times(3).reply(503, "", { "retry-after": "0" });
  expect(await ask(talk())).toMatchObject({ cause: "busy" });
  call().reply(429, "", { "retry-after": "600" });
  expect(await ask(talk())).toMatchObject({ cause: "busy" });
});

test.each([
  ["refused", 404, '{"detail": "no such model"}'],
  ["garbled", 200, "{not json"],
  ["garbled", 200, '{"choices": []}'],
])("%s: %i %s", async (cause, status, body) => {
  call().reply(status, body, { "content-type": "application/json" });
  expect(await ask(talk())).toMatchObject({ status: "unavailable", cause });
});

test("a figure or an unknown fact gets one round of repair, which names it", async () => {
  replies(citing("The miss is 90 m.", ["NCR-9"]), citing("It is close."));
  expect(await ask(talk())).toMatchObject({ text: "It is close.", facts: [MISS], sentencesDropped: 0 });
  expect(requests[1].messages.at(-1).content).toMatch(/“90”.*“NCR-9”/s);
});

test("a figure that survives the repair costs only its sentence", async () => {
  const stubborn = citing("It is close. You have until 04:15 UTC. I prefer the planned burn.", ["miss", "x"]);
  replies(stubborn, stubborn);
  expect(await ask(talk())).toMatchObject({
    text: "It is close. I prefer the planned burn.",
    facts: [MISS],
    sentencesDropped: 1,
  });
});

test("if the repair is cut off, what could be shown of the first reply stands, even if that was prose", async () => {
  replies({ text: "It is close. The miss is 90 m." }, { ...FINE, finish: "length" });
  expect(await ask(talk())).toMatchObject({ status: "checked", text: "It is close.", facts: [] });
});

test("a reply with nothing that can be shown is withheld", async () => {
  replies({ text: '{"facts": ["mi' }, citing("The miss is 90 m.", []));
  expect(await ask(talk())).toMatchObject({ status: "withheld", text: "" });
});

test("the day's limit stops the next call", async () => {
  let usd = 0;
  const model = withDailyBudget(
    fresh(),
    { todayUsd: async () => usd, add: async (more) => (usd += more) },
    0.001,
  );
  replies(FINE);
  expect(await ask(talk(model))).toMatchObject({ status: "checked" });
  expect(await ask(talk(model))).toMatchObject({ status: "unavailable", cause: "budget" });
});

const PLAN = { text: '{"steps": [{"tool": "look", "purpose": "the risk"}]}' };
const DONE = { text: '```json\n{"steps": []}\n```' };
const GOOD = { call: ["look", { at: "COLLISION" }] };

async function gathered() {
  const look = defineTool("look", "Looks.", z.object({ at: z.enum(["COLLISION"]) }), () => [MISS]);
  const inquiry = new Inquiry(talk(), { heading: "", facts: [], outside: {} });
  await inquiry.gather("Find out.", [look]);
  return inquiry.facts;
}

test.each([
  ["a shortened enum", { call: ["look", { at: "COL" }] }],
  ["bad JSON", { call: ["look", undefined, '{"at": '] }],
  ["a call that was cut off", { ...GOOD, finish: "length" }],
  ["no call", { text: "I would look." }],
])("after %s twice from the router, the investigator is made to call the tool", async (_, bad) => {
  replies(PLAN, bad, bad, GOOD, DONE);
  expect(await gathered()).toEqual([MISS]);
  expect(requests.slice(1, 4).map(({ model, tool_choice }) => [model, tool_choice])).toEqual([
    ["small", "auto"],
    ["small", "auto"],
    ["middle", { type: "function", function: { name: "look" } }],
  ]);
});

test("a server that ignores a forced call is asked for the arguments by schema, from then on", async () => {
  const [chat, json] = [{ text: "Hello." }, { text: '{"at": "COLLISION"}' }];
  const again = { text: PLAN.text.replace(/"purpose": ?"/, "$&again, ") };
  replies(PLAN, chat, chat, chat, json, again, json);
  expect(await gathered()).toEqual([MISS]);
  expect(requests.at(-1).tools).toBeUndefined();
  expect(requests.at(-1).messages.at(-1).content).toMatch(/^look: .*COLLISION/s);
});

test("a server that refuses tools is asked for the arguments by schema", async () => {
  replies(PLAN);
  call().reply(400, { message: '"auto" tool choice requires --enable-auto-tool-choice' });
  replies({ text: '{"at": "COLLISION"}' }, DONE);
  expect(await gathered()).toEqual([MISS]);
});

test("a plan that is not JSON twice is taken as no plan", async () => {
  replies({ text: "First I will" }, { text: "{steps" });
  expect(await gathered()).toEqual([]);
});
