import { type Series, usable } from "../../../physics/telemetry/series.ts";
import { type Instant, MINUTE } from "../../../physics/time.ts";
import { vehicleNamed } from "../../../policy/fleet/fleet.ts";
import { logIdOf, type Vehicle } from "../../../policy/fleet/vehicle.ts";
import { lookBack } from "../../../policy/flight-rules/excursions.ts";
import { addRuleTriggers, findingsOf, retiredRules } from "../../../policy/flight-rules/findings.ts";
import { inForce } from "../../../policy/flight-rules/rule-set.ts";
import { LOOK_EVERY_MIN } from "../../../policy/flight-rules/simulation.ts";
import type { InputOf } from "../../../policy/incident/inputs.ts";
import { submitRule, vehicleOfRule } from "../../flight-rules.ts";
import type { Services } from "../../ports/services.ts";
import type { Poster } from "../../slack/posting/poster.ts";
import { type DecisionServices, telemetryFor } from "../../submit.ts";
import { ruleCard, ruleReply } from "../../views/flight-rules/card.ts";
import { readHistory } from "../history.ts";

type Needs = DecisionServices & Pick<Services, "rules" | "physics" | "log">;

/** Checks the published rules against the latest telemetry. It is cheap, so it runs far more often than the detectors. */
export async function checkFlightRules(services: Needs, name: string): Promise<Instant | undefined> {
  const vehicle = vehicleNamed(services.fleet, name);
  const rules = inForce(await services.rules.load(name));
  if (!vehicle || !services.telemetryOf(vehicle) || rules.length === 0) return undefined;
  const series: Record<string, Series> = {};
  for (const { id, checked } of rules)
    series[id] = await readHistory(services, name, checked.field.source, lookBack(vehicle, services.now()));
  await submitRule(services, name, { type: "observed", series });
  return services.now() + LOOK_EVERY_MIN * MINUTE;
}

/** A vehicle's rules, with the latest sample of each that is firing. */
async function readRules(services: Needs, vehicle: Vehicle) {
  const now = services.now();
  const ruleSet = await services.rules.load(logIdOf(vehicle));
  const latest: Record<string, Series[number] | undefined> = {};
  for (const { id, checked } of inForce(ruleSet).filter(({ firing }) => firing))
    latest[id] = usable(
      await readHistory(services, vehicle.name, checked.field.source, lookBack(vehicle, now)),
      now,
    ).at(-1);
  return { ruleSet, moment: { vehicle, now, answerMin: services.fleet.paging.answerMin, latest } };
}

/** Adds what the vehicle's rules have found to what its detectors have. */
export async function withRuleFindings(
  services: Needs,
  name: string,
  examined: InputOf<"applyDetectorResult">,
): Promise<InputOf<"applyDetectorResult">> {
  const vehicle = vehicleNamed(services.fleet, name);
  if (!vehicle || !services.telemetryOf(vehicle)) return examined;
  const { ruleSet, moment } = await readRules(services, vehicle);
  return {
    ...examined,
    findings: [...examined.findings, ...findingsOf(ruleSet, moment)],
    retired: retiredRules(ruleSet),
  };
}

/** Adds the vehicle's rules to the triggers of the runbooks that are their actions. */
export async function withRuleTriggers(
  services: Needs,
  vehicle: Vehicle,
  review: InputOf<"reviewRunbooks">,
): Promise<InputOf<"reviewRunbooks">> {
  if (!services.telemetryOf(vehicle)) return review;
  const { ruleSet, moment } = await readRules(services, vehicle);
  return {
    ...review,
    triggers: addRuleTriggers(review.triggers, ruleSet, moment),
    retired: retiredRules(ruleSet),
  };
}

/** Brings a rule's card up to date, and posts what its thread lacks. */
export async function postRuleCard(services: Needs, ruleId: string, poster: Poster): Promise<undefined> {
  const vehicle = vehicleOfRule(services, ruleId)?.name;
  if (!vehicle) return;
  const events = (await services.rules.events(vehicle)).filter((event) => event.ruleId === ruleId);
  const entry = (await services.rules.load(vehicle)).entries.find(({ id }) => id === ruleId);
  if (!entry) return;

  const key = `rule/${ruleId}`;
  const card = await poster.show(
    key,
    ruleCard(entry, { vehicle, noTelemetry: !telemetryFor(services, vehicle) }),
    {
      edit: true,
    },
  );
  for (const event of events) {
    const reply = ruleReply(event);
    if (reply) await poster.reply(`${key}/${event.version}`, card, reply);
  }
  const replay = events.find((event) => event.type === "RuleSimulated")?.simulation.replay;
  if (!replay) return;
  await poster.share(`${key}/chart`, card, async () => {
    const contents = await services.physics.chart({ kind: "rule", ...replay });
    return contents ? [{ ending: "png", title: "The anomaly, with and without the rule", contents }] : [];
  });
}
