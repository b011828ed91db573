const SERIES_LIMIT = 3;

/** The standard normal density. */
export const normalDensity = (z: number): number => Math.exp(-0.5 * z * z) / Math.sqrt(2 * Math.PI);

/** The standard normal distribution function. Its relative error stays near 1e-13 far into the lower tail. */
export function normalCdf(z: number): number {
  if (z < -SERIES_LIMIT) return upperTail(-z);
  if (z > SERIES_LIMIT) return 1 - upperTail(z);
  // Abramowitz and Stegun 26.2.11.
  let sum = z;
  for (let term = z, odd = 3; Math.abs(term) > 1e-17; odd += 2) {
    term *= (z * z) / odd;
    sum += term;
  }
  return 0.5 + normalDensity(z) * sum;
}

/** Laplace's continued fraction, Abramowitz and Stegun 26.2.14. */
function upperTail(z: number): number {
  let denominator = z;
  for (let depth = Math.ceil(10 + 360 / (z * z)); depth > 0; depth--) denominator = z + depth / denominator;
  return normalDensity(z) / denominator;
}

/** The probability that a standard normal value is within `halfWidth` of `centre`. */
export function normalBetween(centre: number, halfWidth: number): number {
  const distance = Math.abs(centre);
  // Over a narrow interval the two distribution values would cancel, so expand about its middle.
  if (halfWidth * (1 + distance) < 1e-3) {
    return 2 * halfWidth * normalDensity(distance) * (1 + ((distance ** 2 - 1) * halfWidth ** 2) / 6);
  }
  return normalCdf(halfWidth - distance) - normalCdf(-halfWidth - distance);
}
