import type { ModelText, RankedCause } from "../policy/advice/advice.ts";
import { rankCauses } from "./causes.ts";
import { optionFacts, proposalFact } from "./facts/decision.ts";
import { eventFacts, isUnknownAlert } from "./facts/event.ts";
import { keepPresent } from "./facts/fact.ts";
import { noteFacts } from "./facts/vehicle.ts";
import { openInquiry } from "./inquiry.ts";
import type { Conversation } from "./model/conversation.ts";
import { catchOutage } from "./model/model.ts";
import { ASSESSMENT, INVESTIGATION, PROPOSAL } from "./prompts.ts";
import { draftTools, proposeTool, type Submissions } from "./tools/proposing.ts";
import { readingTools } from "./tools/reading.ts";
import type { ToolContext } from "./tools/tool.ts";

export interface Investigation extends Submissions {
  assessment: ModelText;
  causes?: RankedCause[];
  steps: string[];
}

/** Looks into an incident, puts one proposal to the policy, and assesses it knowing the verdict. */
export async function investigate(
  conversation: Conversation,
  toolContext: ToolContext,
): Promise<Investigation> {
  const { context } = toolContext;
  // No other part of Gonogo reads a note, so reading it is not left to the plan.
  const notes = noteFacts(context);
  const opening = keepPresent([
    ...eventFacts(toolContext),
    proposalFact(toolContext, toolContext.describe),
    ...(notes.length > 0 ? [...notes, ...optionFacts(toolContext)] : []),
  ]);
  const inquiry = openInquiry(conversation, context, opening);
  const known = () => inquiry.facts;
  const outbox: Submissions = {};
  const assessment = await catchOutage(
    async () => {
      await inquiry.gather(INVESTIGATION, [
        ...readingTools(toolContext),
        ...draftTools(toolContext, known, outbox),
      ]);
      await inquiry.force(proposeTool(toolContext, known, outbox), PROPOSAL);
      return inquiry.write("investigator", ASSESSMENT);
    },
    (outage): ModelText => ({ status: "unavailable", ...outage }),
  );
  const wantsCauses = assessment.status === "checked" && isUnknownAlert(context.incident);
  return {
    ...outbox,
    assessment,
    causes: wantsCauses ? await rankCauses(conversation, inquiry) : undefined,
    steps: inquiry.steps,
    draft: assessment.status === "checked" ? outbox.draft : undefined,
  };
}
