import { totalDeltaVMps } from "../../physics/avoidance/burn.ts";
import { harmedApproach, listRescreenGaps, worseApproach } from "../../physics/avoidance/side-effects.ts";
import { type Instant, overlaps, type Span } from "../../physics/time.ts";
import { findArgumentProblem } from "../anomaly/remedy-plan.ts";
import { planBurnCommands } from "../conjunction/burn-plan.ts";
import { formatDistance, formatProbability, formatSpeed, formatUtc } from "../figures.ts";
import { BURN, DRAG, isAdvice, isManoeuvre } from "../fleet/actions.ts";
import { preparationOf } from "../fleet/burn-preparation.ts";
import type { Activity } from "../fleet/schedule.ts";
import { authorityFor, type Vehicle } from "../fleet/vehicle.ts";
import { commandSteps, fingerprintOf, firstSendAt } from "../procedure/steps.ts";
import { compileRunbook } from "../runbooks/compile.ts";
import { findRunbook } from "../runbooks/runbook.ts";
import { listThrustsLeft, listWorkingSpans } from "../schedule/burn-spans.ts";
import { findActivity, moveActivity } from "../schedule/changes.ts";
import { slotFrom } from "../schedule/contacts.ts";
import { OUTAGE_DRIFT } from "../schedule/outages.ts";
import { burnObstacles } from "../schedule/schedule.ts";
import { checkScreening, checkThrusterLimits } from "./planned-burn-rules.ts";
import { burnsOf, type Proposal } from "./proposal.ts";
import { checkRoomOnBoard } from "./room-on-board.ts";
import { failed, notChecked, passed, type RuleInputs, type RuleResult } from "./rule-inputs.ts";

const NO_BURN = passed("no burn is proposed");
const NO_COMMANDS = passed("nothing is sent");

function inVocabulary(proposal: Proposal, { vehicle, plannedBurn }: RuleInputs): RuleResult {
  const { action, remedy } = proposal;
  if (isAdvice(action)) return NO_COMMANDS;
  if (!vehicle) return failed("the vehicle is not in the fleet");
  if (!authorityFor(vehicle, action)) return failed(`${vehicle.name}'s file has no commands for this action`);
  const problem = remedy && findArgumentProblem(vehicle, remedy);
  if (problem) return failed(problem);
  const longestS = (vehicle.propulsion?.maxBurnMin ?? Number.POSITIVE_INFINITY) * 60;
  if (burnsOf(proposal)?.some(({ durationS, isDrag }) => !isDrag && durationS > longestS))
    return failed("the burn is longer than the thruster allows");
  return (
    (plannedBurn && checkThrusterLimits(plannedBurn)) ??
    passed(`${vehicle.name} has commands for this action`)
  );
}

function verifiedBurn(
  { action, option, obstacle }: Proposal,
  { conjunction, plannedBurn, authorised }: RuleInputs,
): RuleResult {
  if (!isManoeuvre(action)) return NO_BURN;
  if (plannedBurn) return checkScreening(plannedBurn, authorised);
  if (conjunction?.predatesBurn)
    return failed("the warning predates our last burn, so it cannot justify another");
  if (!option) return failed(obstacle ?? "the planner verified no burn");
  if (option.flaw) return failed(option.flaw);
  const { pc = 0, redPc = 0 } = conjunction ?? {};
  const worse = worseApproach(option, pc, redPc);
  if (worse)
    return failed(
      `it would pass ${formatDistance(worse.missM)} from ${worse.name} at ${formatUtc(worse.tca)}, with an assumed Pc of ${formatProbability(worse.pc)}`,
    );
  const harmed = harmedApproach(option, redPc);
  if (harmed)
    return failed(
      `it would raise the Pc of another open approach to ${formatProbability(harmed.outcome.pc)}`,
    );
  if (option.rescreen.status === "not_screened")
    return notChecked(`not re-screened, because ${option.rescreen.reason}`);
  return passed(
    ["verified by propagation, and re-screened for 7 days", ...listRescreenGaps(option.rescreen)].join("; "),
  );
}

