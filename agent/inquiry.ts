import { z } from "zod";
import { type ChatMessages, type Conversation, withObjection } from "./model/conversation.ts";
import { ModelOutage, type Role } from "./model/model.ts";
import { GROUND_RULES, planRequest, ROUTING } from "./prompts.ts";
import { requestCall } from "./tools/calling.ts";
import type { Tool } from "./tools/tool.ts";
import type { KnownText } from "./trust/evidence.ts";

const ROUNDS = 2;
const STEPS_A_ROUND = 4;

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
    const { said, rejected } = await requestCall(this.#conversation, role, tool, messages);
    const result = rejected ? { rejected } : await tool.call(said);
    if ("rejected" in result) return { said: said || "{}", rejected: result.rejected };
    this.steps.push(tool.name);
    this.evidence.texts.push(...result.lines.filter((line) => !this.evidence.texts.includes(line)));
    return undefined;
  }
}
