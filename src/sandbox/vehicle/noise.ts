import { type Instant, SECOND } from "../../../physics/time.ts";

/** Folds a number into a 32-bit hash, with MurmurHash3's finaliser. */
function mixBits(hash: number, value: number): number {
  const first = Math.imul(hash ^ value ^ ((hash ^ value) >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return second ^ (second >>> 16);
}

const uniform = (hash: number): number => ((hash >>> 0) + 0.5) / 2 ** 32;

/**
 * One sensor's standard normal noise, by the Box–Muller transform. It depends on the seed, the name and the time
 * alone, so a sample is the same whenever and however often it is asked for.
 */
export function noiseOf(seed: number, name: string): (at: Instant) => number {
  const sensor = [...name].reduce((hash, letter) => mixBits(hash, letter.charCodeAt(0)), mixBits(1, seed));
  return (at) => {
    const hash = mixBits(sensor, Math.floor(at / SECOND));
    return Math.sqrt(-2 * Math.log(uniform(hash))) * Math.cos(2 * Math.PI * uniform(mixBits(hash, sensor)));
  };
}