function propulsionWorks({ action }: Proposal, { vehicle }: RuleInputs): RuleResult {
  if (action === DRAG)
    return vehicle?.drag
      ? passed("the vehicle can change its drag")
      : failed("the vehicle's file has no drag section");
  if (action !== BURN) return NO_BURN;
  const status = vehicle?.propulsion?.status ?? "absent";
  return (status === "working" ? passed : failed)(`propulsion is recorded as ${status}`);
}

function inTime(proposal: Proposal, { vehicle, now, authorised }: RuleInputs): RuleResult {
  const { action, plan, obstacle } = proposal;
  const burns = burnsOf(proposal);
  if (isAdvice(action)) return NO_COMMANDS;
  const preparation = vehicle && action === BURN ? preparationOf(vehicle) : undefined;
  if (preparation && preparation.takesMin === undefined)
    return failed(preparation.remark ?? `the ${preparation.name} never finishes`);
  if (!plan && obstacle && (burns || action !== BURN) && authorityFor(vehicle, action))
    return failed(obstacle);
  if (!vehicle || !plan) return notChecked("there is no plan to time");
  if (burns && fingerprintOf(planBurnCommands(vehicle, burns)?.steps) !== fingerprintOf(plan.steps)) {
    return failed("the vehicle's file now gives other commands or lead times");
  }
  const runbook = findRunbook(vehicle, action);
  if (runbook && fingerprintOf(compileRunbook(vehicle, runbook, now)) !== fingerprintOf(plan.steps))
    return failed("the runbook's file now gives other steps");
  if (!authorised && now >= plan.decideBy)
    return failed(`the time to send passed at ${formatUtc(plan.decideBy)}`);
  return passed(`the commands can start by ${formatUtc(plan.deadline)}`);
}

function affordable(proposal: Proposal, { vehicle, spentMps }: RuleInputs): RuleResult {
  if (proposal.action === DRAG) return passed("drag costs no delta-v");
  if (proposal.action !== BURN) return NO_BURN;
  const burns = burnsOf(proposal);
  if (!burns || !vehicle?.propulsion) return notChecked("there is no burn to cost");
  const costMps = totalDeltaVMps(burns);
  const { capMps, budgetMps } = vehicle.propulsion;
  const leftMps = budgetMps - spentMps;
  // The cap limits what Gonogo may size for avoidance. A planned burn is the team's own.
  const isCapped = !proposal.burns;
  if (isCapped && costMps > capMps)
    return failed(`${formatSpeed(costMps)} is over the cap of ${formatSpeed(capMps)}`);
  if (costMps > leftMps)
    return failed(`${formatSpeed(costMps)} is more than the ${formatSpeed(leftMps)} left`);
  return passed(
    `${formatSpeed(costMps)} is within ${isCapped ? `the cap of ${formatSpeed(capMps)} and ` : ""}the ${formatSpeed(leftMps)} left`,
  );
}

/** What is in the way of a burn's thrust, or may be. */
function thrustHindrance(
  thrust: Span,
  vehicle: Vehicle,
  { outages, authorised }: RuleInputs,
  moving?: Activity,
): RuleResult | undefined {
  const obstacles = burnObstacles(vehicle, thrust, { outages, moving });
  const [scheduled] = obstacles.burns;
  if (scheduled)
    return failed(`it clashes with the scheduled ${scheduled.name} at ${formatUtc(scheduled.from)}`);
  if (!vehicle.tracker) return undefined;
  // A burn is moved to the very edge of an outage as last fitted, from which the stored prediction may differ.
  const slack = moving ? OUTAGE_DRIFT : 0;
  const outage = obstacles.outages.find(({ from, to }) =>
    overlaps({ from: from + slack, to: to - slack }, thrust),
  );
  if (outage)
    return failed(
      `a star-tracker outage allows no burn from ${formatUtc(outage.from)} to ${formatUtc(outage.to)}`,
    );
  // The slew to a burn's attitude itself upsets the prediction, and must not call the burn off.
  if (authorised) return undefined;
  if (!outages) return notChecked("star-tracker outages have not been predicted yet");
  return outages.status === "unknown"
    ? notChecked(`star-tracker outages cannot be predicted, because ${outages.reason}`)
    : undefined;
}

