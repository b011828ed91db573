import type { Series } from "../../physics/telemetry/series.ts";
import { type Instant, MINUTE } from "../../physics/time.ts";
import type { DetectorResult } from "../anomaly/detectors/run-detectors.ts";
import { BLIND_RULES, type Finding } from "../anomaly/finding.ts";
import { formatUtc } from "../figures.ts";
import type { Vehicle } from "../fleet/vehicle.ts";
import { findRunbook, subjectOf } from "../runbooks/runbook.ts";
import type { TriggerResult } from "../runbooks/triggers.ts";
import { describeCondition, describeRuleAction, readingPhrase } from "./rule.ts";
import { inForce, type PublishedRule, type RuleSet } from "./rule-set.ts";

const FAULT = "flight-rule";

/** Acting late is still better than not acting, so past the simulation's time the offer is renewed for this long. */
const RENEWED_FOR = 30 * MINUTE;

interface Moment {
  vehicle: Vehicle;
  now: Instant;
  answerMin: number;
  /** The latest sample of each rule that is firing, by the rule's id. */
  latest?: Record<string, Series[number] | undefined>;
}

export const titleOf = ({ checked, published }: PublishedRule): string =>
  `“${checked.rule.name}” v${published.version}`;

function readingOf(
  { checked: { field } }: PublishedRule,
  { at, value }: Series[number],
): NonNullable<Finding["reading"]> {
  const broken =
    value < (field.min ?? value) ? field.min : value > (field.max ?? value) ? field.max : undefined;
  const past = broken === undefined ? "" : `, past its limit of ${readingPhrase(field, broken)}`;
  return { at, says: `${readingPhrase(field, value)}${past}`, pastLimit: broken !== undefined };
}

function fired(entry: PublishedRule, sample: NonNullable<PublishedRule["firing"]>, moment: Moment): Finding {
  const { id, checked, simulated, excursions, blind } = entry;
  const { vehicle, now, answerMin } = moment;
  const { action, rationale } = checked.rule;
  const allowedMin = simulated?.allowedMin ?? 0;
  const inTime = sample.at + Math.floor(allowedMin * MINUTE);
  const answerable = now + (answerMin + vehicle.uplinkMin) * MINUTE <= inTime;
  const renewed = now + RENEWED_FOR + (vehicle.flightRules?.contactGapMin ?? 0) * MINUTE;
  return {
    fault: FAULT,
    subject: `${FAULT}/${id}/${excursions}`,
    title: describeCondition(checked),
    lines: [
      `Flight rule ${titleOf(entry)} fired at ${formatUtc(sample.at, now)}, on a reading of ${readingPhrase(checked.field, sample.value)}`,
      `In its simulation the limits held if the action landed within ${Math.floor(allowedMin)} min of that`,
      `Its author's reason: ${rationale}`,
    ],
    records: [id],
    propulsion: false,
    urgent: true,
    distrust: blind,
    reading: readingOf(entry, moment.latest?.[id] ?? sample),
    remedy: {
      action,
      source: "rule",
      summary: `the command to ${describeRuleAction(action)}`,
      values: {},
      deadline: answerable ? inTime : renewed,
      asap: true,
    },
  };
}

const unwatched = (blind: PublishedRule[]): Finding => ({
  fault: FAULT,
  subject: BLIND_RULES,
  title: "a flight rule cannot see its telemetry",
  lines: [
    ...blind.slice(0, 3).map((one) => `${titleOf(one)}: ${one.blind}`),
    "No news here does not mean healthy.",
  ],
  records: blind.map(({ id }) => id),
  propulsion: false,
  urgent: false,
});

/** One finding for each excursion of a rule with a built-in action, and one for all the rules that cannot see. */
export function findingsOf(book: RuleSet, moment: Moment): Finding[] {
  const rules = inForce(book);
  const blind = rules.filter((entry) => entry.blind);
  return [
    ...rules.flatMap((entry) =>
      entry.firing && !findRunbook(moment.vehicle, entry.checked.rule.action)
        ? [fired(entry, entry.firing, moment)]
        : [],
    ),
    ...(blind.length > 0 ? [unwatched(blind)] : []),
  ];
}

/**
 * A rule whose action is a runbook is one more trigger of that runbook. So however many rules, alerts and conditions
 * see one excursion, it has one incident and the runbook runs once.
 */
export function addRuleTriggers(triggers: TriggerResult[], book: RuleSet, moment: Moment): TriggerResult[] {
  return (moment.vehicle.runbooks ?? []).flatMap((runbook): TriggerResult[] => {
    const own = triggers.find((one) => one.runbook === runbook.name);
    const rules = inForce(book).filter(({ checked }) => checked.rule.action === runbook.name);
    if (rules.length === 0) return own ? [own] : [];
    const entry = rules.find(({ firing }) => firing);
    const ruleFinding = entry?.firing && {
      ...fired(entry, entry.firing, moment),
      fault: runbook.name,
      subject: subjectOf(runbook),
    };
    const isCalm = (own?.isCalm ?? true) && !rules.some(({ firing, blind }) => firing || blind);
    return [{ ...own, runbook: runbook.name, ruleFinding, isCalm }];
  });
}

/** The rules that were retired while they had a finding. */
export function retiredRules({ entries }: RuleSet): NonNullable<DetectorResult["retired"]> {
  const retired = entries.filter((entry): entry is PublishedRule => entry.state === "retired");
  return retired
    .filter(({ firing, blind }) => firing || blind)
    .map((entry) => {
      const when = `while it ${entry.firing ? "was firing" : "could not see"}`;
      const fate = entry.replaced
        ? `replaced ${when}, and the new version opens its own incidents`
        : `retired ${when}, and no longer watches its condition`;
      return {
        ruleId: entry.id,
        reason: `flight rule ${titleOf(entry)} was ${fate}`,
        isReplaced: entry.replaced,
      };
    });
}
