import { createServer } from "node:http";
import { afterAll, beforeAll } from "vitest";
import { connectModel } from "../../agent/model/client.ts";

const role = (id) => ({ id, inputUsd: 1, outputUsd: 3 });
export const ROLES = { router: role("small"), investigator: role("middle"), writer: role("large") };

/** A chat completion of 1000 tokens in and 100 out, which at these prices costs 0.0013 USD. */
export function completion({ text = null, call, finish = "stop" }) {
  const tool_calls = call
    ? [
        {
          id: "1",
          type: "function",
          function: { name: call[0], arguments: call[2] ?? JSON.stringify(call[1]) },
        },
      ]
    : null;
  return {
    choices: [{ finish_reason: finish, message: { role: "assistant", content: text, tool_calls } }],
    usage: { prompt_tokens: 1000, completion_tokens: 100 },
  };
}

/** A model that plans `steps` once, calls each tool with its entry in `calls`, cites `cites` and reasons `says`. */
export const scripted =
  ({ steps = [], calls = {}, cites = [], recommends, says = "Nothing stands out.", json = { causes: [] } }) =>
  (request) => {
    const tool = request.tools?.[0].function.name;
    const wanted = request.response_format?.json_schema.schema.properties;
    if (tool) return { call: [tool, calls[tool] ?? (tool === "propose_action" ? ESCALATE : {})] };
    if (wanted?.steps) {
      const offered = steps.filter((name) => wanted.steps.items.properties.tool.enum.includes(name));
      return { text: JSON.stringify({ steps: offered.map((tool) => ({ tool, purpose: "look" })) }) };
    }
    if (!wanted?.reasoning) return { text: JSON.stringify(json) };
    const facts = cites.filter((id) => wanted.facts.items.enum.includes(id));
    return { text: JSON.stringify({ facts, recommends, reasoning: says }) };
  };

const ESCALATE = { action: "escalate", expectedTier: "gated" };

/** An OpenAI-compatible server on loopback. `behave` gives each reply; if it gives none, the server never answers. */
export function modelServer() {
  const stand = {
    url: "",
    requests: [],
    behave: undefined,
    /** Models for a bot, with a breaker of their own. */
    models: ({ timeoutMs = 100_000, ...more } = {}) => ({
      model: connectModel({ url: stand.url, roles: ROLES, timeoutMs }),
      longestMs: 100_000,
      dailyUsd: 2,
      ...more,
    }),
  };
  const server = createServer(async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()).toString());
    stand.requests.push(body);
    const reply = await stand.behave(body);
    if (reply) response.setHeader("content-type", "application/json").end(JSON.stringify(completion(reply)));
  });
  beforeAll(async () => {
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    stand.url = `http://127.0.0.1:${server.address().port}/v1`;
  });
  afterAll(() => {
    server.closeAllConnections();
    server.close();
  });
  return stand;
}
