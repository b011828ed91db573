import { runsOf, type Series, usable } from "../../physics/telemetry/series.ts";
import { type Instant, MINUTE, type Span } from "../../physics/time.ts";
import type { Finding } from "../anomaly/finding.ts";
import { formatUtc } from "../figures.ts";
import type { Vehicle } from "../fleet/vehicle.ts";
import { isWithin } from "../procedure/steps.ts";
import { compileCondition } from "./compile.ts";
import type { Runbook } from "./runbook.ts";

// What a vehicle's telemetry says about the conditions that open its runbooks.

/** An excursion ends only when its condition has been false this long, so noise about a threshold opens one incident. */
const CLEARS_AFTER = 10 * MINUTE;

type Trigger = NonNullable<Runbook["when"]["telemetry"]>;

export interface TriggerResult {
  runbook: string;
  /** When the excursion that is still going on began. */
  firedAt?: Instant;
  /** Fresh telemetry shows that no excursion is going on. */
  isCalm: boolean;
  latest?: Series[number] & { holds: boolean };
  /** Why the telemetry cannot be relied on. */
  blind?: string;
  /** The finding of a flight rule that is firing, and whose action is this runbook. */
  ruleFinding?: Finding;
}

/** `heardAt` is the start of the last contact, or now for a vehicle that can be heard now. */
interface Times {
  now: Instant;
  heardAt: Instant;
}

/** The telemetry that one evaluation reads. */
export const triggerSpan = (
  { staleAfterMin }: Vehicle,
  { forMin }: Trigger,
  { now, heardAt }: Times,
): Span => ({
  from: heardAt - (2 * staleAfterMin + forMin) * MINUTE - CLEARS_AFTER,
  to: now,
});

/** Stale samples can open a runbook, but never show that its excursion is over. */
export function evaluateTrigger(
  vehicle: Vehicle,
  runbook: string,
  trigger: Trigger,
  series: Series,
  { now, heardAt }: Times,
): TriggerResult {
  const samples = usable(series, now);
  const last = samples.at(-1);
  if (!last) return { runbook, isCalm: false, blind: `no telemetry for ${trigger.field}` };

  const limits = compileCondition(vehicle, trigger);
  const holds = (value: number) => isWithin(value, limits);
  const staleAfter = vehicle.staleAfterMin * MINUTE;
  const calm = runsOf(samples, (value) => !holds(value), Infinity).findLast(
    ({ from, to }) => to - from >= CLEARS_AFTER,
  );
  const excursion = runsOf(samples, holds, staleAfter).find(
    ({ from, to }) => from > (calm?.to ?? 0) && to - from >= trigger.forMin * MINUTE,
  );
  const blind =
    last.at < heardAt - staleAfter ? `${trigger.field} was last seen at ${formatUtc(last.at)}` : undefined;
  const latest = { ...last, holds: holds(last.value) };
  return { runbook, firedAt: excursion?.from, isCalm: !blind && calm?.to === last.at, latest, blind };
}
