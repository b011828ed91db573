import { discProbability, type PlaneGaussian } from "./disc.ts";

const GOLDEN = (Math.sqrt(5) - 1) / 2;
/** The natural logarithm of the least factor tried on the variances: sigmas ten million times smaller. */
const LEAST_LOG_FACTOR = -32;

/** How many times larger the probability could become if the covariance kept its shape and shrank. At least 1. */
export function dilutionFactor({ missM, covarianceM2 }: PlaneGaussian, radiusM: number): number {
  const [[xx, xy], [, yy]] = covarianceM2;
  const probabilityAt = (logFactor: number) => {
    const factor = Math.exp(logFactor);
    const shrunk = [
      [xx * factor, xy * factor],
      [xy * factor, yy * factor],
    ] as const;
    return discProbability({ missM, covarianceM2: shrunk }, radiusM);
  };
  const now = probabilityAt(0);
  const most = Math.hypot(...missM) < radiusM ? 1 : findPeak(probabilityAt, LEAST_LOG_FACTOR, 0);
  return now > 0 ? Math.max(1, most / now) : 1;
}

/** Golden-section search. A tie moves it up, away from the side where the probability has underflowed. */
function findPeak(height: (x: number) => number, from: number, to: number): number {
  const probe = (x: number) => ({ x, height: height(x) });
  let [low, high] = [from, to];
  let [lower, upper] = [probe(high - GOLDEN * (high - low)), probe(low + GOLDEN * (high - low))];
  while (high - low > 0.01) {
    if (lower.height > upper.height) {
      high = upper.x;
      [lower, upper] = [probe(high - GOLDEN * (high - low)), lower];
    } else {
      low = lower.x;
      [lower, upper] = [upper, probe(low + GOLDEN * (high - low))];
    }
  }
  return Math.max(lower.height, upper.height);
}
