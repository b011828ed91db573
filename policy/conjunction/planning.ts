import type { BurnOutcome } from "../../physics/avoidance/burn.ts";
import type { BurnOption } from "../../physics/avoidance/planner.ts";
import type { ScreenedOption } from "../../physics/avoidance/side-effects.ts";
import { DAY, HOUR, type Instant, MINUTE, type Span } from "../../physics/time.ts";
import type { Proposal } from "../authority/proposal.ts";
import { formatProbability } from "../figures.ts";
import { BURN, DRAG } from "../fleet/actions.ts";
import {
  contextAfter,
  due,
  type IncidentContext,
  type InputResult,
  refuse,
  type Timer,
} from "../incident/context.ts";
import type { NewEvent } from "../incident/events.ts";
import { awaitsPlanning, type Incident, liveSequence, openOffer } from "../incident/incident.ts";
import type { InputOf } from "../incident/inputs.ts";
import { judgeInContext, makeOffer, REPLANNING, refuseByPolicy } from "../incident/offers.ts";
import type { Sequence } from "../procedure/sequence.ts";
import { stoppableSequence, stopSequence } from "../procedure/stopping.ts";
import { describeLateContact } from "../schedule/bookings.ts";
import { fitToPasses } from "../schedule/contacts.ts";
import { approachOf, governingAssessment, type Planning, type RestOfManoeuvre } from "./approach.ts";
import { type CdmAssessment, isCalm } from "./assessment.ts";
import { THINKING_MIN } from "./burn-limits.ts";
import { planBurnCommands } from "./burn-plan.ts";
import { fellShort, listEarlierBurns } from "./earlier-burns.ts";
import { bookingStartsAt } from "./late-contact.ts";
import { findCoveringBurn, planningBasis } from "./other-conjunctions.ts";
import { answerOwnBurn } from "./own-burn.ts";
import { listOtherSeries } from "./series.ts";
import { findPartlyFlown, judgeRest, listCommittedBurns } from "./under-way.ts";
import { describeWorsening } from "./urgency.ts";
import { isOnWatchList } from "./watch-list.ts";

// From the planner's options to the one proposal on the card.

/** After this many proposals have expired, the latest burn is offered rather than one more in between. */
const PATIENCE = 2;

/** The wait before a failed planner is tried again. It doubles with each failure. */
const RETRY_WAIT = { first: 2 * MINUTE, longest: HOUR };
/** No approval is taken while the planner runs, so it is not retried this close to a deadline. */
const NO_RETRY_BEFORE_DEADLINE = 5 * MINUTE;

export interface PlannerResult {
  options: ScreenedOption[];
  /** Those that the re-screen ruled out. */
  dropped?: ScreenedOption[];
  passes?: Span[];
  /** Those that reach the target and lack only a contact, if none of `options` reaches it. */
  needingContact?: ScreenedOption[];
  /** The burn that an engineer entered, against the newest data. */
  own?: { option: ScreenedOption; passes?: Span[] };
  /** Why there are none. */
  obstacle?: string;
  /** The risk once the burns that the message lacks are added to it. */
  withBurns?: BurnOutcome;
  /** The authorised burn against the newest data. */
  rechecked?: ScreenedOption;
  rest?: RestOfManoeuvre;
  /**
   * If only the search failed, `options` are the earlier ones that still work with the newest data.
   * If everything failed, there are none, and nothing was checked.
   */
  failed?: "search" | "everything";
}

function byPreference(incident: Incident, proposals: Proposal[]): Proposal[] {
  const order: BurnOption["kind"][] = ["planned", "min_dv", "out_of_plane", "latest", "own"];
  if (incident.expiries >= PATIENCE) order.unshift("latest");
  const rank = ({ option }: Proposal) => (option ? order.indexOf(option.kind) : order.length);
  return proposals.toSorted((a, b) => rank(a) - rank(b));
}

