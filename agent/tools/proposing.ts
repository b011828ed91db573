import { z } from "zod";
import { HOUR, iso, MINUTE } from "../../physics/time.ts";
import { type Fact, formatFact, type ModelSuggestion } from "../../policy/advice/advice.ts";
import { judgeSuggestion } from "../../policy/advice/requests.ts";
import { proposeRemedy } from "../../policy/anomaly/proposals.ts";
import type { Proposal, Remedy } from "../../policy/authority/proposal.ts";
import { approachOf } from "../../policy/conjunction/approach.ts";
import { formatUtc } from "../../policy/figures.ts";
import { ACTIONS, isAdvice, isManoeuvre } from "../../policy/fleet/actions.ts";
import type { NonconformanceDraft } from "../../policy/fleet/record/nonconformance.ts";
import { sameId } from "../../policy/fleet/record/tables.ts";
import type { IncidentContext } from "../../policy/incident/context.ts";
import { findRunbook } from "../../policy/runbooks/runbook.ts";
import { settledActivities } from "../../policy/schedule/schedule.ts";
import { decisionFacts, optionFacts, proposalFact } from "../facts/decision.ts";
import { actionFact, keepPresent } from "../facts/fact.ts";
import { listNotes } from "../facts/vehicle.ts";
import { describeFlaws, resolveIds } from "../prose/cited-text.ts";
import { hasPassage } from "../prose/normalise.ts";
import { screenSentences } from "../prose/sentences.ts";
import { partCalled } from "./reading.ts";
import { defineTool, type Tool, type ToolContext } from "./tool.ts";

/** What an investigation has put forward. The tools write here, and nowhere else. */
export interface Submissions {
  /** The proposal as the model made it, before the policy. */
  asked?: Pick<Asked, "action" | "option" | "expectedTier">;
  suggestion?: ModelSuggestion;
  draft?: NonconformanceDraft;
}

/** How long an action with no deadline of its own stays on offer. */
const OFFER_LASTS = 12 * HOUR;
const MOST_SUMMARY_CHARACTERS = 300;

const asked = z.object({
  action: z.string(),
  expectedTier: z.enum(["auto", "gated", "refused"]).describe("The tier that you expect the policy to give"),
  option: z
    .enum(["planned", "min_dv", "out_of_plane", "latest", "drag"])
    .nullish()
    .describe("For a burn: a verified option"),
  note: z.string().nullish().describe("If a mission note is the reason: its id"),
  activity: z.string().nullish().describe("To shed, defer or retime: a scheduled activity's name"),
  delayMin: z.number().positive().max(10_080).nullish().describe("To defer, retime or downlink"),
  exclusionDeg: z.number().nullish().describe("For a table update"),
});

type Asked = z.infer<typeof asked>;

/** A weak model fills in every field that it is offered, so it is offered only those that apply. */
const askedIn = (context: IncidentContext): z.ZodType<Asked> =>
  asked
    .extend({ action: z.enum([...ACTIONS, ...(context.vehicle?.runbooks ?? []).map(({ name }) => name)]) })
    .omit({
      ...(!approachOf(context.incident) && { option: true }),
      ...(listNotes(context).length === 0 && { note: true }),
    });

const DELAYING: Asked["action"][] = ["burn_retime", "defer_operation", "request_downlink"];

/** Whether the figure that would reach the action's commands, if any, stands in a fact with its unit. */
function isFigureKnown({ action, delayMin, exclusionDeg }: Asked, known: Fact[]): boolean {
  const isStated = (...spellings: string[]) =>
    known.some(({ value, fromOutside }) => !fromOutside && spellings.some((one) => hasPassage(value, one)));
  if (action === "onboard_table_update" && exclusionDeg)
    return isStated(`${exclusionDeg}°`, `${exclusionDeg} deg`, `${exclusionDeg} degrees`);
  return !(DELAYING.includes(action) && delayMin) || isStated(`${delayMin} min`, `${delayMin} minutes`);
}

