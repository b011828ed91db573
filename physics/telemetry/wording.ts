import { type Extent, findExtent } from "./comparable.ts";
import type { WindowDifference } from "./healthy-windows.ts";
import type { Series } from "./series.ts";

/** Writes numbers with enough figures to tell apart two that differ by `step`. */
function formatTo(step: number): (value: number) => string {
  return (value) => {
    const figures = 2 + Math.ceil(Math.log10(Math.abs(value) / step));
    return String(Number(value.toPrecision(step > 0 ? Math.min(12, Math.max(3, figures)) : 6)));
  };
}

/** What a span was compared with: the healthy past, or the opening of its own recording. */
export type Baseline = "healthy" | "opening";

const BASELINE_WORDS: Record<Baseline, { runs: string; is: string; heldFor: string; stretch: string }> = {
  healthy: {
    runs: "When healthy it runs",
    is: "When healthy it is always",
    heldFor: "it does when healthy",
    stretch: "healthy",
  },
  opening: {
    runs: "Earlier it ran",
    is: "Earlier it was always",
    heldFor: "it did earlier",
    stretch: "earlier",
  },
};

/** Says how some samples are unlike a baseline, whose values cover `extent`. */
export function describeSpan(
  samples: Series,
  difference: WindowDifference,
  { extent, isRate, baseline }: { extent: Extent; isRate: boolean; baseline: Baseline },
): string {
  const words = BASELINE_WORDS[baseline];
  const { low, high } = findExtent(samples);
  const range = extent.high - extent.low;
  const [above, below] = [high - extent.high, extent.low - low];
  const format = formatTo(Math.max(range, above, below));
  const [subject, unit] = isRate ? ["Its rate", " a minute"] : ["It", ""];
  const usual =
    format(extent.low) === format(extent.high)
      ? `${words.is} ${format(extent.low)}`
      : `${words.runs} from ${format(extent.low)} to ${format(extent.high)}`;

  // A hair outside the range is not what made the span unusual.
  if (Math.max(above, below) > range / 10) {
    const moved = above > below ? `rose to ${format(high)}` : `fell to ${format(low)}`;
    return `${subject} ${moved}${unit}. ${usual}.`;
  }
  const middle = samples[samples.length >> 1]?.value ?? low;
  const held = samples.slice(samples.length / 4, samples.length * 0.75);
  if (held.length > 1 && held.every(({ value }) => value === middle))
    return `${subject} stayed at ${format(middle)}${unit} for longer than ${words.heldFor}.`;
  const between = low === high ? `at ${format(low)}` : `between ${format(low)} and ${format(high)}`;
  const [more, less] = PHRASES[difference.feature];
  return `${subject} ${difference.higher ? more : less} than in any similar ${words.stretch} stretch, ${between}${unit}.`;
}

const PHRASES: Record<WindowDifference["feature"], [more: string, less: string]> = {
  mean: ["ran higher", "ran lower"],
  lowest: ["stayed higher", "dipped lower"],
  highest: ["peaked higher", "stayed lower"],
  roughness: ["changed more from sample to sample", "changed less from sample to sample"],
  spread: ["swung more widely", "swung less"],
};
