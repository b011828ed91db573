import { cadence, runsOf, type Series, valueAt, within } from "../telemetry/series.ts";
import { fitSharedSlope, type TrendPoint } from "../telemetry/trend.ts";
import { HOUR, type Instant, type Span } from "../time.ts";

/** A battery that is full when each eclipse begins, and carries the whole load until it ends. */
export interface Battery {
  voltageV: number;
  capacityAh: number;
  busW: number;
  eclipseHeatersW: number;
}

interface Load extends Span {
  powerW: number;
}

const hoursShared = (a: Span, b: Span): number =>
  Math.max(0, Math.min(a.to, b.to) - Math.max(a.from, b.from)) / HOUR;

export const baseLoadW = ({ busW, eclipseHeatersW }: Battery): number => busW + eclipseHeatersW;

/** The depth of discharge at the end of `dark`. */
export function depthPct(battery: Battery, dark: Span, loads: Load[]): number {
  const all = [{ ...dark, powerW: baseLoadW(battery) }, ...loads];
  const energyWh = all.reduce((total, load) => total + load.powerW * hoursShared(load, dark), 0);
  return (100 * energyWh) / (battery.voltageV * battery.capacityAh);
}

/** The eclipses that telemetry shows from sunlight to sunlight. Each edge is put midway between two samples. */
export function eclipsesSeen(inEclipse: Series): Span[] {
  const step = cadence(inEclipse) ?? 0;
  const lit = (from: Instant, to: Instant) =>
    within(inEclipse, { from, to }).some(({ value }) => value === 0);
  return runsOf(inEclipse, (value) => value !== 0, 3 * step)
    .filter(({ from, to }) => lit(from - 3 * step, from) && lit(to, to + 3 * step))
    .map(({ from, to }) => ({ from: from - step / 2, to: to + step / 2 }));
}

/** The state of charge through one eclipse, against the energy drawn so far. */
function discharge(socPct: Series, drawW: Series, eclipse: Span): TrendPoint[] {
  const samples = within(socPct, eclipse);
  let energyWh = 0;
  return samples.map(({ at, value }, index) => {
    const before = samples[index - 1]?.at ?? at;
    const meanW = ((valueAt(drawW, before) ?? 0) + (valueAt(drawW, at) ?? 0)) / 2;
    energyWh += (meanW * (at - before)) / HOUR;
    return { x: energyWh, y: value };
  });
}

/** The capacity that explains how fast the charge fell in some eclipses, with its standard error. */
export function fitCapacity(
  voltageV: number,
  telemetry: { socPct: Series; drawW: Series },
  eclipses: Span[],
): { capacityAh: number; errorAh: number } | undefined {
  const trend = fitSharedSlope(
    eclipses.map((eclipse) => discharge(telemetry.socPct, telemetry.drawW, eclipse)),
    10,
  );
  if (!trend || trend.slope >= 0) return undefined;
  const capacityAh = -100 / trend.slope / voltageV;
  return { capacityAh, errorAh: (capacityAh * trend.error) / -trend.slope };
}