export function proposeBurn(
  { vehicle, now }: IncidentContext,
  option: ScreenedOption,
  passes: Span[] | undefined,
): Proposal {
  const direct = vehicle && planBurnCommands(vehicle, option.burns);
  const plan = direct && passes ? fitToPasses(direct, passes, now) : direct;
  return {
    action: option.kind === "drag" ? DRAG : BURN,
    source: "runbook",
    option,
    plan,
    obstacle: plan ? undefined : "no pass can carry its commands",
  };
}

/** A proposal that could not be checked again. With a check left open, only a person can authorise it. */
function markUnchecked({ option, ...proposal }: Proposal): Proposal {
  const reason = "the planner failed, so this burn was checked against earlier data only";
  return { ...proposal, option: option && { ...option, rescreen: { status: "not_screened", reason } } };
}

/** A burn flown for another approach can clear a message that came too late to be planned with it. */
function coverByFlownBurn(
  context: IncidentContext,
  warning: CdmAssessment,
  { withBurns }: InputOf<"receivePlannerResult">,
): Planning["cover"] {
  if (!withBurns || withBurns.pc > context.fleet.risk.targetPc || warning.level === "unknown")
    return undefined;
  const incidentId = listEarlierBurns(context, warning).findLast(({ isAdded }) => isAdded)?.incidentId;
  return incidentId && incidentId !== context.incident.id
    ? { incidentId, warningId: warning.id, outcome: withBurns }
    : undefined;
}

/** Another incident's burn is checked against the governing message alone, so it cannot answer for a second danger. */
function findCover(
  context: IncidentContext<"conjunction">,
  warning: CdmAssessment,
  input: InputOf<"receivePlannerResult">,
): Pick<Planning, "cover" | "obstacle"> {
  const { state, incident, now } = context;
  const cause = state.incidents.find(
    (one) =>
      warning.isRedWithBurns &&
      one.id !== incident.id &&
      approachOf(one) &&
      listCommittedBurns(one, now).length > 0,
  );
  if (cause) return { obstacle: `it is red with the burns that ${cause.id} has still to fly` };
  const cover = findCoveringBurn(context) ?? coverByFlownBurn(context, warning, input);
  const other = cover && listOtherSeries(incident.approach).find((one) => !isCalm(one));
  if (!other) return { cover };
  return {
    obstacle: `the burn of ${cover.incidentId} clears one series, and was not checked against ${other.messageId} from ${other.originator}`,
  };
}

/** The last whole minute at which a contact can begin and carry one of these options, with the vehicle's margin. */
function findBookBy(context: IncidentContext, options: ScreenedOption[] = []): Instant | undefined {
  const deadlines = options.flatMap((option) => proposeBurn(context, option, undefined).plan?.decideBy ?? []);
  const bookBy = (Math.floor(Math.max(...deadlines) / MINUTE) - (context.vehicle?.marginMin ?? 0)) * MINUTE;
  return context.now < bookBy ? bookBy : undefined;
}

const proposeOwnBurn = (context: IncidentContext, { own }: PlannerResult): Proposal | undefined =>
  own && { ...proposeBurn(context, own.option, own.passes), source: "person" };

function planningFrom(
  context: IncidentContext<"conjunction">,
  warning: CdmAssessment,
  input: InputOf<"receivePlannerResult">,
): Planning {
  const { incident, vehicle, now } = context;
  const proposed = (options: ScreenedOption[] = []) =>
    options.map((option) => proposeBurn(context, option, input.passes));
  const last = incident.approach.planning;
  const found =
    input.failed === "everything" ? (last?.proposals ?? []).map(markUnchecked) : proposed(input.options);
  const own = proposeOwnBurn(context, input);
  const all = [
    ...found.filter(({ option }) => option?.kind !== "own"),
    ...(own && !own.option?.flaw ? [own] : []),
  ];
  const proposals = byPreference(incident, all).filter(({ plan }) => !plan || now < plan.decideBy);
  const bookBy = findBookBy(context, input.needingContact);
  const { cover, obstacle } = findCover(context, warning, input);
  const usualCommitAt = warning.tca - (vehicle?.commitLeadH ?? 0) * HOUR;
  return {
    request: input.request,
    at: now,
    basis: input.basis,
    proposals,
    dropped: proposed(input.dropped),
    withBurns: input.withBurns,
    rest: input.rest,
    cover,
    obstacle: bookBy === undefined ? (input.obstacle ?? obstacle) : describeLateContact(bookBy, now),
    bookBy,
    failures: input.failed && (last?.failures ?? 0) + 1,
    commitAt:
      proposals[0]?.plan?.commitAt ??
      (bookBy === undefined ? usualCommitAt : bookingStartsAt(context, bookBy)),
  };
}

