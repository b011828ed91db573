import type { Feeds } from "../../handlers/ports/services.ts";

/** Feeds that fetch nothing, and know only one Kp. */
export const steadyKp = (kp: number): Feeds => ({
  refresh: async () => ({ stale: [] }),
  catalogFiles: () => [],
  health: () => [],
  kp: () => kp,
  typeOf: () => undefined,
  operational: () => undefined,
});
