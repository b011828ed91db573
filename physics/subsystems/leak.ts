import { averaged, type Series, valueAt, within } from "../telemetry/series.ts";
import { fitSharedSlope, type Trend } from "../telemetry/trend.ts";
import { DAY, HOUR, type Span } from "../time.ts";
import { type Tank, warmth } from "./tank.ts";

/**
 * The tank's pressure at the reference temperature, in stretches between burns. A burn takes more pressure than
 * days of a leak, so no line is fitted across one, and samples from before it was reported are left out.
 */
export function coastingPressures(
  tank: Tank,
  telemetry: { pressurePsia: Series; tempC: Series; lastBurnAt: Series },
): Series[] {
  const { pressurePsia, tempC, lastBurnAt } = telemetry;
  const reported = lastBurnAt.filter(({ value }, index) => value !== lastBurnAt[index - 1]?.value);
  const corrected = pressurePsia.flatMap(({ at, value }) => {
    const gasC = valueAt(tempC, at);
    return gasC === undefined ? [] : [{ at, value: value / warmth(tank, gasC) }];
  });
  return reported.map(({ at }, index) =>
    within(corrected, { from: at, to: (reported[index + 1]?.value ?? Number.POSITIVE_INFINITY) - 1 }),
  );
}

export const averageByHour = (stretches: Series[]): Series[] =>
  stretches.map((stretch) => averaged(stretch, HOUR));

/** The change of pressure in psi a day over a span, if it holds enough samples. */
export const pressureTrend = (stretches: Series[], span: Span, leastFreedom: number): Trend | undefined =>
  fitSharedSlope(
    stretches.map((stretch) =>
      within(stretch, span).map(({ at, value }) => ({ x: (at - span.to) / DAY, y: value })),
    ),
    leastFreedom,
  );