function proposalFor(
  context: IncidentContext,
  warning: CdmAssessment,
  { proposals, dropped, cover, obstacle }: Planning,
): Proposal {
  const usable = proposals.filter((proposal) => judgeInContext(context, proposal).tier !== "refused");
  const before = openOffer(context.incident)?.proposal;
  const chosen =
    before &&
    before.source !== "runbook" &&
    usable.find(({ option }) => option?.kind === before.option?.kind);
  // The planner sizes its own options afresh, but an engineer's burn can stop being enough.
  const isSpoiled =
    chosen && chosen.option?.kind === "own" && before.option?.reachesTarget && !chosen.option.reachesTarget;
  if (chosen && !isSpoiled) return { ...chosen, source: before.source };
  if (!context.vehicle || warning.level === "unknown") return { action: "escalate", source: "runbook" };
  if (warning.level !== "red" || cover || context.now >= warning.tca)
    return { action: "monitor", source: "runbook" };
  const { drag, propulsion } = context.vehicle;
  const action = drag && propulsion?.status !== "working" ? DRAG : BURN;
  const noBurn = obstacle ?? "no burn can be flown in the time left, or none lowers the risk";
  return usable[0] ?? proposals[0] ?? dropped[0] ?? { action, source: "runbook", obstacle: noBurn };
}

/** The highest Pc that a burn leaves by the series that do not govern. */
const findSeriesPc = ({ checked }: ScreenedOption): number =>
  Math.max(0, ...(checked?.series ?? []).map(({ outcome }) => outcome.pc));

/** An approval survives new data while its exact burn still does what it was approved to do. */
function rechecked(
  context: IncidentContext,
  sequence: Sequence,
  { rechecked: option, obstacle }: InputOf<"receivePlannerResult">,
): NewEvent {
  const approved = sequence.proposal.option;
  const { red } = context.fleet.risk;
  // An auto burn lapses for this by rule A3, which pages.
  const wasClear =
    approved && sequence.approvedBy.length > 0 && Math.max(approved.outcome.pc, findSeriesPc(approved)) < red;
  if (option && wasClear && findSeriesPc(option) >= red) {
    const reason = `by another series, this burn leaves Pc at ${formatProbability(findSeriesPc(option))}, which is red`;
    return stopSequence(context, sequence, { cause: "lapsed", reason });
  }
  const limit = Math.max(
    context.fleet.risk.targetPc,
    approved && !approved.reachesTarget ? approved.outcome.pc : 0,
  );
  if (option && option.outcome.pc <= limit) return { type: "Upheld", option };
  const reason = option
    ? `with the new data this burn leaves Pc at ${formatProbability(option.outcome.pc)}, above ${formatProbability(limit)}`
    : `the burn could not be checked against the new data (${obstacle})`;
  return stopSequence(context, sequence, { cause: "lapsed", reason });
}

function wantsProposal(context: IncidentContext<"conjunction">, warning: CdmAssessment): boolean {
  const { incident } = context;
  const { approach, declined, sequence } = incident;
  // An open offer rests on the message before this one, so it is always replaced.
  const flown =
    approach.flown &&
    ((approach.predatesBurn && !fellShort(context, approach)) || isCalm(warning)) &&
    !sequence?.stopped &&
    !openOffer(incident);
  const settled = declined && warning.level === "red" && !describeWorsening(incident, declined);
  return !liveSequence(incident) && !flown && !settled;
}

