import { chargeAfterShedding } from "../../physics/subsystems/shedding.ts";
import type { Series } from "../../physics/telemetry/series.ts";
import { MINUTE, SECOND } from "../../physics/time.ts";
import { formatTenths } from "../figures.ts";
import { isAdvice, procedureFor } from "../fleet/actions.ts";
import { valueOn, withUnit } from "../fleet/as-built.ts";
import { hasPasses } from "../fleet/schedule.ts";
import type { Vehicle } from "../fleet/vehicle.ts";
import { fieldsOf, meetsCondition, operatorPhrase, type Rule } from "./rule.ts";
import { CHARGE_SOURCE, type RuleField } from "./vocabulary.ts";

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
interface Bench {
  vehicle: Vehicle;
  answerMin: number;
  anomaly: Recording;
  healthy: Recording[];
}

/** The battery's charge in the anomaly, with the rule and without it. */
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

/** `allowedMin` is how long after the firing the action can land with the limits still holding. */
type Pass = { passed: true; reason: string; allowedMin: number };

export type Simulation = (Pass | Failure) & { firedAtMin?: number; replay?: Replay };

/** How often a published rule looks at live telemetry. */
export const LOOK_EVERY_MIN = 1;

const MOST_KEPT = 400;

const failed = (cause: Cause, reason: string): Failure => ({ passed: false, cause, reason });

const minute = (at: number): string => `minute ${formatTenths(at / MINUTE)}`;

export const lowest = (series: Series): number =>
  series.reduce((least, { value }) => Math.min(least, value), Number.POSITIVE_INFINITY);

/** Few enough samples to keep and to draw, the lowest among them. */
function thinned(series: Series): Series {
  const [stride, least] = [Math.ceil(series.length / MOST_KEPT), lowest(series)];
  const kept = [series.findIndex(({ value }) => value === least), series.length - 1];
  return series.filter((_, index) => index % stride === 0 || kept.includes(index));
}

const seriesIn = ({ series }: Recording, name: string): Series =>
  Object.hasOwn(series, name) ? (series[name] ?? []) : [];

const firing = (rule: Rule, recording: Recording) =>
  seriesIn(recording, rule.condition.field).find(({ value }) => meetsCondition(rule, value));

const breach = ({ min, max }: RuleField, series: Series) =>
  series.find(({ value }) => value < (min ?? value) || value > (max ?? value));

const limitedFields = (vehicle: Vehicle): [string, RuleField][] =>
  [...fieldsOf(vehicle)].filter(([, { min, max }]) => min !== undefined || max !== undefined);

