import { z } from "zod";
import { type Fact, formatFact, type ModelText } from "../policy/advice/advice.ts";
import { faultOf } from "../policy/anomaly/fault.ts";
import { governingAssessment } from "../policy/conjunction/approach.ts";
import { formatUtc } from "../policy/figures.ts";
import type { IncidentContext } from "../policy/incident/context.ts";
import { mergeFacts } from "./facts/fact.ts";
import { type ChatMessages, type Conversation, withObjection } from "./model/conversation.ts";
import { ModelOutage, type Role } from "./model/model.ts";
import { citedForm, GROUND_RULES, planRequest, ROUTING } from "./prompts.ts";
import { askForCitedText } from "./prose/cited-text.ts";
import { requestCall } from "./tools/calling.ts";
import type { Tool } from "./tools/tool.ts";

const ROUNDS = 2;
const STEPS_A_ROUND = 4;

const ALERTS_SHOWN = 4;

interface Opening {
  heading: string;
  facts: Fact[];
  /** Text that somebody else wrote. A model may read it, and cannot cite it. */
  outside: object;
}

/** Opens an inquiry into an incident. A CDM's comments are not shown to a model at all. */
export function openInquiry(
  conversation: Conversation,
  { incident, vehicle, now }: IncidentContext,
  facts: Fact[],
  moreOutside: object = {},
): Inquiry {
  const alerts = faultOf(incident)
    ?.alerts.slice(0, ALERTS_SHOWN)
    .map(({ summary }) => summary.slice(0, 600));
  return new Inquiry(conversation, {
    heading: `It is ${formatUtc(now)}.${vehicle ? ` Incident ${incident.id} on ${vehicle.name}.` : ""}`,
    facts,
    outside: { otherObject: governingAssessment(incident)?.other.name, alerts, ...moreOutside },
  });
}

const listFact = (fact: Fact): string => `[${fact.id}] ${fact.fromOutside ? fact.label : formatFact(fact)}`;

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
  facts: Fact[];
  /** The tools that gave a result, in order. */
  readonly steps: string[] = [];
  readonly #conversation: Conversation;
  readonly #heading: string;
  readonly #outside: object;

  constructor(conversation: Conversation, { heading, facts, outside }: Opening) {
    this.#conversation = conversation;
    this.#heading = heading;
    this.#outside = outside;
    this.facts = facts;
  }

  /** All that is known, and then a task. What changes comes last, so that a server can cache the rest. */
  messages(task: string): ChatMessages {
    const facts = [this.#heading, ...this.facts.map(listFact)].join("\n");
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
      const known = this.facts.length;
      const task = `${aim}\n${planRequest(menu, STEPS_A_ROUND)}`;
      const { steps } = await this.#conversation
        .structured("investigator", this.messages(task), plan)
        .catch(noPlan);
      for (const { tool: name, purpose } of steps.slice(0, STEPS_A_ROUND)) {
        const tool = tools.find((one) => one.name === name);
        if (tool && !tried.has(name + purpose)) await this.#route(tool, purpose.slice(0, 600));
        tried.add(name + purpose);
      }
      if (this.facts.length === known) return;
    }
  }

  /** The investigator must call a tool, and gets one more try if the call is rejected. */
  async force(tool: Tool, task: string): Promise<void> {
    await this.#tryTwice("investigator", tool, this.messages(task));
  }

  /** A text for people that cites what is known, and may prefer one of some options. */
  write(role: Role, task: string, optionIds: string[] = []): Promise<ModelText> {
    const choices = optionIds.length > 1 ? optionIds : [];
    const messages = this.messages(`${task}\n${citedForm(choices.length > 0)}`);
    return askForCitedText(this.#conversation, role, messages, { facts: this.facts, optionIds: choices });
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
    this.facts = mergeFacts(this.facts, result);
    return undefined;
  }
}
