import type { Fact } from "../../policy/advice/advice.ts";
import { citeCheck, refusingChecks, type Verdict } from "../../policy/authority/judge.ts";
import type { Proposal } from "../../policy/authority/proposal.ts";
import { approachOf } from "../../policy/conjunction/approach.ts";
import { formatDuration, formatSpeed, formatUtc } from "../../policy/figures.ts";
import { isAdvice } from "../../policy/fleet/actions.ts";
import type { IncidentContext } from "../../policy/incident/context.ts";
import { liveSequence, openOffer } from "../../policy/incident/incident.ts";
import { judgeInContext } from "../../policy/incident/offers.ts";
import { spentMps } from "../../policy/incident/rule-inputs.ts";
import { isInFlight, openVisit } from "../../policy/procedure/sequence.ts";
import { actionFact, type FactContext, keepPresent, vehicleFact } from "./fact.ts";

const optionId = ({ option }: Proposal): string => (option ? `option_${option.kind}` : "proposal");

/** What is on the card, or last was. `wording` can leave out the policy's verdict, which a model is asked to foresee. */
export function proposalFact(
  source: FactContext,
  wording = (proposal: Proposal) => describeOption(source, proposal),
): Fact | undefined {
  const { incident } = source.context;
  if (!incident.offer) return undefined;
  const { proposal, verdict, status } = incident.offer;
  const name = proposal.option ? ` (${source.nameOption(proposal.option.kind)})` : "";
  if (!openOffer(incident))
    return actionFact(
      "proposal",
      `Last proposal${name}, ${status === "open" ? "lapsed" : status}`,
      source.describe(proposal),
    );
  const value = isAdvice(verdict.action) ? verdict.action.replaceAll("_", " ") : wording(proposal);
  return actionFact(optionId(proposal), `Proposed${name}`, value);
}

/** A tier, with the checks that decided it. */
export function describeVerdict({ tier, checks }: Verdict): string {
  const unmet = checks.filter(({ status }) => status !== "passed");
  const reasons = unmet.length > 0 ? unmet : checks.filter(({ rule }) => rule === "A4");
  return `${tier}, because ${reasons.map(citeCheck).join("; ")}`;
}

/** What happens if nobody does anything. Undefined once the incident is over. */
export function describeSilence({ incident, manualLink, locks = [] }: IncidentContext): string | undefined {
  const sequence = liveSequence(incident);
  if (!sequence) return incident.closedAt === undefined ? "nothing is sent" : undefined;
  if (openVisit(sequence)?.asked) return "the procedure stops";
  const isHeld = manualLink || sequence.restored || locks.length > 0 || incident.locked;
  if (!isHeld && !sequence.stopped) return "the authorised commands go ahead";
  const onBoard = sequence.commands.some(isInFlight) ? ", and what is already on board may still run" : "";
  return `Gonogo sends ${isHeld ? "no further step" : "only undos"}${onBoard}`;
}

/** Where the decision stands: its tier, its deadline, what silence does, and what has been sent. */
export function decisionFacts(context: IncidentContext): Fact[] {
  const { incident, now } = context;
  const plan = openOffer(incident)?.proposal.plan;
  const silence = describeSilence(context);
  return keepPresent([
    incident.offer && actionFact("tier", "Tier", describeVerdict(incident.offer.verdict)),
    plan &&
      incident.offer?.verdict.tier !== "refused" &&
      actionFact(
        "deadline",
        "Decide by",
        `${formatUtc(plan.decideBy, now)}, in ${formatDuration(plan.decideBy - now)}`,
      ),
    silence && actionFact("silence", "If nobody answers", silence),
    ...(incident.sequence?.commands ?? []).map(({ name, status, sentAt }) =>
      actionFact(
        `step_${name}`,
        `Step ${name}`,
        `${status}${sentAt ? `, left at ${formatUtc(sentAt, now)}` : ""}`,
      ),
    ),
    incident.declined && actionFact("declined", "Decision", "a person turned the action down"),
    incident.closedAt !== undefined && actionFact("closed", "Closed", formatUtc(incident.closedAt, now)),
  ]);
}

/** Why a proposal cannot be taken now, if it cannot. */
function findObstacle(context: IncidentContext, proposal: Proposal): string | undefined {
  const [refusal] = refusingChecks(judgeInContext(context, proposal).checks);
  if (refusal) return `refused: ${citeCheck(refusal)}`;
  return proposal.plan && context.now >= proposal.plan.decideBy ? "too late to decide" : undefined;
}

/** A proposal, with its deadline or what rules it out. */
export function describeOption({ context, describe }: FactContext, proposal: Proposal): string {
  const { option, plan } = proposal;
  return keepPresent([
    describe(proposal),
    option?.reachesTarget === false && "falls short of the target",
    findObstacle(context, proposal) ?? (plan && `decide by ${formatUtc(plan.decideBy, context.now)}`),
  ]).join("; ");
}

function listOptions({ incident }: IncidentContext) {
  const planning = incident.closedAt === undefined ? approachOf(incident)?.planning : undefined;
  return [...(planning?.proposals ?? []), ...(planning?.dropped ?? [])].flatMap((proposal) =>
    proposal.option ? [{ id: optionId(proposal), kind: proposal.option.kind, proposal }] : [],
  );
}

/** The planner's burns other than the one on the card, and the delta-v that there is for them. */
export function optionFacts(source: FactContext): Fact[] {
  const { incident, vehicle, state } = source.context;
  const approach = approachOf(incident);
  if (!approach) return [];
  const options = listOptions(source.context);
  const card = openOffer(incident)?.proposal;
  const obstacle = approach.planning?.obstacle;
  return keepPresent([
    ...options.map(
      ({ id, kind, proposal }) =>
        id !== (card && optionId(card)) &&
        actionFact(id, `Other option (${source.nameOption(kind)})`, describeOption(source, proposal)),
    ),
    options.length === 0 &&
      actionFact("no_option", "Burns on offer", obstacle ? `none: ${obstacle}` : "none"),
    vehicle?.propulsion &&
      vehicleFact(
        "delta_v",
        "Delta-v left before this incident's burn",
        formatSpeed(vehicle.propulsion.budgetMps - spentMps(state, incident)),
      ),
  ]);
}

/** The ids of the options that a person could still approve. */
export const listOpenOptionIds = (context: IncidentContext): string[] =>
  openOffer(context.incident)
    ? listOptions(context).flatMap(({ id, proposal }) => (findObstacle(context, proposal) ? [] : [id]))
    : [];
