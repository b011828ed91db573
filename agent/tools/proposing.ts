import { z } from "zod";
import { HOUR, iso, MINUTE } from "../../physics/time.ts";
import type { ModelSuggestion } from "../../policy/advice/advice.ts";
import { judgeSuggestion } from "../../policy/advice/requests.ts";
import type { NonconformanceDraft, Remedy } from "../../policy/anomaly/finding.ts";
import { proposeRemedy } from "../../policy/anomaly/proposals.ts";
import type { Proposal } from "../../policy/authority/proposal.ts";
import { formatUtc } from "../../policy/figures.ts";
import { ACTIONS, BURN, isAdvice } from "../../policy/fleet/actions.ts";
import { sameId } from "../../policy/fleet/record/tables.ts";
import type { IncidentContext } from "../../policy/incident/context.ts";
import { settledActivities } from "../../policy/schedule/schedule.ts";
import { judged, repairRequest } from "../trust/checked.ts";
import { flawsIn, type KnownText } from "../trust/evidence.ts";
import { normalised, quotes } from "../trust/normalise.ts";
import { partCalled } from "./reading.ts";
import { notesOf, statusLines } from "./situation.ts";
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
const LEAST_QUOTE = 12;

const asked = z.object({
  action: z.enum(ACTIONS),
  expectedTier: z.enum(["auto", "gated", "refused"]).describe("The tier that you expect the policy to give"),
  option: z
    .enum(["planned", "min_dv", "out_of_plane", "latest"])
    .nullish()
    .describe("For a burn: a verified option"),
  noteQuote: z.string().nullish().describe("If a mission note is the reason: its exact words"),
  activity: z.string().nullish().describe("To shed, defer or retime: a scheduled activity's name"),
  delayMin: z.number().positive().max(10_080).nullish().describe("To defer, retime or downlink"),
  exclusionDeg: z.number().nullish().describe("For a table update"),
});

type Asked = z.infer<typeof asked>;

/** A weak model fills in every field that it is offered, so it is offered only those that apply. */
const askedIn = (context: IncidentContext): z.ZodType<Asked> =>
  asked.omit({
    ...(!context.incident.approach && { option: true }),
    ...(notesOf(context).length === 0 && { noteQuote: true }),
  });

const DELAYING: Asked["action"][] = ["burn_retime", "defer_operation", "request_downlink"];

/** The figures that would reach the action's commands. */
function figuresOf({ action, delayMin, exclusionDeg }: Asked): string {
  if (action === "onboard_table_update" && exclusionDeg) return `${exclusionDeg}°`;
  return DELAYING.includes(action) && delayMin ? `${delayMin} min` : "";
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
  return remedy(`the action “${what}”`, {});
}

async function proposalFrom({ context, passes }: ToolContext, given: Asked): Promise<Proposal> {
  const { action } = given;
  if (isAdvice(action)) return { action, source: "model" };
  if (action !== BURN)
    return { ...proposeRemedy(context, remedyFor(context, given), await passes()), action, source: "model" };
  const planning = context.incident.approach?.planning;
  const options = [...(planning?.proposals ?? []), ...(planning?.dropped ?? [])];
  return { ...options.find(({ option }) => option?.kind === given.option), action, source: "model" };
}

const STANDING: Record<ModelSuggestion["standing"], string> = {
  agrees: "Your proposal is the computed one.",
  offered: "Your proposal passed the policy. It is only a recommendation, and needs a person's go.",
  advice: "Your proposal is advice, and sends nothing. The computed proposal stands.",
  overridden: "The policy overrode your proposal. The computed proposal stands.",
};

export function proposeTool(toolContext: ToolContext, evidence: KnownText, outbox: Submissions): Tool {
  const { context } = toolContext;
  return defineTool(
    "propose_action",
    "Puts one action to the policy. It sends nothing.",
    askedIn(context),
    async (given) => {
      const { action, option, expectedTier, noteQuote } = given;
      outbox.asked = { action, option, expectedTier };
      const note = noteQuote ? notesOf(context).find(({ text }) => quotes(text, noteQuote))?.text : undefined;
      if (noteQuote && (!note || normalised(noteQuote).length < Math.min(LEAST_QUOTE, note.length)))
        return { rejected: "noteQuote must be a passage of a mission note, word for word, or be left out." };
      if (flawsIn(figuresOf(given), evidence).length > 0)
        return {
          rejected: "delayMin and exclusionDeg must be figures that a tool returned, or be left out.",
        };
      // The whole note is shown, so that a passage cannot be taken out of its context.
      outbox.suggestion = { ...judgeSuggestion(context, await proposalFrom(toolContext, given)), note };
      return [STANDING[outbox.suggestion.standing], "The computed proposal:", ...statusLines(context)];
    },
  );
}

/** Only where no runbook will draft one from measurements. */
export function draftTools(
  { context: { incident, vehicle } }: ToolContext,
  evidence: KnownText,
  outbox: Submissions,
): Tool[] {
  const record = vehicle?.record;
  if (!record || !incident.fault || incident.fault.name || incident.nonconformance) return [];
  const draft = defineTool(
    "draft_nonconformance",
    "Drafts a flight nonconformance for a person to accept, if the fault traces to a part.",
    z.object({ part: z.string().trim().min(2), summary: z.string() }),
    ({ part: given, summary }) => {
      const part = partCalled(record, given);
      const saying = judged(summary, { evidence, mostCharacters: 300 });
      if (!part) return { rejected: "There is no such part." };
      if (saying.status === "withheld") return { rejected: repairRequest(saying.flaws) };
      const related = record.nonconformances.filter((one) => sameId(one.part, part.id)).map(({ id }) => id);
      outbox.draft = { part: part.id, summary: `Drafted by a model: ${saying.text}`, related };
      return [`A draft on ${part.id} will be shown to the team.`];
    },
  );
  return [draft];
}
