import { MINUTE } from "../physics/time.ts";

const ORBIT_MIN = 94.6;

/** Repeatable noise that is nearly normal, with a standard deviation of 1. */
export function seedNoise(seed) {
  let state = seed;
  const uniform = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  return () => (uniform() + uniform() + uniform() + uniform() - 2) * Math.sqrt(3);
}

const phase = (minute) => (minute / ORBIT_MIN) % 1;

/** Healthy channels of each common kind, as functions of the minute and a source of noise. */
export const CHANNELS = {
  temperature: (minute, noise) => 20 + 8 * Math.sin(2 * Math.PI * phase(minute)) + 0.2 * noise(),
  voltage: (_, noise) => 28 + 0.05 * noise(),
  sunlit: (minute) => Number(phase(minute) < 0.63),
  resets: () => 1042,
  uptime: (minute) => 60 * minute,
  frames: (minute) => Math.floor(7 * minute) % 4096,
  tank: (minute, noise) => 90 - minute / 500 + 1e-4 * noise(),
  charge: (minute, noise) =>
    Math.round(Math.min(100, 75 + 90 * Math.abs(phase(minute) - 0.4)) + 0.3 * noise()),
};

export function record(channel, fromMin, toMin, stepMin = 1) {
  const noise = seedNoise(fromMin + 17);
  return Array.from({ length: (toMin - fromMin) / stepMin }, (_, index) => {
    const minute = fromMin + index * stepMin;
    return { at: minute * MINUTE, value: channel(minute, noise) };
  });
}
