import { APIError } from "openai";
import type { Role } from "./model.ts";

// "OpenAI-compatible" servers differ in the parameters that they take, and most answer any other with a 400.

/** Thinking spends from the same allowance. */
const MOST_TOKENS: Record<Role, number> = { router: 4096, investigator: 16_384, writer: 4096 };

/** NVIDIA's advice for Nemotron, thinking or not. Other models get a low temperature, which suits tool calls. */
const NEMOTRON_SAMPLING = { temperature: 1, top_p: 0.95 };
const OTHER_SAMPLING = { temperature: 0.2 };

/** The models whose chat template has the switch. A server that offers neither has no use for it. */
const HAS_THINKING_SWITCH = /nemotron|qwen/i;

/** A role's limit and sampling. The router must think to call tools reliably. The writer need not, and is costly. */
export function chooseParameters(role: Role, modelId: string, mostTokens = Number.POSITIVE_INFINITY) {
  const thinkingOff = role === "writer" && HAS_THINKING_SWITCH.test(modelId);
  return {
    model: modelId,
    max_tokens: Math.min(MOST_TOKENS[role], mostTokens),
    ...(/nemotron/i.test(modelId) ? NEMOTRON_SAMPLING : OTHER_SAMPLING),
    ...(thinkingOff && { chat_template_kwargs: { enable_thinking: false } }),
  };
}

/** What a request can do without, and how a server's refusal names it. Every prompt shows its answer's form too. */
const OPTIONAL = {
  max_tokens: /max_completion_tokens/,
  temperature: /temperature/,
  top_p: /top_p/,
  response_format: /response_format|json_schema/,
  tool_choice: /tool_choice/,
  // Last, and for any refusal: it is not in OpenAI's API, and some servers do not say what they object to.
  chat_template_kwargs: /^/,
};

export type OptionalParameter = keyof typeof OPTIONAL;

/** The parameter of a request that a server has refused, if that is what the error is. */
export function findRefusedParameter(error: unknown, body: object): OptionalParameter | undefined {
  if (!(error instanceof APIError) || (error.status !== 400 && error.status !== 422)) return undefined;
  return (Object.keys(OPTIONAL) as OptionalParameter[]).find(
    (name) => name in body && OPTIONAL[name].test(error.message),
  );
}

/** A request without what its server refuses. The limit on tokens is kept, under OpenAI's newer name. */
export function omitParameters<Body extends { max_tokens: number }>(
  body: Body,
  refused: OptionalParameter[],
): Omit<Body, OptionalParameter> {
  const kept = Object.entries(body).filter(([name]) => !refused.some((one) => one === name));
  const renamed = refused.includes("max_tokens") ? [["max_completion_tokens", body.max_tokens]] : [];
  return Object.fromEntries([...kept, ...renamed]);
}
