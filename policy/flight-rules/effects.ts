import { chargeAfterShedding } from "../../physics/subsystems/shedding.ts";
import { type Series, splitAt, valueAt } from "../../physics/telemetry/series.ts";
import { type Instant, MINUTE, SECOND } from "../../physics/time.ts";
import { planRemedy } from "../anomaly/remedy-plan.ts";
import { type Action, takesValues } from "../fleet/actions.ts";
import { valueOn } from "../fleet/as-built.ts";
import { hasPasses } from "../fleet/schedule.ts";
import type { Vehicle } from "../fleet/vehicle.ts";
import { edgesOf, isWithin, type ReadingLimits, type Step } from "../procedure/steps.ts";
import { findRunbook } from "../runbooks/runbook.ts";
import { actionsOf, fieldsOf } from "./rule.ts";
import { CHARGE_SOURCE, type RuleField } from "./vocabulary.ts";

// What a rule's action does to a recorded channel. The charge follows from the loads that it sheds. For any other
// channel all that is known is the reading that completes one of its commands.

/** One action on one vehicle, in one recording. */
export interface Trial {
  vehicle: Vehicle;
  action: Action;
  answerMin: number;
  /** A channel's samples, by its own name. */
  read(source: string): Series;
}

/** A channel as recorded, and as it would be with the action. */
export interface Effect {
  field: RuleField;
  without: Series;
  /** From the go until the action has its effect, in milliseconds. */
  takes: number;
  /** What the model rests on, as a clause. */
  basis: string;
  landingAt(at: Instant): Series;
}

/** A rule carries no arguments, so an action that needs any has no steps for it. */
const stepsOf = (vehicle: Vehicle, action: Action): Step[] =>
  takesValues(action)
    ? []
    : (planRemedy(vehicle, { action, summary: action, values: {}, deadline: 0, asap: true }, 0)?.steps ?? []);

const loadsShedBy = ({ flightRules }: Vehicle, action: Action) =>
  flightRules?.loads.filter(({ shedBy }) => shedBy.includes(action)) ?? [];

const shedsFor = (vehicle: Vehicle, action: Action, { source }: RuleField): boolean =>
  source === CHARGE_SOURCE && !!vehicle.battery && loadsShedBy(vehicle, action).length > 0;

const evidenceOf = (step: Step): (ReadingLimits & { says: string }) | undefined =>
  step.kind === "command" && step.evidence.kind === "reading" ? step.evidence : undefined;

/** Whether a command is done only when the field is held back from one of its limits. */
function restrains(step: Step, { source, min, max }: RuleField): boolean {
  const evidence = evidenceOf(step);
  if (evidence?.field !== source) return false;
  return (
    (max !== undefined && evidence.atMost !== undefined) ||
    (min !== undefined && evidence.atLeast !== undefined)
  );
}

export const listLimitedFields = (vehicle: Vehicle): RuleField[] =>
  [...fieldsOf(vehicle).values()].filter(({ min, max }) => min !== undefined || max !== undefined);

/** The fields with a limit that an action bears on. */
export function listProtectedFields(vehicle: Vehicle, action: Action): RuleField[] {
  const steps = stepsOf(vehicle, action);
  return listLimitedFields(vehicle).filter(
    (field) =>
      steps.length > 0 && (shedsFor(vehicle, action, field) || steps.some((step) => restrains(step, field))),
  );
}

/** A vehicle that is heard only in passes must say how long it can go unheard. */
export const lacksContactGap = (vehicle: Vehicle): boolean =>
  hasPasses(vehicle) && !vehicle.flightRules?.contactGapMin;

/** The actions with which some rule could pass. */
export const listViableActions = (vehicle: Vehicle): Action[] =>
  actionsOf(vehicle).filter((action) => listProtectedFields(vehicle, action).length > 0);

/** Why no rule for this vehicle can pass, if none can. */
export function findRuleObstacle(vehicle: Vehicle): string | undefined {
  if (listViableActions(vehicle).length === 0)
    return `No action of ${vehicle.name} bears on a limit, so no rule can pass. Give a channel a min or a max, and write a runbook with a doneWhen on that channel.`;
  return lacksContactGap(vehicle)
    ? `${vehicle.name} is commanded in passes, so a rule needs flightRules.contactGapMin in its file.`
    : undefined;
}

/** The channels that a simulation of this action reads, besides the rule's own. */
export function listChannelsRead(vehicle: Vehicle, action: Action): string[] {
  const fields = fieldsOf(vehicle);
  return [
    ...listLimitedFields(vehicle).map(({ source }) => source),
    ...loadsShedBy(vehicle, action).flatMap(({ onWhile = "" }) => fields.get(onWhile)?.source ?? []),
    ...stepsOf(vehicle, action).flatMap((step) => (step.kind === "check" ? step.condition.field : [])),
  ];
}

/** A step on the way that the action takes, and when it is over, in milliseconds from the go. */
interface Passage {
  step: Step;
  doneAfter: number;
  /** It is a check whose channel was not recorded. */
  isAssumed?: boolean;
}

