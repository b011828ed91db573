import {
  BrokenCircuitError,
  ConsecutiveBreaker,
  circuitBreaker,
  DelegateBackoff,
  handleWhen,
} from "cockatiel";
import OpenAI, { APIError } from "openai";
import { z } from "zod";
import { HOUR, MINUTE, SECOND } from "../../physics/time.ts";
import type { ModelFailure } from "../../policy/advice/advice.ts";
import { type Model, ModelOutage, type ModelReply, type ModelRequest, type Role } from "./model.ts";
import {
  chooseParameters,
  findRefusedParameter,
  type OptionalParameter,
  omitParameters,
} from "./parameters.ts";

export interface Endpoint {
  url: string;
  key?: string;
  timeoutMs: number;
  /** A lower limit on a reply than its role's. */
  mostTokens?: number;
  /** Prices are in USD for a million tokens. */
  roles: Record<Role, { id: string; inputUsd: number; outputUsd: number }>;
}

/** The SDK insists on a key, even for a server that takes none. */
const NO_KEY = "no-key";
const LONGEST_WAIT = 10 * SECOND;
const CHARACTERS_PER_TOKEN = 4;

type Rests = Partial<Record<ModelFailure["cause"], number>>;

/** How long the server is left alone after a failure, so that later work does not wait for the same one. */
const SERVER_RESTS: Rests = { unreachable: MINUTE, busy: MINUTE, budget: HOUR };
/** One role's model can be slow while the others are not. */
const ROLE_RESTS: Rests = { slow: 5 * MINUTE };

const toolCall = z.object({ function: z.object({ name: z.string(), arguments: z.string() }) });
const choice = z.object({
  finish_reason: z.string().nullish(),
  message: z.object({ content: z.string().nullish(), tool_calls: z.array(toolCall).nullish() }),
});
const tokens = z.int().min(0);
const completion = z.object({
  choices: z.tuple([choice], z.unknown()),
  usage: z.object({ prompt_tokens: tokens, completion_tokens: tokens }).nullish(),
});

/** The SDK keeps an error's text only if it is in OpenAI's own shape, and would sit out any `Retry-After`. */
const withPlainErrors: typeof fetch = async (url, init) => {
  const response = await fetch(url, init);
  if (response.ok) return response;
  const askedS = Number(response.headers.get("retry-after") ?? Number.NaN);
  const headers = new Headers(askedS >= 0 ? { "retry-after": `${askedS}` } : {});
  if (askedS * SECOND > LONGEST_WAIT) headers.set("x-should-retry", "false");
  return Response.json({ error: { message: await response.text() } }, { status: response.status, headers });
};

function causeOf(error: unknown): ModelFailure["cause"] {
  if (error instanceof SyntaxError) return "garbled";
  const status = error instanceof APIError ? error.status : undefined;
  if (status === undefined) return "unreachable";
  if (status === 402) return "budget";
  return status === 429 || status >= 500 ? "busy" : "refused";
}

/** One outage opens the breaker, and calls then fail at once with that same outage. */
function openBreaker(rests: Rests): (call: () => Promise<ModelReply>) => Promise<ModelReply> {
  const restAfter = (error: unknown) => (error instanceof ModelOutage && rests[error.outage.cause]) || 0;
  const lastError = () => (breaker.lastFailure as { error: Error }).error;
  const breaker = circuitBreaker(
    handleWhen((error) => restAfter(error) > 0),
    {
      breaker: new ConsecutiveBreaker(1),
      halfOpenAfter: new DelegateBackoff((): number => restAfter(lastError())),
    },
  );
  return (call) =>
    breaker.execute(call).catch((error) => {
      throw error instanceof BrokenCircuitError ? lastError() : error;
    });
}

function replyFrom(body: unknown, request: ModelRequest, price: Endpoint["roles"][Role]): ModelReply {
  const parsed = completion.safeParse(body);
  if (!parsed.success) throw new ModelOutage("garbled", "the server's answer is not a chat completion");
  const [{ message, finish_reason }] = parsed.data.choices;
  const estimate = (value: unknown) => Math.ceil(JSON.stringify(value).length / CHARACTERS_PER_TOKEN);
  const inputTokens = parsed.data.usage?.prompt_tokens ?? estimate(request);
  const outputTokens = parsed.data.usage?.completion_tokens ?? estimate(message);
  return {
    model: price.id,
    text: (message.content?.split("</think>").at(-1)?.split("<think>")[0] ?? "").trim(),
    call: message.tool_calls?.[0]?.function,
    cutOff: finish_reason === "length",
    inputTokens,
    outputTokens,
    costUsd: (inputTokens * price.inputUsd + outputTokens * price.outputUsd) / 1e6,
  };
}

/** A model behind any OpenAI-compatible server. The SDK tries a busy or unreachable one twice more. */
export function connectModel({ url, key = NO_KEY, timeoutMs, mostTokens, roles }: Endpoint): Model {
  const client = new OpenAI({
    baseURL: url,
    apiKey: key,
    organization: null,
    project: null,
    maxRetries: 2,
    logLevel: "off",
    fetch: withPlainErrors,
  });
  const refusedByModel = new Map<string, OptionalParameter[]>();

  /** Leaves out each parameter that the server refuses, and remembers those that a request succeeded without. */
  async function complete(
    whole: ReturnType<typeof chooseParameters> & ModelRequest,
    signal: AbortSignal,
    refused = refusedByModel.get(whole.model) ?? [],
  ): Promise<unknown> {
    const body = omitParameters(whole, refused);
    try {
      const answer = await client.chat.completions.create(body, { signal });
      refusedByModel.set(whole.model, refused);
      return answer;
    } catch (error) {
      const parameter = findRefusedParameter(error, body);
      if (!parameter) throw error;
      return complete(whole, signal, [...refused, parameter]);
    }
  }

  const ask: Model = async (role, request, outer) => {
    const body = { ...chooseParameters(role, roles[role].id, mostTokens), ...request };
    // The SDK's own time-out ends with the headers, and a server can stall after them.
    const timeout = AbortSignal.timeout(timeoutMs);
    const signal = AbortSignal.any([outer, timeout]);
    const answer = await complete(body, signal).catch((error) => {
      if (timeout.aborted || outer.reason?.name === "TimeoutError")
        throw new ModelOutage("slow", "it ran out of time");
      outer.throwIfAborted();
      // The detail is stored, and some servers repeat the key that they refuse.
      throw new ModelOutage(causeOf(error), String(error).replaceAll(key, "[key]"));
    });
    return replyFrom(answer, request, roles[role]);
  };

  const server = openBreaker(SERVER_RESTS);
  const byRole = {
    router: openBreaker(ROLE_RESTS),
    investigator: openBreaker(ROLE_RESTS),
    writer: openBreaker(ROLE_RESTS),
  };
  return (role, request, signal) => byRole[role](() => server(() => ask(role, request, signal)));
}