export function receivePlannerResult(
  context: IncidentContext<"conjunction">,
  input: InputOf<"receivePlannerResult">,
): InputResult {
  const { incident } = context;
  const warning = governingAssessment(incident);
  if (!warning || !awaitsPlanning(incident) || input.request !== incident.approach.planRequest) return [];

  const planning = planningFrom(context, warning, input);
  const fact: NewEvent = { type: "Planned", planning };
  const after = contextAfter(context, fact);
  const begun = findPartlyFlown(context);
  if (begun) return judgeRest(context, begun, fact, input);
  const sequence = stoppableSequence(after);
  if (sequence) return [fact, rechecked(after, sequence, input)];
  const { verdict, offer } = answerOwnBurn(after, proposeOwnBurn(after, input));
  if (offer) return [fact, ...verdict, offer];
  return wantsProposal(context, warning)
    ? [fact, ...verdict, makeOffer(after, proposalFor(after, warning, planning))]
    : [fact, ...verdict];
}

export const viewOptions = ({ incident: { approach } }: IncidentContext<"conjunction">): InputResult =>
  approach.planning && !approach.planning.viewed ? [{ type: "OptionsViewed" }] : [];

/** When to try a failed planner again. */
function retryAt(incident: Incident, { at, failures }: Planning): Instant | undefined {
  // Planning holds commands back, so an authorised burn is left to run.
  if (!failures || liveSequence(incident)) return undefined;
  const nextAt = at + Math.min(RETRY_WAIT.first * 2 ** (failures - 1), RETRY_WAIT.longest);
  const decideBy = openOffer(incident)?.proposal.plan?.decideBy ?? Infinity;
  return nextAt < decideBy - NO_RETRY_BEFORE_DEADLINE ? nextAt : undefined;
}

/**
 * When the first option runs out with no burn on the card, as after a Reject. A burn on the card is planned again
 * when it expires.
 */
function firstLapseAt(incident: Incident, { proposals }: Planning): Instant | undefined {
  if (liveSequence(incident) || openOffer(incident)?.proposal.plan) return undefined;
  const deadlines = proposals.flatMap(({ plan }) => plan?.decideBy ?? []);
  const [firstAt, lastAt] = [Math.min(...deadlines), Math.max(...deadlines)];
  // A new plan leaves time to think, so one made just before the last chance would lose it.
  return lastAt - firstAt > (THINKING_MIN + 1) * MINUTE ? firstAt : undefined;
}

/**
 * Options go stale when the fleet, another approach or the tracker's outages change, when one of them runs out, and
 * after a day, as the catalogue does.
 */
export const replanWhenStale: Timer<"conjunction"> = (context) => {
  const { incident } = context;
  const { approach } = incident;
  const planning = approach.planning;
  if (!planning || planning.request !== approach.planRequest) return undefined;
  if (planning.basis !== planningBasis(context)) return due(context.now, { type: "OptionsOutdated" });
  // The options of a yellow with no card are brought up to date when it gets one.
  if (isOnWatchList(incident) && planning.proposals.length > 0) return undefined;
  const times = [
    retryAt(incident, planning),
    firstLapseAt(incident, planning),
    planning.proposals.length > 0 ? planning.at + DAY : undefined,
  ].filter((at) => at !== undefined);
  return times.length > 0 ? due(Math.min(...times), { type: "OptionsOutdated" }) : undefined;
};

export function chooseOption(
  context: IncidentContext<"conjunction">,
  { by, request, kind }: InputOf<"choose">,
): InputResult {
  const { incident } = context;
  const planning = incident.approach.planning;
  const proposal = planning?.proposals.find(({ option }) => option?.kind === kind);
  if (liveSequence(incident))
    return refuse("not_allowed", "An action is authorised or still armed. Abort it first.");
  if (awaitsPlanning(incident)) return REPLANNING;
  if (!proposal || planning?.request !== request)
    return refuse("stale", "The options have changed. Open them again.");
  const verdict = judgeInContext(context, proposal);
  return verdict.tier === "refused"
    ? refuseByPolicy(verdict)
    : [makeOffer(context, { ...proposal, source: "person" }, by)];
}
