import { type Series, splitAt, valueAt } from "../telemetry/series.ts";
import { HOUR, type Instant } from "../time.ts";

/** A load, and when it was on. Without `on` it always was. */
interface Sheddable {
  powerW: number;
  on?: Series;
}

/** Between two samples a load counts only if it was on at both, so the saving is never overstated. */
const savedW = (loads: Sheddable[], from: Instant, to: Instant): number =>
  loads
    .filter(({ on }) => !on || (valueAt(on, from) && valueAt(on, to)))
    .reduce((total, { powerW }) => total + powerW, 0);

/**
 * A recorded state of charge as it would have been with some loads off from `shedAt`. Whatever else charged or
 * drained the battery stays as recorded, and the energy that those loads drew is put back, up to a full battery.
 */
export function chargeAfterShedding(
  socPct: Series,
  { capacityWh, loads, shedAt }: { capacityWh: number; loads: Sheddable[]; shedAt: Instant },
): Series {
  let [since, gainPct] = [Math.max(shedAt, socPct[0]?.at ?? shedAt), 0];
  return splitAt(socPct, shedAt).map(({ at, value }) => {
    if (at > since) {
      const savedWh = (savedW(loads, since, at) * (at - since)) / HOUR;
      gainPct = Math.max(0, Math.min(100 - value, gainPct + (100 * savedWh) / capacityWh));
      since = at;
    }
    return { at, value: value + gainPct };
  });
}
