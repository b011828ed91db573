import {
  type ChatMessages,
  type Conversation,
  extractJson,
  jsonFormatOf,
  jsonSchemaOf,
} from "../model/conversation.ts";
import { ModelOutage, type Role } from "../model/model.ts";
import { argumentsRequest } from "../prompts.ts";
import type { Tool } from "./tool.ts";

type Signature = Omit<Tool, "call">;

/** A call's arguments as JSON, or what the model said in their place and why that will not do. */
interface CallAttempt {
  said: string;
  rejected?: string;
}

const CUT_OFF = "It was cut off.";

/** Undefined if the server makes no tool calls: vLLM refuses them without its flags, and llama.cpp ignores a forced one. */
async function requestNativeCall(
  conversation: Conversation,
  role: Role,
  { name, description, parameters }: Signature,
  messages: ChatMessages,
): Promise<CallAttempt | undefined> {
  // Small models can loop when a call is forced on them.
  const forced = role !== "router";
  try {
    const { call, text, cutOff } = await conversation.ask(role, {
      messages,
      tools: [{ type: "function", function: { name, description, parameters: jsonSchemaOf(parameters) } }],
      tool_choice: forced ? { type: "function", function: { name } } : "auto",
    });
    const said = call?.arguments ?? text;
    if (call?.name === name && !cutOff) return { said };
    if (!call && forced) return undefined;
    return { said, rejected: cutOff ? CUT_OFF : `That was not a call of ${name}.` };
  } catch (error) {
    if (error instanceof ModelOutage && error.outage.cause === "refused") return undefined;
    throw error;
  }
}

/** Asks for one call of a tool. A server that makes none is from then on asked for the arguments as JSON. */
export async function requestCall(
  conversation: Conversation,
  role: Role,
  tool: Signature,
  messages: ChatMessages,
): Promise<CallAttempt> {
  const native = conversation.makesToolCalls && (await requestNativeCall(conversation, role, tool, messages));
  if (native) return native;
  conversation.makesToolCalls = false;
  const { name, description, parameters } = tool;
  const content = argumentsRequest(name, description, jsonSchemaOf(parameters));
  const { text, cutOff } = await conversation.ask(role, {
    messages: [...messages, { role: "user", content }],
    response_format: jsonFormatOf(name, parameters),
  });
  return { said: extractJson(text) || text, rejected: cutOff ? CUT_OFF : undefined };
}
