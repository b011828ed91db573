import type { ChatCompletionCreateParamsNonStreaming } from "openai/resources/chat/completions";
import type { ModelFailure } from "../../policy/advice/advice.ts";

/** The router makes tool calls, the investigator plans, assesses and answers, and the writer writes for people. */
export type Role = "router" | "investigator" | "writer";

export type ModelRequest = Pick<
  ChatCompletionCreateParamsNonStreaming,
  "messages" | "tools" | "tool_choice" | "response_format"
>;

export interface ModelReply {
  /** The id that was asked for. What the server calls itself is outside text. */
  model: string;
  /** Without any reasoning. */
  text: string;
  call?: { name: string; arguments: string };
  /** It ran out of tokens, so nothing in it can be used. */
  cutOff: boolean;
  inputTokens: number;
  outputTokens: number;
  costUsd: number;
}

/** A live server or a recording of one. Throws `ModelOutage` if there is no reply to be had. */
export type Model = (role: Role, request: ModelRequest, signal: AbortSignal) => Promise<ModelReply>;

/** Ends a piece of work from any depth. Whoever began the work turns it back into a value. */
export class ModelOutage extends Error {
  readonly outage: ModelFailure;

  constructor(cause: ModelFailure["cause"], detail: string) {
    super(detail);
    this.outage = { cause, detail: detail.slice(0, 500) };
  }
}

/** Runs work that needs a model, and gives `instead` its outage if there is one. */
export async function catchOutage<Result>(
  work: () => Promise<Result>,
  instead: (outage: ModelFailure) => Result,
): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof ModelOutage) return instead(error.outage);
    throw error;
  }
}
