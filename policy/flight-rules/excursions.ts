import { runsOf, type Series, usable } from "../../physics/telemetry/series.ts";
import { type Instant, MINUTE, type Span } from "../../physics/time.ts";
import { formatUtc } from "../figures.ts";
import type { Vehicle } from "../fleet/vehicle.ts";
import type { RuleFact } from "./events.ts";
import { meetsCondition } from "./rule.ts";
import type { PublishedRule } from "./rule-set.ts";

/** An excursion ends only when the condition has been false this long, so noise about a threshold fires once. */
export const CLEARS_AFTER_MIN = 10;

const staleAfter = ({ staleAfterMin, flightRules }: Vehicle): number =>
  (staleAfterMin + (flightRules?.contactGapMin ?? 0)) * MINUTE;

/** The telemetry that one look needs. */
export const lookBack = (vehicle: Vehicle, now: Instant): Span => ({
  from: now - 2 * staleAfter(vehicle) - CLEARS_AFTER_MIN * MINUTE,
  to: now,
});

function excursion(entry: PublishedRule, samples: Series, vehicle: Vehicle): RuleFact[] {
  const { checked, published, firing, clearedAt = 0 } = entry;
  const last = samples.at(-1);
  if (!firing) {
    const counts = (sample: Series[number]) =>
      sample.at > clearedAt && (sample.at > published.at || sample === last);
    const sample = samples.find((one) => counts(one) && meetsCondition(checked.rule, one.value));
    return sample ? [{ type: "RuleFired", sample }] : [];
  }
  const calm = runsOf(samples, (value) => !meetsCondition(checked.rule, value), staleAfter(vehicle)).at(-1);
  const over =
    calm && calm.to === last?.at && calm.to - Math.max(calm.from, firing.at) >= CLEARS_AFTER_MIN * MINUTE;
  return over ? [{ type: "RuleCleared", sampleAt: calm.to }] : [];
}

/** What a rule makes of its field's latest samples. Stale ones can still fire it, but never clear it. */
export function observe(entry: PublishedRule, series: Series, vehicle: Vehicle, now: Instant): RuleFact[] {
  const samples = usable(series, now);
  const lastAt = samples.at(-1)?.at;
  const seen = excursion(entry, samples, vehicle);
  if (lastAt !== undefined && now - lastAt <= staleAfter(vehicle))
    return entry.blind ? [{ type: "RuleSightChanged" }, ...seen] : seen;
  const { source } = entry.checked.field;
  const blind =
    lastAt === undefined ? `no telemetry for ${source}` : `${source} was last seen at ${formatUtc(lastAt)}`;
  const fired = seen.filter(({ type }) => type === "RuleFired");
  return entry.blind ? fired : [{ type: "RuleSightChanged", blind }, ...fired];
}
