import { FEATURES, type Feature, type Windows } from "./windows.ts";

const WIDTH = FEATURES.length;
/** Windows that fall in one cell of a grid this fine are kept as one, which bounds the cost of a search. */
const CELLS = 16;
/** A feature that hardly varies in health is measured against this share of the channel's range. An extreme rests on one sample, so it gets more room. */
const LEAST_SCALE: Record<Feature, number> = {
  mean: 0.05,
  lowest: 0.18,
  highest: 0.18,
  roughness: 0.04,
  spread: 0.18,
};
/** A healthy window is compared only with those at least this share of the history away. */
const HELD_OUT = 0.1;

/** The distinct windows of a healthy past, and a search for the one nearest to a new window. */
export class HealthyWindows {
  readonly #windows: Windows;
  /** One over each feature's healthy range. */
  readonly #weights: Float64Array;
  readonly #kept: Float64Array;
  /** The first and last window that each kept one stands for. */
  readonly #first: number[] = [];
  readonly #last: number[] = [];
  /** Consecutive windows are alike, so a search begins where the last one ended. */
  #nearest = 0;

  constructor(windows: Windows, channelRange: number) {
    const { features, starts } = windows;
    const ranges = FEATURES.map((name, feature) => {
      let [low, high] = [Infinity, -Infinity];
      for (let index = feature; index < features.length; index += WIDTH) {
        low = Math.min(low, features[index] ?? 0);
        high = Math.max(high, features[index] ?? 0);
      }
      return { low, scale: Math.max(high - low, LEAST_SCALE[name] * channelRange) };
    });
    const lows = Float64Array.from(ranges, ({ low }) => low);
    const weights = Float64Array.from(ranges, ({ scale }) => 1 / scale);
    const cells = new Map<number, number>();
    for (let row = 0; row < starts.length; row++) {
      let cell = 0;
      for (let feature = 0; feature < WIDTH; feature++) {
        const share =
          ((features[row * WIDTH + feature] ?? 0) - (lows[feature] ?? 0)) * (weights[feature] ?? 0);
        cell = cell * (CELLS + 1) + ((share * CELLS) | 0);
      }
      let kept = cells.get(cell);
      if (kept === undefined) {
        kept = this.#first.push(row) - 1;
        cells.set(cell, kept);
      }
      this.#last[kept] = row;
    }
    this.#windows = windows;
    this.#weights = weights;
    this.#kept = new Float64Array(this.#first.length * WIDTH).map(
      (_, index) => features[(this.#first[Math.floor(index / WIDTH)] ?? 0) * WIDTH + (index % WIDTH)] ?? 0,
    );
  }

  /**
   * How far a window is from the nearest healthy one: the largest difference in any feature, as a share of that
   * feature's healthy range. The search stops at the first within `nearEnough`.
   */
  measureDistance({ features }: Windows, row: number, nearEnough = 0, heldOutRows = 0): number {
    const kept = this.#kept;
    const weights = this.#weights;
    const count = this.#first.length;
    let best = Infinity;
    for (let tried = 0, at = this.#nearest; tried < count && best > nearEnough; tried++, at++) {
      if (at === count) at = 0;
      if (
        heldOutRows > 0 &&
        Math.max(row - (this.#first[at] ?? 0), (this.#last[at] ?? 0) - row) < heldOutRows
      )
        continue;
      let distance = 0;
      for (let feature = 0; feature < WIDTH && distance < best; feature++) {
        const difference = (features[row * WIDTH + feature] ?? 0) - (kept[at * WIDTH + feature] ?? 0);
        distance = Math.max(distance, Math.abs(difference) * (weights[feature] ?? 0));
      }
      if (distance >= best) continue;
      best = distance;
      this.#nearest = at;
    }
    return best;
  }

  /** The furthest that any healthy window is from the rest of the history, or `least` if that is more. */
  measureOwnNovelty(least: number): number {
    const heldOutRows = HELD_OUT * this.#windows.starts.length;
    return this.#first.reduce(
      (most, row) => Math.max(most, this.measureDistance(this.#windows, row, most, Math.max(4, heldOutRows))),
      least,
    );
  }

  /** The feature in which a window differs most from the nearest healthy one, and which way. */
  findDifference(windows: Windows, row: number): WindowDifference {
    this.measureDistance(windows, row);
    const differences = FEATURES.map((feature, index) => {
      const by =
        (windows.features[row * WIDTH + index] ?? 0) - (this.#kept[this.#nearest * WIDTH + index] ?? 0);
      return { feature, higher: by > 0, size: Math.abs(by) * (this.#weights[index] ?? 0) };
    });
    return differences.reduce((most, one) => (one.size > most.size ? one : most));
  }
}

export interface WindowDifference {
  feature: Feature;
  higher: boolean;
}
