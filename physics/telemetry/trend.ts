import { mean } from "./series.ts";

export interface TrendPoint {
  x: number;
  y: number;
}

export interface Trend {
  slope: number;
  /** The slope's standard error. */
  error: number;
}

/** Residuals more alike than this are a bend in the line, which must not hide a steep slope. */
const MAX_CORRELATION = 0.8;

const sum = <Item>(items: Item[], term: (item: Item, index: number) => number): number =>
  items.reduce((total, item, index) => total + term(item, index), 0);

function centred(points: TrendPoint[]): TrendPoint[] {
  const [meanX, meanY] = [mean(points.map(({ x }) => x)), mean(points.map(({ y }) => y))];
  return points.map(({ x, y }) => ({ x: x - meanX, y: y - meanY }));
}

/**
 * The least-squares slope that several stretches share, each at its own level. Neighbouring samples of a
 * sensor are seldom independent, so the error is widened by √((1 + r) / (1 − r)) for a lag-one correlation r.
 * Undefined with fewer than `leastFreedom` degrees of freedom.
 */
export function fitSharedSlope(stretches: TrendPoint[][], leastFreedom: number): Trend | undefined {
  const usable = stretches.filter((stretch) => stretch.length > 1);
  const points = usable.flatMap(centred);
  const freedom = points.length - usable.length - 1;
  const spread = sum(points, ({ x }) => x * x);
  if (freedom < leastFreedom || spread === 0) return undefined;

  const slope = sum(points, ({ x, y }) => x * y) / spread;
  const residuals = points.map(({ x, y }) => y - slope * x);
  const scatter = sum(residuals, (residual) => residual ** 2);
  const lagged = sum(residuals, (residual, index) => residual * (residuals[index - 1] ?? 0));
  const correlation = Math.min(MAX_CORRELATION, Math.max(0, lagged / scatter || 0));
  return { slope, error: Math.sqrt(((scatter / freedom / spread) * (1 + correlation)) / (1 - correlation)) };
}
