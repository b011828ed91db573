import { z } from "zod";
import type { ModelUsage } from "../../policy/advice/advice.ts";
import type { Agent } from "../agent.ts";
import { type Model, ModelOutage, type ModelReply, type ModelRequest, type Role } from "./model.ts";

export type ChatMessages = ModelRequest["messages"];

const MOST_TOKENS = 150_000;

export const NOTHING_SPENT: ModelUsage = { models: [], inputTokens: 0, outputTokens: 0, costUsd: 0 };

/** A schema as model servers take it, with every definition inlined. */
export function jsonSchemaOf(schema: z.ZodType): Record<string, unknown> {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, { io: "input", reused: "inline" });
  return rest;
}

/** Asks a server to hold its reply to a schema. */
export const jsonFormatOf = (name: string, schema: z.ZodType): ModelRequest["response_format"] => ({
  type: "json_schema",
  json_schema: { name, schema: jsonSchemaOf(schema) },
});

/** The object in a reply, without any fence or words around it. */
export const extractJson = (reply: string): string =>
  reply.slice(reply.indexOf("{"), reply.lastIndexOf("}") + 1);

/** A model's JSON, or what to tell the model is wrong with it. */
export function parseReply<Value>(
  schema: z.ZodType<Value>,
  json: string,
): { value: Value } | { error: string } {
  try {
    const result = schema.safeParse(JSON.parse(json));
    return result.success ? { value: result.data } : { error: z.prettifyError(result.error) };
  } catch {
    return { error: "That is not valid JSON." };
  }
}

/** A conversation with the model's last text and our objection to it added. */
export const withObjection = (messages: ChatMessages, said: string, objection: string): ChatMessages => [
  ...messages,
  { role: "assistant", content: said.slice(0, 4000) },
  { role: "user", content: objection },
];

/** One piece of work with a model: bounded in time and tokens, with its cost counted. */
export class Conversation {
  spent = NOTHING_SPENT;
  /** False once the server has refused or ignored a request for a tool call. */
  makesToolCalls = true;
  readonly signal: AbortSignal;
  readonly #model: Model;
  /** Held here, because a time-out that only a combined signal refers to may be collected before it fires. */
  readonly #deadline: AbortSignal;

  constructor({ model, stopping, longestMs }: Agent) {
    this.#model = model;
    this.#deadline = AbortSignal.timeout(longestMs);
    this.signal = AbortSignal.any([stopping, this.#deadline]);
  }

  async ask(role: Role, request: ModelRequest): Promise<ModelReply> {
    if (this.spent.inputTokens + this.spent.outputTokens >= MOST_TOKENS)
      throw new ModelOutage("budget", `this work has used its ${MOST_TOKENS} tokens`);
    const reply = await this.#model(role, request, this.signal);
    const { models, inputTokens, outputTokens, costUsd } = this.spent;
    this.spent = {
      models: [...new Set([...models, reply.model])],
      inputTokens: inputTokens + reply.inputTokens,
      outputTokens: outputTokens + reply.outputTokens,
      costUsd: costUsd + reply.costUsd,
    };
    return reply;
  }

  /** An answer that fits a schema, with one more try if it does not. */
  async structured<Value>(role: Role, messages: ChatMessages, schema: z.ZodType<Value>): Promise<Value> {
    const response_format = jsonFormatOf("answer", schema);
    const attempt = async (messages: ChatMessages) => {
      const { text, cutOff } = await this.ask(role, { messages, response_format });
      const json = extractJson(text);
      return { text, ...(cutOff ? { error: "That was cut off. Be brief." } : parseReply(schema, json)) };
    };
    const first = await attempt(messages);
    if ("value" in first) return first.value;
    const second = await attempt(
      withObjection(messages, first.text, `${first.error}\nAnswer again, in JSON only.`),
    );
    if ("value" in second) return second.value;
    throw new ModelOutage("garbled", second.error);
  }
}