/** Every value that reaches a command comes from the schedule, or is a figure that a tool returned. */
function remedyFor(
  { vehicle, now }: IncidentContext,
  { action, activity: name, delayMin, exclusionDeg }: Asked,
): Remedy {
  const activity = (vehicle ? settledActivities(vehicle) : [])
    .filter((one) => now < one.from && sameId(one.name, name ?? undefined))
    .sort((a, b) => a.from - b.from)[0];
  const moves = action === "burn_retime" || action === "defer_operation";
  const what = action.replaceAll("_", " ");
  const startAt = (activity?.from ?? now) + (delayMin ?? 0) * MINUTE;
  const remedy = (summary: string, values: Remedy["values"], deadline = now + OFFER_LASTS): Remedy => ({
    action,
    summary,
    values,
    deadline,
    asap: true,
  });
  if (activity && moves && delayMin) {
    const values = { activity: activity.name, wasAt: iso(activity.from), startAt: iso(startAt), delayMin };
    return remedy(
      `moving the ${formatUtc(activity.from, now)} ${activity.name} to ${formatUtc(startAt, now)}`,
      values,
      activity.from,
    );
  }
  if (activity && action === "payload_load_shed" && activity.sheddable) {
    const { name, from, to, powerW } = activity;
    return remedy(
      `shedding the ${formatUtc(from, now)} ${name}`,
      { activity: name, startAt: iso(from), endAt: iso(to), powerW },
      from,
    );
  }
  if (action === "request_downlink" && delayMin && !activity)
    return remedy(`a downlink at ${formatUtc(startAt, now)}`, { startAt: iso(startAt) }, startAt);
  if (action === "onboard_table_update" && exclusionDeg)
    return remedy(`a Sun exclusion of ${exclusionDeg}° on board`, { exclusionDeg });
  const runbook = findRunbook(vehicle, action);
  return remedy(runbook ? `the “${runbook.title}” runbook` : `the action “${what}”`, {});
}

async function proposalFrom({ context, passes }: ToolContext, given: Asked): Promise<Proposal> {
  const { action } = given;
  if (isAdvice(action)) return { action, source: "model" };
  if (!isManoeuvre(action))
    return { ...proposeRemedy(context, remedyFor(context, given), await passes()), action, source: "model" };
  const planning = approachOf(context.incident)?.planning;
  const options = [...(planning?.proposals ?? []), ...(planning?.dropped ?? [])];
  return { ...options.find(({ option }) => option?.kind === given.option), action, source: "model" };
}

const STANDING: Record<ModelSuggestion["standing"], string> = {
  agrees: "is the one on the card",
  offered: "passed the policy, as a recommendation that needs a person's go",
  advice: "is advice that sends nothing, so the card stands",
  overridden: "was overridden by the policy, so the card stands",
};

export function proposeTool(toolContext: ToolContext, known: () => Fact[], outbox: Submissions): Tool {
  const { context } = toolContext;
  return defineTool(
    "propose_action",
    "Puts one action to the policy. It sends nothing.",
    askedIn(context),
    async (given) => {
      const { action, option, expectedTier } = given;
      outbox.asked = { action, option, expectedTier };
      const note = listNotes(context).find(({ id }) => id === given.note)?.text;
      if (given.note && !note) return { rejected: "note must be the id of a mission note, or be left out." };
      if (!isFigureKnown(given, known()))
        return {
          rejected: "delayMin and exclusionDeg must be figures that a tool returned, or be left out.",
        };
      outbox.suggestion = { ...judgeSuggestion(context, await proposalFrom(toolContext, given)), note };
      return keepPresent([
        proposalFact(toolContext),
        ...optionFacts(toolContext).filter(({ id }) => id === `option_${option}`),
        actionFact("model_proposal", "The model's proposal", STANDING[outbox.suggestion.standing]),
        ...decisionFacts(context),
      ]);
    },
  );
}

/** Only where no runbook will draft one from measurements. */
export function draftTools(
  { context: { incident, vehicle } }: ToolContext,
  known: () => Fact[],
  outbox: Submissions,
): Tool[] {
  const record = vehicle?.record;
  if (!record || incident.kind !== "anomaly" || incident.fault.name || incident.nonconformance) return [];
  const draft = defineTool(
    "draft_nonconformance",
    "Drafts a flight nonconformance for a person to accept, if the fault traces to a part.",
    z.object({
      part: z.string().trim().min(2),
      facts: z.array(z.string()).nullish().describe("The ids of the facts that it rests on"),
      summary: z.string().describe("In words alone, with no figure or id"),
    }),
    ({ part: given, facts: ids, summary: words }) => {
      const part = partCalled(record, given);
      if (!part) return { rejected: "There is no such part." };
      const { facts, flaws: unknown } = resolveIds(ids ?? [], known());
      const { text, flaws } = screenSentences(words, MOST_SUMMARY_CHARACTERS);
      if (flaws.length + unknown.length > 0) return { rejected: describeFlaws([...flaws, ...unknown]) };
      if (!text) return { rejected: "The summary is empty." };
      const related = record.nonconformances.filter((one) => sameId(one.part, part.id)).map(({ id }) => id);
      const cited = facts.map((fact) => `${formatFact(fact).replace(/\.$/, "")}. `).join("");
      outbox.draft = { part: part.id, summary: `${cited}Drafted by a model, unchecked: ${text}`, related };
      return [actionFact("draft", "Nonconformance drafted for a person to accept", part.id)];
    },
  );
  return [draft];
}