/** What is in the way of a change to the schedule. A burn's new slot must be as clear as any other burn's. */
function changeHindrance(vehicle: Vehicle, ruleInputs: RuleInputs): RuleResult | undefined {
  const { scheduleChange, busy } = ruleInputs;
  if (!scheduleChange) return undefined;
  const { activity: name, wasAt, startAt } = scheduleChange;
  const activity = findActivity(vehicle.schedule, name, wasAt);
  if (!activity) return failed(`no ${name} is scheduled at ${formatUtc(wasAt)} any more`);
  if (startAt === undefined || !activity.deltaVMps) return undefined;
  const thrust = moveActivity(activity, startAt);
  const [blackout] = burnObstacles(vehicle, thrust, {}).blackouts;
  if (blackout) return failed(`it would move the ${name} into a blackout: ${blackout.reason}`);
  const avoidance = busy.find(({ span, tca }) => tca && overlaps(span, thrust));
  if (avoidance) return failed(`it would move the ${name} onto the burn of ${avoidance.incidentId}`);
  return thrustHindrance(thrust, vehicle, ruleInputs, activity);
}

function noClash(proposal: Proposal, ruleInputs: RuleInputs): RuleResult {
  const { action, plan, remedy } = proposal;
  const { vehicle, busy, conjunction, authorised, now } = ruleInputs;
  if (isAdvice(action)) return NO_COMMANDS;
  if (ruleInputs.blockedBy)
    return failed(
      `the runbook “${ruleInputs.blockedBy.title}” allows no burn while ${ruleInputs.blockedBy.incidentId} is open`,
    );
  if (!plan || !vehicle) return notChecked("there is no plan to place");
  const slot = authorised ? plan.slot : slotFrom(plan, remedy, now);
  const burns = burnsOf(proposal);
  const thrusts = burns ? listThrustsLeft(burns, plan, now) : [];
  const working = burns ? listWorkingSpans(burns, plan, now) : [slot];
  const blackout = vehicle.blackouts.find((span) => working.some((one) => overlaps(span, one)));
  if (blackout) return failed(`it falls in a blackout: ${blackout.reason}`);
  // Either of two burns changes the geometry that the other was sized for, up to its closest approach.
  // One that is loaded passes ahead counts from then, because it may be out of reach when the other flies.
  const until = (span: Span, tca: Instant, sendAt = span.from) => ({
    from: sendAt,
    to: Math.max(span.to, tca),
  });
  const clash = busy.find(({ span, tca, sendAt, working: theirs }) => {
    if (theirs) return theirs.some((other) => working.some((one) => overlaps(other, one)));
    return tca && conjunction
      ? overlaps(until(span, tca, sendAt), until(slot, conjunction.tca, firstSendAt(plan.steps)))
      : overlaps(span, slot);
  });
  if (clash)
    return failed(`it clashes with the action of ${clash.incidentId}, which is authorised or still armed`);
  const crowding = authorised ? undefined : checkRoomOnBoard(commandSteps(plan.steps), vehicle, busy);
  if (crowding) return crowding;
  // A spell of drag needs no fine pointing, so the star tracker does not bear on it.
  const pointed = action === DRAG ? { ...vehicle, tracker: undefined } : vehicle;
  const found = thrusts.flatMap((thrust) => thrustHindrance(thrust, pointed, ruleInputs) ?? []);
  const hindrance =
    found.find(({ status }) => status === "failed") ?? found[0] ?? changeHindrance(vehicle, ruleInputs);
  return hindrance ?? passed("no blackout and no other action is in the way");
}

/** If one of these fails, nobody can approve the proposal. */
export const REFUSAL_RULES = {
  R1: inVocabulary,
  R2: verifiedBurn,
  R3: propulsionWorks,
  R4: inTime,
  R5: affordable,
  R6: noClash,
};
