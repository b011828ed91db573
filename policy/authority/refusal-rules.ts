import { burnEnd, type Manoeuvre, manoeuvreSpan, totalDeltaVMps } from "../../physics/avoidance/burn.ts";
import { harmedApproach, worseApproach } from "../../physics/avoidance/side-effects.ts";
import { type Instant, overlaps, type Span } from "../../physics/time.ts";
import { findArgumentProblem } from "../anomaly/remedy-plan.ts";
import { planBurnCommands } from "../conjunction/burn-plan.ts";
import { formatDistance, formatProbability, formatSpeed, formatUtc } from "../figures.ts";
import { BURN, isAdvice } from "../fleet/actions.ts";
import { preparationOf } from "../fleet/burn-preparation.ts";
import type { Activity } from "../fleet/schedule.ts";
import { authorityFor, type Vehicle } from "../fleet/vehicle.ts";
import { fingerprintOf, firstSendAt } from "../procedure/steps.ts";
import { compileRunbook } from "../runbooks/compile.ts";
import { findRunbook } from "../runbooks/runbook.ts";
import { findActivity, moveActivity } from "../schedule/changes.ts";
import { slotFrom } from "../schedule/contacts.ts";
import { OUTAGE_DRIFT } from "../schedule/outages.ts";
import { burnObstacles } from "../schedule/schedule.ts";
import type { Plan, Proposal } from "./proposal.ts";
import { failed, notChecked, passed, type RuleInputs, type RuleResult } from "./rule-inputs.ts";

const NO_BURN = passed("no burn is proposed");
const NO_COMMANDS = passed("nothing is sent");

function inVocabulary({ action, option, remedy }: Proposal, { vehicle }: RuleInputs): RuleResult {
  if (isAdvice(action)) return NO_COMMANDS;
  if (!vehicle) return failed("the vehicle is not in the fleet");
  if (!authorityFor(vehicle, action)) return failed(`${vehicle.name}'s file has no commands for this action`);
  const problem = remedy && findArgumentProblem(vehicle, remedy);
  if (problem) return failed(problem);
  const longestS = (vehicle.propulsion?.maxBurnMin ?? Number.POSITIVE_INFINITY) * 60;
  if (option?.burns.some(({ durationS }) => durationS > longestS))
    return failed("the burn is longer than the thruster allows");
  return passed(`${vehicle.name} has commands for this action`);
}

function verifiedBurn({ action, option, obstacle }: Proposal, { conjunction }: RuleInputs): RuleResult {
  if (action !== BURN) return NO_BURN;
  if (conjunction?.predatesBurn)
    return failed("the warning predates our last burn, so it cannot justify another");
  if (!option) return failed(obstacle ?? "the planner verified no burn");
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
  return passed("verified by propagation, and re-screened for 7 days");
}

function propulsionWorks({ action }: Proposal, { vehicle }: RuleInputs): RuleResult {
  if (action !== BURN) return NO_BURN;
  const status = vehicle?.propulsion?.status ?? "absent";
  return (status === "working" ? passed : failed)(`propulsion is recorded as ${status}`);
}

function inTime(
  { action, plan, option, obstacle }: Proposal,
  { vehicle, now, authorised }: RuleInputs,
): RuleResult {
  if (isAdvice(action)) return NO_COMMANDS;
  const preparation = vehicle && action === BURN ? preparationOf(vehicle) : undefined;
  if (preparation && preparation.takesMin === undefined)
    return failed(preparation.remark ?? `the ${preparation.name} never finishes`);
  if (!plan && obstacle && (option || action !== BURN) && authorityFor(vehicle, action))
    return failed(obstacle);
  if (!vehicle || !plan) return notChecked("there is no plan to time");
  if (option && fingerprintOf(planBurnCommands(vehicle, option.burns)?.steps) !== fingerprintOf(plan.steps)) {
    return failed("the vehicle's file now gives other commands or lead times");
  }
  const runbook = findRunbook(vehicle, action);
  if (runbook && fingerprintOf(compileRunbook(vehicle, runbook, now)) !== fingerprintOf(plan.steps))
    return failed("the runbook's file now gives other steps");
  if (!authorised && now >= plan.decideBy)
    return failed(`the time to send passed at ${formatUtc(plan.decideBy)}`);
  return passed(`the commands can start by ${formatUtc(plan.deadline)}`);
}

function affordable({ action, option }: Proposal, { vehicle, spentMps }: RuleInputs): RuleResult {
  if (action !== BURN) return NO_BURN;
  if (!option || !vehicle?.propulsion) return notChecked("there is no burn to cost");
  const costMps = totalDeltaVMps(option.burns);
  const { capMps, budgetMps } = vehicle.propulsion;
  const leftMps = budgetMps - spentMps;
  if (costMps > capMps) return failed(`${formatSpeed(costMps)} is over the cap of ${formatSpeed(capMps)}`);
  if (costMps > leftMps)
    return failed(`${formatSpeed(costMps)} is more than the ${formatSpeed(leftMps)} left`);
  return passed(
    `${formatSpeed(costMps)} is within the cap of ${formatSpeed(capMps)} and the ${formatSpeed(leftMps)} left`,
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

/** The thrust of each burn that is still to end, with its slip. The rests between burns need not be clear. */
function thrustsLeft(burns: Manoeuvre, { slot }: Plan, now: Instant): Span[] {
  const slip = slot.to - manoeuvreSpan(burns).to;
  return burns
    .map((burn) => ({ from: burn.startAt, to: burnEnd(burn) + slip }))
    .filter(({ to }) => now < to || to === slot.to);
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

function noClash({ action, plan, option, remedy }: Proposal, ruleInputs: RuleInputs): RuleResult {
  const { vehicle, busy, conjunction, authorised, now } = ruleInputs;
  if (isAdvice(action)) return NO_COMMANDS;
  if (ruleInputs.blockedBy)
    return failed(
      `the runbook “${ruleInputs.blockedBy.title}” allows no burn while ${ruleInputs.blockedBy.incidentId} is open`,
    );
  if (!plan || !vehicle) return notChecked("there is no plan to place");
  const slot = authorised ? plan.slot : slotFrom(plan, remedy, now);
  const thrusts = option ? thrustsLeft(option.burns, plan, now) : [];
  const firstAt = option?.burns[0].startAt ?? 0;
  const lead = firstAt - plan.deadline;
  const working = option
    ? thrusts.map(({ from, to }) => ({ from: from === firstAt ? slot.from : from - lead, to }))
    : [slot];
  const blackout = vehicle.blackouts.find((span) => working.some((one) => overlaps(span, one)));
  if (blackout) return failed(`it falls in a blackout: ${blackout.reason}`);
  // Either of two burns changes the geometry that the other was sized for, up to its closest approach.
  // One that is loaded passes ahead counts from then, because it may be out of reach when the other flies.
  const until = (span: Span, tca: Instant, sendAt = span.from) => ({
    from: sendAt,
    to: Math.max(span.to, tca),
  });
  const clash = busy.find(({ span, tca, sendAt }) =>
    tca && conjunction
      ? overlaps(until(span, tca, sendAt), until(slot, conjunction.tca, firstSendAt(plan.steps)))
      : overlaps(span, slot),
  );
  if (clash)
    return failed(`it clashes with the action of ${clash.incidentId}, which is authorised or still armed`);
  const found = thrusts.flatMap((thrust) => thrustHindrance(thrust, vehicle, ruleInputs) ?? []);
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
