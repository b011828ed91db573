import { Piscina } from "piscina";
import type { Physics } from "../../handlers/physics.ts";
import { MINUTE, SECOND } from "../../physics/time.ts";
import { assetPath } from "../assets.ts";
import { takeTurns } from "./turns.ts";

/** No task takes anywhere near this long. One that does is ended, and its incident says that it failed. */
const GIVE_UP_MS = 2 * MINUTE;
/** A large fleet's screen does, on a small machine where it yields to all else. */
const GIVE_UP_SCREEN_MS = 30 * MINUTE;
/** About what a second planning thread needs to start, read the catalogue and compile its code. */
const TURN_MS = 2 * SECOND;

interface Workers extends Physics {
  /** Ends a screen, which a shutdown cannot wait for. Its error asks for a retry. */
  interrupt(): Promise<void>;
  close(): Promise<void>;
}

const startPool = (options: { minThreads: number; maxThreads: number; niceIncrement?: number }) =>
  new Piscina({
    filename: assetPath("dist/src/workers/tasks.js"),
    idleTimeout: MINUTE,
    // A thread that waits on atomics never turns its event loop, which is where native memory is freed.
    atomics: "disabled",
    resourceLimits: { maxYoungGenerationSizeMb: 6 },
    ...options,
  });

/**
 * Runs the physics in worker threads, so that Slack's pings and clicks are never kept waiting. Each sort of task
 * has threads of its own: no screen or chart stands before a plan, and no plan before a message coming in.
 */
export function startWorkers(): Workers {
  const pools = {
    intake: startPool({ minThreads: 1, maxThreads: 1 }),
    planning: startPool({ minThreads: 1, maxThreads: 2 }),
    charts: startPool({ minThreads: 0, maxThreads: 1, niceIncrement: 5 }),
    screening: startPool({ minThreads: 0, maxThreads: 1, niceIncrement: 10 }),
  };
  const run =
    (pool: Piscina, name: keyof Physics, giveUpMs = GIVE_UP_MS) =>
    (task: unknown) =>
      pool.run(task, { name, signal: AbortSignal.timeout(giveUpMs) });
  // Most tasks are done sooner by waiting for the thread that is warm. The other is for when that one is held up.
  const inTurn = takeTurns(TURN_MS);
  const runPlanning = (name: keyof Physics) => (task: unknown) =>
    inTurn(() => run(pools.planning, name)(task));
  const screen = run(pools.screening, "screen", GIVE_UP_SCREEN_MS);
  let interrupted = false;
  return {
    assess: run(pools.intake, "assess"),
    plan: runPlanning("plan"),
    preload: runPlanning("preload"),
    review: runPlanning("review"),
    screenBurns: runPlanning("screenBurns"),
    planTopUp: runPlanning("planTopUp"),
    planReturn: runPlanning("planReturn"),
    outcome: runPlanning("outcome"),
    worstOutcomes: runPlanning("worstOutcomes"),
    passes: runPlanning("passes"),
    inferDrag: runPlanning("inferDrag"),
    findSunlight: runPlanning("findSunlight"),
    // The thread that first reads an ephemeris then has it at hand for each CDM.
    summariseEphemeris: run(pools.intake, "summariseEphemeris"),
    compareWithEphemeris: run(pools.intake, "compareWithEphemeris"),
    writeCandidate: run(pools.charts, "writeCandidate"),
    screen: (task) =>
      screen(task).catch((error) => {
        throw interrupted ? Object.assign(new Error("The bot is stopping"), { retryAfter: 1 }) : error;
      }),
    chart: run(pools.charts, "chart"),
    interrupt() {
      interrupted = true;
      return pools.screening.destroy();
    },
    async close() {
      await Promise.all(Object.values(pools).map((pool) => pool.destroy()));
    },
  };
}
