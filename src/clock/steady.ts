import { type Instant, SECOND } from "../../physics/time.ts";

/** Time tags and last times to send mean nothing between clocks that differ by more. */
export const MOST_SKEW = 5 * SECOND;

/** The wall clock has jumped away from the time that has really passed. */
interface ClockStep {
  /** Negative for a step back. */
  byMs: number;
  /** When it was first seen, by the steady clock. */
  seenAt: Instant;
}

/**
 * The wall clock without its steps. While the wall clock is away, time runs on by the monotonic clock, so that a
 * wrong hour decides nothing. Whether a step is to be believed is for `src/clock/compare.ts` to say.
 */
export class SteadyClock {
  readonly #wall: () => Instant;
  readonly #monotonicMs: () => number;
  /** The time at which the monotonic clock read zero. */
  #origin: Instant;
  #step: ClockStep | undefined;
  #unreported: ClockStep | undefined;

  constructor(wall = () => Date.now(), monotonicMs = () => performance.now()) {
    this.#wall = wall;
    this.#monotonicMs = monotonicMs;
    this.#origin = wall() - monotonicMs();
  }

  readonly now = (): Instant => {
    // The wall clock is read between two monotonic readings, so that a pause of the process is not taken for a step.
    const [beforeMs, wall, afterMs] = [this.#monotonicMs(), this.#wall(), this.#monotonicMs()];
    const steady = Math.round(this.#origin + afterMs);
    if (wall >= this.#origin + beforeMs - MOST_SKEW && wall <= steady + MOST_SKEW) {
      if (afterMs - beforeMs < SECOND) this.#origin = wall - afterMs;
      this.#step = undefined;
      return wall;
    }
    this.#step = { byMs: wall - steady, seenAt: this.#step?.seenAt ?? steady };
    this.#unreported = this.#step;
    return steady;
  };

  /** The step by which the wall clock is away now. */
  get step(): ClockStep | undefined {
    this.now();
    return this.#step;
  }

  /** The last step seen since this was last called, though it may be over. */
  takeStep(): ClockStep | undefined {
    this.now();
    const step = this.#unreported;
    this.#unreported = undefined;
    return step;
  }

  /** Runs on from `time`, which is the wall clock's unless given. */
  set(time = this.#wall()): void {
    this.#origin = time - this.#monotonicMs();
  }
}
