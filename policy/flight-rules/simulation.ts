import type { Series } from "../../physics/telemetry/series.ts";
import { MINUTE, SECOND } from "../../physics/time.ts";
import { formatTenths } from "../figures.ts";
import { isAdvice } from "../fleet/actions.ts";
import { withUnit } from "../fleet/as-built.ts";
import type { Vehicle } from "../fleet/vehicle.ts";
import {
  type Effect,
  lacksContactGap,
  listLimitedFields,
  listProtectedFields,
  modelEffect,
  type Trial,
} from "./effects.ts";
import { fieldsOf, listBriefly, meetsCondition, operatorPhrase, type Rule } from "./rule.ts";
import type { RuleField } from "./vocabulary.ts";

/** Telemetry by the names that rules use. Its times count from its own minute 0. */
export interface Recording {
  name: string;
  series: Record<string, Series>;
}

/** A recording in the fleet's folder. */
export interface KeptRecording extends Recording {
  vehicle: string;
  healthy: boolean;
}

/** All that a rule is tried against. */
interface SimulationCase {
  vehicle: Vehicle;
  answerMin: number;
  anomaly: Recording;
  healthy: Recording[];
}

/** The channel whose limit is at stake in the anomaly, with the rule and without it. */
export interface Replay {
  field: RuleField;
  without: Series;
  withRule: Series;
  firedAt: number;
  actsAt: number;
}

type Cause =
  | "no_telemetry"
  | "never_fires"
  | "fires_when_healthy"
  | "changes_nothing"
  | "not_modelled"
  | "too_late"
  | "not_enough";

interface Failure {
  passed: false;
  cause: Cause;
  reason: string;
}

/** `allowedMin` is how long after the firing the first command can land with the limits still holding. */
type Pass = { passed: true; reason: string; allowedMin: number };

/** `method` says what was modelled, and what was only replayed. */
export type Simulation = (Pass | Failure) & { firedAtMin?: number; replay?: Replay; method?: string };

/** How often a published rule looks at live telemetry. */
export const LOOK_EVERY_MIN = 1;

const MOST_KEPT = 400;

const failed = (cause: Cause, reason: string): Failure => ({ passed: false, cause, reason });

const minute = (at: number): string => `minute ${formatTenths(at / MINUTE)}`;

/** Whether it is the upper limit that a recording breaks. */
export const breaksMax = ({ field, without }: Pick<Replay, "field" | "without">): boolean =>
  (breach(field, without)?.value ?? -Infinity) > (field.max ?? Infinity);

/** The highest value of a series, or the lowest. */
export const findExtreme = (series: Series, highest: boolean): number =>
  series.map(({ value }) => value).reduce((a, b) => (highest ? Math.max(a, b) : Math.min(a, b)));

/** Few enough samples to keep and to draw, the extreme among them. */
function thinned(series: Series, highest: boolean): Series {
  const [stride, extreme] = [Math.ceil(series.length / MOST_KEPT), findExtreme(series, highest)];
  const kept = [series.findIndex(({ value }) => value === extreme), series.length - 1];
  return series.filter((_, index) => index % stride === 0 || kept.includes(index));
}

const seriesIn = ({ series }: Recording, name: string): Series =>
  Object.hasOwn(series, name) ? (series[name] ?? []) : [];

const firing = (rule: Rule, recording: Recording) =>
  seriesIn(recording, rule.condition.field).find(({ value }) => meetsCondition(rule, value));

const breach = ({ min, max }: RuleField, series: Series) =>
  series.find(({ value }) => value < (min ?? value) || value > (max ?? value));

function falseAlarm(rule: Rule, { vehicle, healthy }: SimulationCase): Failure | undefined {
  const { field } = rule.condition;
  if (!healthy.some((one) => seriesIn(one, field).length > 0))
    return failed(
      "no_telemetry",
      `The fleet has no healthy telemetry of ${vehicle.name} with ${field} to try it on.`,
    );
  for (const recording of healthy) {
    const alarm = firing(rule, recording);
    if (alarm)
      return failed(
        "fires_when_healthy",
        `It fires on healthy telemetry: at ${minute(alarm.at)} of ${recording.name}.`,
      );
  }
  return undefined;
}

/** From the sample that fires a rule to its go, at worst. A pass may be missed each way. */
const delayOfGo = ({ vehicle, answerMin }: SimulationCase): number =>
  (LOOK_EVERY_MIN + answerMin + 2 * (vehicle.flightRules?.contactGapMin ?? 0)) * MINUTE;

const nameFields = (fields: RuleField[]): string => listBriefly(fields.map(({ says }) => says));