function falseAlarm(rule: Rule, { vehicle, healthy }: Bench): Failure | undefined {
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

/** From the sample that fires a rule to the action's effect, at worst. A pass may be missed each way. */
function delayOf({ action }: Rule, { vehicle, answerMin }: Bench): number {
  const steps = procedureFor(vehicle.actions, action)?.steps ?? [];
  const waitMin = LOOK_EVERY_MIN + answerMin + 2 * (vehicle.flightRules?.contactGapMin ?? 0);
  return steps.reduce(
    (sum, { takesS }) => sum + vehicle.uplinkMin * MINUTE + takesS * SECOND,
    waitMin * MINUTE,
  );
}

/** The charge as recorded, and as it would be if the action landed at a time. */
interface Effect {
  field: RuleField;
  without: Series;
  landingAt(at: number): Series;
}

function effectOf({ action }: Rule, { vehicle, anomaly }: Bench): Effect | Failure {
  const { battery, flightRules } = vehicle;
  if (isAdvice(action))
    return failed(
      "changes_nothing",
      `It changes nothing: ${action} sends no command, so it does not reduce the load.`,
    );
  const shed = flightRules?.loads.filter(({ shedBy }) => shedBy.some((one) => one === action)) ?? [];
  const [name, field] = limitedFields(vehicle).find(([, { source }]) => source === CHARGE_SOURCE) ?? [];
  const unknown = (lack: string) =>
    failed(
      "not_modelled",
      `The effect of ${action} cannot be modelled: ${vehicle.name}'s file has no ${lack}.`,
    );
  if (shed.length === 0) return unknown("load that it sheds");
  if (!battery || !name || !field) return unknown(`battery, or no limit on a field from ${CHARGE_SOURCE}`);
  if (hasPasses(vehicle) && !flightRules?.contactGapMin) return unknown("contactGapMin for its stations");

  const needed = [
    ...limitedFields(vehicle).map(([name]) => name),
    ...shed.flatMap(({ onWhile }) => onWhile ?? []),
  ];
  const missing = needed.filter((one) => seriesIn(anomaly, one).length === 0);
  if (missing.length > 0)
    return failed("no_telemetry", `The simulation needs ${missing.join(", ")}, which ${anomaly.name} lacks.`);

  const without = seriesIn(anomaly, name);
  const capacityWh = battery.voltageV * valueOn("as_built", battery.capacityAh);
  const loads = shed.map(({ powerW, onWhile }) => ({
    powerW,
    on: onWhile ? seriesIn(anomaly, onWhile) : undefined,
  }));
  return {
    field,
    without,
    landingAt: (shedAt) => chargeAfterShedding(without, { capacityWh, loads, shedAt }),
  };
}

/** A broken limit on something whose answer to the action is unknown. */
function beyondModel({ action }: Rule, { vehicle, anomaly }: Bench): Failure | undefined {
  const [, field] =
    limitedFields(vehicle).find(
      ([name, field]) => field.source !== CHARGE_SOURCE && breach(field, seriesIn(anomaly, name)),
    ) ?? [];
  return (
    field &&
    failed(
      "not_modelled",
      `The limit on ${field.says} is broken, and the effect of ${action} on it cannot be modelled.`,
    )
  );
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

function judged(rule: Rule, effect: Effect, { withRule, firedAt, actsAt }: Replay): Pass | Failure {
  const { field, without, landingAt } = effect;
  const figure = (value: number) => withUnit(Number(value.toFixed(2)), field.unit);
  const timing = `It fires at ${minute(firedAt)} and takes effect at ${minute(actsAt)}`;
  const limit = field.min === undefined ? "" : `; the limit is ${figure(field.min)}`;
  const outcome = `${field.says} falls to ${figure(lowest(withRule))} with it and ${figure(lowest(without))} without${limit}`;

  if (!breach(field, without))
    return failed(
      "changes_nothing",
      "It changes nothing that matters: in this telemetry the limits hold without it.",
    );
  if (!breach(field, withRule)) {
    const allowedMin = (lastLanding(effect, actsAt) - firedAt) / MINUTE;
    return { passed: true, reason: `${timing}: ${outcome}.`, allowedMin };
  }
  const atOnce = landingAt(without[0]?.at ?? 0);
  if (atOnce.every(({ value }, index) => value === without[index]?.value))
    return failed("changes_nothing", `It changes nothing: what ${rule.action} sheds is already off.`);
  const brokenFirst = breach(
    field,
    withRule.filter(({ at }) => at <= actsAt),
  );
  return brokenFirst || !breach(field, atOnce)
    ? failed("too_late", `${timing}, which is too late: ${outcome}.`)
    : failed("not_enough", `${timing}, but sheds too little: ${outcome}.`);
}

/** Replays an anomaly to find when a rule fires, applies its action once a person has answered, and checks the limits. */
export function simulate(rule: Rule, bench: Bench): Simulation {
  const { anomaly } = bench;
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
  const effect = falseAlarm(rule, bench) ?? effectOf(rule, bench);
  if ("cause" in effect) return { ...effect, firedAtMin };
  const actsAt = firedAt + delayOf(rule, bench);
  const replay = {
    field: effect.field,
    without: effect.without,
    withRule: effect.landingAt(actsAt),
    firedAt,
    actsAt,
  };
  const verdict = beyondModel(rule, bench) ?? judged(rule, effect, replay);
  return {
    ...verdict,
    firedAtMin,
    replay: { ...replay, without: thinned(replay.without), withRule: thinned(replay.withRule) },
  };
}
