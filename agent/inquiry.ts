import { z } from "zod";
import { type ChatMessages, type Conversation, jsonSchemaOf, withObjection } from "./model/conversation.ts";
import { ModelOutage, type Role } from "./model/model.ts";
import { argumentsRequest, GROUND_RULES, planRequest, ROUTING } from "./prompts.ts";
import type { Tool } from "./tools/tool.ts";
import type { KnownText } from "./trust/evidence.ts";

const ROUNDS = 2;
const STEPS_A_ROUND = 4;
const CUT_OFF = "It was cut off.";

interface Opening {
  facts: string[];
  outside: { names: string[]; text: object };
}

interface Rejection {
  said: string;
  rejected: string;
}

/** A model that cannot plan may still be of use on the facts that it has. */
function noPlan(error: unknown): { steps: never[] } {
  if (error instanceof ModelOutage && error.outage.cause === "garbled") return { steps: [] };
  throw error;
}

/** What a model knows about one matter. It grows only by what tools return. */
export class Inquiry {
  readonly evidence: KnownText;
  /** The tools that gave a result, in order. */
  readonly steps: string[] = [];
  readonly #conversation: Conversation;
  readonly #outside: object;
  /** Some servers, llama.cpp among them, ignore a named tool_choice but do hold a reply to a schema. */
  #makesCalls = true;

  constructor(conversation: Conversation, { facts, outside }: Opening) {
    this.#conversation = conversation;
    this.#outside = outside.text;
    this.evidence = { texts: [...facts], names: outside.names };
  }

  /** All that is known, and then a task. What changes comes last, so that a server can cache the rest. */
  messages(task: string): ChatMessages {
    const facts = this.evidence.texts.join("\n");
    return [
      { role: "system", content: GROUND_RULES },
      {
        role: "user",
        content: `OUTSIDE\n${JSON.stringify(this.#outside)}\n\nFACTS\n${facts}\n\nTASK\n${task}`,
      },
    ];
  }

  /** The investigator plans, sees the results, and may plan once more. */
  async gather(aim: string, tools: Tool[]): Promise<void> {
    const step = z.object({ tool: z.enum(tools.map(({ name }) => name)), purpose: z.string() });
    const plan = z.object({ steps: z.array(step).max(2 * STEPS_A_ROUND) });
    const menu = tools.map(({ name, description }) => `- ${name}: ${description}`).join("\n");
    const tried = new Set<string>();
    for (let round = 0; round < ROUNDS; round++) {
      const known = this.evidence.texts.length;
      const task = `${aim}\n${planRequest(menu, STEPS_A_ROUND)}`;
      const { steps } = await this.#conversation
        .structured("investigator", this.messages(task), plan)
        .catch(noPlan);
      for (const { tool: name, purpose } of steps.slice(0, STEPS_A_ROUND)) {
        const tool = tools.find((one) => one.name === name);
        if (tool && !tried.has(name + purpose)) await this.#route(tool, purpose.slice(0, 600));
        tried.add(name + purpose);
      }
      if (this.evidence.texts.length === known) return;
    }
  }

  /** The investigator must call a tool, and gets one more try if the call is rejected. */
  async force(tool: Tool, task: string): Promise<void> {
    await this.#tryTwice("investigator", tool, this.messages(task));
  }

  /** A rejected call is not a finished step: the router tries again, and then the investigator does. */
  async #route(tool: Tool, purpose: string): Promise<void> {
    const step = `Step: ${tool.name}, ${purpose}`;
    const messages: ChatMessages = [
      { role: "system", content: ROUTING },
      { role: "user", content: step },
    ];
    const last = await this.#tryTwice("router", tool, messages);
    if (last)
      await this.#try(
        "investigator",
        tool,
        this.messages(`${step}\nThe last call was rejected: ${last.rejected}`),
      );
  }

  async #tryTwice(role: Role, tool: Tool, messages: ChatMessages): Promise<Rejection | undefined> {
    const first = await this.#try(role, tool, messages);
    return (
      first &&
      this.#try(
        role,
        tool,
        withObjection(messages, first.said, `Rejected: ${first.rejected}\nCall it again.`),
      )
    );
  }

  async #try(role: Role, tool: Tool, messages: ChatMessages): Promise<Rejection | undefined> {
    const { said, rejected } = await this.#callFrom(role, tool, messages);
    const result = rejected ? { rejected } : await tool.call(said);
    if ("rejected" in result) return { said: said || "{}", rejected: result.rejected };
    this.steps.push(tool.name);
    this.evidence.texts.push(...result.lines.filter((line) => !this.evidence.texts.includes(line)));
    return undefined;
  }

  /** A call's arguments, or what was said in their place. */
  async #callFrom(
    role: Role,
    tool: Tool,
    messages: ChatMessages,
  ): Promise<{ said: string; rejected?: string }> {
    const { name, description } = tool;
    const schema = jsonSchemaOf(tool.parameters);
    if (this.#makesCalls) {
      // Small models can loop when a call is forced on them.
      const forced = role !== "router";
      const { call, text, cutOff } = await this.#conversation.ask(role, {
        messages,
        tools: [{ type: "function", function: { name, description, parameters: schema } }],
        tool_choice: forced ? { type: "function", function: { name } } : "auto",
      });
      const said = call?.arguments ?? text;
      if (call?.name === name && !cutOff) return { said };
      if (call || !forced) return { said, rejected: cutOff ? CUT_OFF : `That was not a call of ${name}.` };
      this.#makesCalls = false;
    }
    const { text, cutOff } = await this.#conversation.ask(role, {
      messages: [...messages, { role: "user", content: argumentsRequest(name, description, schema) }],
      response_format: { type: "json_schema", json_schema: { name, schema } },
    });
    return { said: text, rejected: cutOff ? CUT_OFF : undefined };
  }
}