const clampTo = (value: number, { atLeast = -Infinity, atMost = Infinity }: ReadingLimits): number =>
  Math.min(atMost, Math.max(atLeast, value));

/** The names of the steps from which a wanted one can be reached. Every edge leads to a later step. */
function findStepsLeadingTo(steps: Step[], isWanted: (step: Step) => boolean): Set<string> {
  const leading = new Set<string>();
  for (const step of steps.toReversed()) {
    const onward = step.kind === "check" ? edgesOf(step) : [step.next];
    if (isWanted(step) || onward.some((name) => leading.has(name))) leading.add(step.name);
  }
  return leading;
}

/**
 * The way through an action if every command works. A check reads the recording, as the commands before it have
 * changed it. One that has nothing to read goes toward a wanted step.
 */
function followSteps(trial: Trial, goAt: Instant, isWanted: (step: Step) => boolean): Passage[] {
  const { vehicle, action, answerMin, read } = trial;
  const steps = stepsOf(vehicle, action);
  const leading = findStepsLeadingTo(steps, isWanted);
  // A runbook decides each step from what it has heard of the last, which may take until the next pass.
  const gapMin = findRunbook(vehicle, action) ? (vehicle.flightRules?.contactGapMin ?? 0) : 0;
  const way: Passage[] = [];
  let [next, elapsed] = [steps[0]?.name, 0];
  for (const step of steps) {
    if (step.name !== next) continue;
    if (step.kind === "check") {
      const { condition } = step;
      const recorded = valueAt(read(condition.field), goAt + elapsed);
      const set = way.map((one) => evidenceOf(one.step)).findLast((one) => one?.field === condition.field);
      const reading = set ? clampTo(recorded ?? set.atLeast ?? set.atMost ?? 0, set) : recorded;
      const holds = reading === undefined ? !leading.has(step.next) : isWithin(reading, condition);
      next = holds ? step.ifTrue : step.next;
      way.push({ step, doneAfter: elapsed, isAssumed: reading === undefined });
      continue;
    }
    if (elapsed > 0 && step.kind === "command") elapsed += gapMin * MINUTE;
    elapsed +=
      step.kind === "command" ? vehicle.uplinkMin * MINUTE + step.takesS * SECOND : answerMin * MINUTE;
    next = step.next;
    way.push({ step, doneAfter: elapsed });
  }
  return way;
}

const describeAssumptions = (way: Passage[]): string =>
  way
    .filter(({ isAssumed }) => isAssumed)
    .map(({ step }) => `, if the check ${step.name} leads there: its channel was not recorded`)
    .join("");

/** Why an action's effect cannot be worked out: a channel was not recorded, or its way leads elsewhere. */
type NoEffect = { missing: string[] } | { way: string[] };

const nameSteps = (way: Passage[]): NoEffect => ({ way: way.map(({ step }) => step.name) });

function modelShedding(trial: Trial, field: RuleField, goAt: Instant): Effect | NoEffect {
  const { vehicle, action, read } = trial;
  const { battery } = vehicle;
  const way = followSteps(trial, goAt, ({ kind }) => kind === "command");
  const last = way.findLast(({ step }) => step.kind === "command");
  if (!battery || !last) return nameSteps(way);
  const fields = fieldsOf(vehicle);
  const loads = loadsShedBy(vehicle, action).map(({ powerW, onWhile }) => ({
    powerW,
    onWhile,
    on: onWhile ? read(fields.get(onWhile)?.source ?? onWhile) : undefined,
  }));
  const missing = loads.flatMap(({ onWhile, on }) => (onWhile && on?.length === 0 ? onWhile : []));
  if (missing.length > 0) return { missing };
  const capacityWh = battery.voltageV * valueOn("as_built", battery.capacityAh);
  const without = read(field.source);
  return {
    field,
    without,
    takes: last.doneAfter,
    basis: `from the loads that are shed${describeAssumptions(way)}`,
    landingAt: (shedAt) => chargeAfterShedding(without, { capacityWh, loads, shedAt }),
  };
}

/** The channel gets no credit while the command works: it follows the recording until the evidence is due. */
function modelEvidence(trial: Trial, field: RuleField, goAt: Instant): Effect | NoEffect {
  const way = followSteps(trial, goAt, (step) => restrains(step, field));
  const index = way.findIndex(({ step }) => restrains(step, field));
  const passage = way[index];
  const evidence = passage && evidenceOf(passage.step);
  if (!passage || !evidence) return nameSteps(way);
  const without = trial.read(field.source);
  return {
    field,
    without,
    takes: passage.doneAfter,
    basis: `by taking it that step ${passage.step.name} works and lasts (${evidence.says})${describeAssumptions(way.slice(0, index))}`,
    landingAt: (doneAt) =>
      splitAt(without, doneAt).map(({ at, value }) => ({
        at,
        value: at > doneAt ? clampTo(value, evidence) : value,
      })),
  };
}

/** What an action that gets its go at `goAt` does to one of the fields that it bears on. */
export const modelEffect = (trial: Trial, field: RuleField, goAt: Instant): Effect | NoEffect =>
  (shedsFor(trial.vehicle, trial.action, field) ? modelShedding : modelEvidence)(trial, field, goAt);
