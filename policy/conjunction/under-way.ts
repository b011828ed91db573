import type { Burn, BurnOutcome } from "../../physics/avoidance/burn.ts";
import type { Instant } from "../../physics/time.ts";
import { formatProbability } from "../figures.ts";
import { DRAG } from "../fleet/actions.ts";
import { nameOf } from "../fleet/fleet.ts";
import { type IncidentContext, type InputResult, refuse } from "../incident/context.ts";
import type { NewEvent } from "../incident/events.ts";
import { type Incident, liveSequence } from "../incident/incident.ts";
import type { InputOf } from "../incident/inputs.ts";
import {
  canStop,
  commandedSpell,
  completedBurns,
  heldBurns,
  type Sequence,
  uncertainBurns,
} from "../procedure/sequence.ts";
import { peopleInvolved, stoppableSequence, stopSequence } from "../procedure/stopping.ts";
import { approachOf, type RestOfManoeuvre } from "./approach.ts";

// A manoeuvre of several burns, once some have flown. Half of one can leave the vehicle nearer than none, so the rest
// is cancelled without a person's word only if it would do harm.

/** The sequence of a manoeuvre that has flown a burn and goes on. */
export function begunSequence(incident: Incident): Sequence | undefined {
  const sequence = liveSequence(incident);
  return sequence && !sequence.stopped && completedBurns(sequence).length > 0 ? sequence : undefined;
}

/** The same, or that of a spell of drag that has started. What is left of either is checked, and no longer the whole. */
export function findPartlyFlown({
  incident,
  now,
}: Pick<IncidentContext, "incident" | "now">): Sequence | undefined {
  const sequence = liveSequence(incident);
  const isInSpell = !sequence?.stopped && uncertainBurns(sequence, now).some(({ isDrag }) => isDrag);
  return isInSpell ? sequence : begunSequence(incident);
}

/** The burns still to fly that a new message can no longer be checked against before they go ahead. */
export function listCommittedBurns(incident: Incident, now: Instant): Burn[] {
  const sequence = liveSequence(incident);
  if (!sequence || sequence.stopped) return [];
  // A planned burn is screened again for as long as it can be stopped.
  const hasBegun =
    uncertainBurns(sequence, now).length > 0 || (approachOf(incident) && begunSequence(incident));
  if (canStop(sequence) && !hasBegun) return [];
  const spell = commandedSpell(sequence);
  return spell ? [spell] : heldBurns(sequence);
}

/** The last check of the burns that are still to come. */
export const restOf = (incident: Incident): RestOfManoeuvre | undefined =>
  liveSequence(incident) && !incident.sequence?.stopped ? approachOf(incident)?.planning?.rest : undefined;

/** Whether an outcome is worse than the approval was given for: the target, or else the best that there was. */
export function isWorseThanApproved({ fleet, incident }: IncidentContext, { pc }: BurnOutcome): boolean {
  const approved = incident.offer?.proposal.option;
  return pc > Math.max(fleet.risk.targetPc, approved && !approved.reachesTarget ? approved.outcome.pc : 0);
}

/** What follows from a check of the rest. People are paged when it first falls short, and if it must then be replaced. */
export function judgeRest(
  context: IncidentContext,
  sequence: Sequence,
  planned: NewEvent,
  { rest, rechecked: option }: InputOf<"receivePlannerResult">,
): NewEvent[] {
  if (!rest || !option) return [planned];
  const page = peopleInvolved(context, sequence);
  if (rest.fallsShort && rest.ifContinued.pc >= rest.ifStopped.pc && stoppableSequence(context)) {
    const [continued, stopped] = [rest.ifContinued, rest.ifStopped].map(({ pc }) => formatProbability(pc));
    const reason = `the ${sequence.proposal.action === DRAG ? "rest of the spell" : "remaining burns"} would leave Pc at ${continued}, and stopping leaves it at ${stopped}`;
    return [planned, { ...stopSequence(context, sequence, { cause: "lapsed", reason }), page }];
  }
  const before = restOf(context.incident);
  const isNews =
    rest.fallsShort && (!before?.fallsShort || (rest.topUp?.replaces && !before.topUp?.replaces));
  return [isNews ? { ...planned, page } : planned, { type: "Upheld", option }];
}

/** Unlike an abort this turns nothing down, so a top-up is proposed as soon as nothing is armed. */
export function replaceRest(context: IncidentContext, { by }: InputOf<"replaceRest">): InputResult {
  const sequence = begunSequence(context.incident);
  if (!sequence || !restOf(context.incident)?.topUp)
    return refuse("stale", "No top-up is wanted in place of these burns now. Check the card.");
  if (!canStop(sequence))
    return refuse("too_late", "Too late: no stop can reach the vehicle before the last burn ends.");
  const reason = `${nameOf(context.fleet, by)} cancelled the remaining burns to make room for a top-up`;
  return [stopSequence(context, sequence, { cause: "lapsed", reason, by })];
}