/** The action's effect on each limit that the anomaly breaks, or why there is none to judge. */
function findEffects(trial: Trial, anomalyName: string, goAt: number): Effect[] | Failure {
  const { vehicle, action, read } = trial;
  if (isAdvice(action))
    return failed(
      "changes_nothing",
      `It changes nothing: ${action} sends no command, so it does not reduce the load or move any reading.`,
    );
  const guarded = listProtectedFields(vehicle, action);
  const broken = listLimitedFields(vehicle).filter((field) => breach(field, read(field.source)));
  const unguarded = broken.filter((field) => !guarded.some(({ source }) => source === field.source));
  if (unguarded.length > 0 || guarded.length === 0) {
    const limit = unguarded.length > 0 ? `the limit that breaks, on ${nameFields(unguarded)}` : "any limit";
    return failed(
      "not_modelled",
      `${action} does not bear on ${limit}: no load that it sheds, and no doneWhen of its steps, keeps it.`,
    );
  }
  if (lacksContactGap(vehicle))
    return failed(
      "not_modelled",
      `The time that ${action} takes cannot be modelled: ${vehicle.name}'s file has no flightRules.contactGapMin for its passes.`,
    );
  const lacking = (names: string) =>
    failed("no_telemetry", `The simulation needs ${names}, which ${anomalyName} lacks.`);
  if (guarded.every(({ source }) => read(source).length === 0)) return lacking(nameFields(guarded));
  if (broken.length === 0)
    return failed(
      "changes_nothing",
      "It changes nothing that matters: in this telemetry the limits hold without it.",
    );

  const effects: Effect[] = [];
  for (const field of broken) {
    const effect = modelEffect(trial, field, goAt);
    if ("missing" in effect) return lacking(effect.missing.join(", "));
    if ("way" in effect) {
      const way = `${action} goes by ${effect.way.join(", ")}, which does not bear on ${field.says}`;
      const brokenAt = breach(field, read(field.source))?.at ?? goAt;
      return brokenAt < goAt
        ? failed("too_late", `It is too late: the limit breaks at ${minute(brokenAt)}, and by then ${way}.`)
        : failed("not_modelled", `In this telemetry ${way}.`);
    }
    effects.push(effect);
  }
  return effects;
}

function describeMethod({ vehicle, read }: Trial, effects: Effect[]): string {
  const others = listLimitedFields(vehicle).filter(
    ({ source }) => !effects.some(({ field }) => field.source === source),
  );
  const unrecorded = others.filter(({ source }) => read(source).length === 0);
  return [
    `Modelled: ${effects.map(({ field, basis }) => `${field.says}, ${basis}`).join("; ")}.`,
    "Only replayed: every other channel, as if the action left it alone.",
    ...(unrecorded.length > 0 ? [`Not recorded, so not checked: ${nameFields(unrecorded)}.`] : []),
  ].join(" ");
}

/** The last landing that keeps the limit, by bisection from one that does. */
function lastLanding({ field, without, landingAt }: Effect, inTime: number): number {
  let [early, late] = [inTime, without.at(-1)?.at ?? inTime];
  while (late - early > SECOND) {
    const middle = (early + late) / 2;
    if (breach(field, landingAt(middle))) late = middle;
    else early = middle;
  }
  return early;
}

function judgeEffect({ action, vehicle }: Trial, effect: Effect, replay: Replay): Pass | Failure {
  const { field, without, landingAt, takes } = effect;
  const { withRule, firedAt, actsAt } = replay;
  const rises = breaksMax(effect);
  const figure = (value = 0) => withUnit(Number(value.toFixed(2)), field.unit);
  const [reached, unaided] = [withRule, without].map((series) => figure(findExtreme(series, rises)));
  const timing = `It fires at ${minute(firedAt)} and takes effect at ${minute(actsAt)}`;
  const outcome = `${field.says} ${rises ? "rises" : "falls"} to ${reached} with it and ${unaided} without; the limit is ${figure(rises ? field.max : field.min)}`;

  if (!breach(field, withRule)) {
    const lastArrivalAt = lastLanding(effect, actsAt) - takes + vehicle.uplinkMin * MINUTE;
    return { passed: true, reason: `${timing}: ${outcome}.`, allowedMin: (lastArrivalAt - firedAt) / MINUTE };
  }
  const atOnce = landingAt(without[0]?.at ?? 0);
  if (atOnce.every(({ value }, index) => value === without[index]?.value))
    return failed("changes_nothing", `It changes nothing: what ${action} would do is already so.`);
  const brokenFirst = breach(
    field,
    withRule.filter(({ at }) => at <= actsAt),
  );
  return brokenFirst || !breach(field, atOnce)
    ? failed("too_late", `${timing}, which is too late: ${outcome}.`)
    : failed("not_enough", `${timing}, but does too little: ${outcome}.`);
}

/** Replays an anomaly to find when a rule fires, applies its action once a person has answered, and checks the limits. */
export function simulate(rule: Rule, given: SimulationCase): Simulation {
  const { vehicle, anomaly, answerMin } = given;
  const { field, operator, value } = rule.condition;
  if (seriesIn(anomaly, field).length === 0)
    return failed("no_telemetry", `The rule reads ${field}, which ${anomaly.name} lacks.`);
  const firedAt = firing(rule, anomaly)?.at;
  if (firedAt === undefined)
    return failed(
      "never_fires",
      `It never fires: there is no sample in which ${field} ${operatorPhrase(operator)} ${value}.`,
    );

  const firedAtMin = firedAt / MINUTE;
  const names = new Map([...fieldsOf(vehicle)].map(([name, { source }]) => [source, name]));
  const read = (source: string) => seriesIn(anomaly, names.get(source) ?? source);
  const trial = { vehicle, action: rule.action, answerMin, read };
  const goAt = firedAt + delayOfGo(given);
  const effects = falseAlarm(rule, given) ?? findEffects(trial, anomaly.name, goAt);
  if ("cause" in effects) return { ...effects, firedAtMin };

  const results = effects.map((effect): Simulation => {
    const { field, without } = effect;
    const actsAt = goAt + effect.takes;
    const replay = { field, without, withRule: effect.landingAt(actsAt), firedAt, actsAt };
    const thin = (series: Series) => thinned(series, breaksMax(effect));
    return {
      ...judgeEffect(trial, effect, replay),
      replay: { ...replay, without: thin(without), withRule: thin(replay.withRule) },
    };
  });
  const spareMin = (result: Simulation) => (result.passed ? result.allowedMin : -Infinity);
  const tightest = results.reduce((a, b) => (spareMin(b) < spareMin(a) ? b : a));
  return { ...tightest, firedAtMin, method: describeMethod(trial, effects) };
}
