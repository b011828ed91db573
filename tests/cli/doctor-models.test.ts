import nock from "nock";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { checkModels } from "../../src/doctor/models.ts";
import { completion } from "../agent/model-server.ts";

const SERVER = "http://127.0.0.1:9";

beforeEach(() => {
  nock.disableNetConnect();
  vi.stubEnv("GONOGO_MODEL_URL", `${SERVER}/v1`);
  vi.stubEnv("GONOGO_MODEL", "small");
});
afterEach(() => {
  vi.unstubAllEnvs();
  nock.cleanAll();
});

/** A server that has only the model `small`, which answers as `reply` says. Gives the calls that it gets. */
function serve(reply) {
  const calls = [];
  nock(SERVER)
    .persist()
    .get("/v1/models")
    .reply(200, { data: [{ id: "small" }] })
    .post("/v1/chat/completions")
    .reply((_, body) => {
      calls.push(body);
      return body.model === "small" ? [200, completion(reply(body))] : [404, { detail: "no such model" }];
    });
  return calls;
}

const capable = ({ tools }) => (tools ? { call: ["report", { ready: true }] } : { text: '{"ready": true}' });

test("doctor makes one call for each role, of the kind that the role makes", async () => {
  const calls = serve(capable);
  expect((await checkModels()).map(({ ok }) => ok)).toEqual([true, true, true]);
  expect(calls.map(({ tools, response_format }) => (tools ? "tool" : response_format.type))).toEqual([
    "tool",
    "json_schema",
    "json_schema",
  ]);
});

test("doctor names the role whose model the server lacks", async () => {
  vi.stubEnv("GONOGO_WRITER_MODEL", "large");
  serve(capable);
  expect((await checkModels()).filter(({ ok }) => !ok)).toMatchObject([
    { name: "writer model", fix: expect.stringContaining("GONOGO_WRITER_MODEL") },
  ]);
});

test("doctor fails a model that is listed but only chats", async () => {
  serve(() => ({ text: "Hello!" }));
  expect((await checkModels()).map(({ detail }) => detail)).toEqual(
    Array(3).fill("small did not answer in the form that was asked for"),
  );
});

test("doctor reports a refused key without repeating what the server said", async () => {
  const refusal = { error: { message: "bad key abc123" } };
  nock(SERVER).persist().get(/./).reply(401, refusal).post(/./).reply(401, refusal);
  expect(await checkModels()).toMatchObject(Array(3).fill({ ok: false, detail: "the server answered 401" }));
});
