import * as Plot from "@observablehq/plot";
import type { TradeSample } from "../../../physics/avoidance/trade-space.ts";
import { type Instant, MINUTE, type Span } from "../../../physics/time.ts";
import { formatProbability, formatSpeed, formatUtc } from "../../../policy/figures.ts";
import {
  at,
  COLOURS,
  footnote,
  heading,
  key,
  type Panel,
  panel,
  printable,
  stackPanels,
  textPanel,
  utcScale,
} from "./panels.ts";

interface Option extends TradeSample {
  label: string;
  /** Its size and what it achieves. */
  detail?: string;
  /** It also pushes radially or out of plane, so `deltaVMps` is only a part of it. */
  isOffTrack?: boolean;
}

export interface TradeChart {
  tca: Instant;
  targetPc: number;
  capMps: number;
  /** A grid, with gaps where no burn can be flown. It must not be empty. */
  samples: TradeSample[];
  options: Option[];
}

/** Each shade holds the Pc up to a multiple of the target. */
const SHADES = [
  { upTo: 0.01, fill: "#86b7e0" },
  { upTo: 1, fill: "#cfe3f4" },
  { upTo: 10, fill: "#f8c98f" },
  { upTo: Infinity, fill: "#d9603b" },
];
const UNKNOWN_FILL = "#8b929b";
const SWATCH_WIDTH = 73;
const BADGE_RADIUS = 9;
const PLOT_HEIGHT = 260;
const OPTION_HEIGHT = 38;

/** What each time and size of burn would do to Pc, as an SVG document. */
export function tradeChart(chart: TradeChart): string {
  const { tca, targetPc, capMps, samples, options } = chart;
  if (samples.length === 0) throw new Error("A trade needs at least one sample");
  return stackPanels("Burn time, delta-v and Pc", [
    heading("Pc after a burn, by its time and size"),
    legend(targetPc),
    key([{ text: "Along-track Δv (m/s), prograde up" }]),
    map(chart),
    textPanel(OPTION_HEIGHT * options.length + 4, options.flatMap(optionLine)),
    footnote([
      `Times are of the first ignition, in UTC.`,
      `Closest approach is ${formatUtc(tca)}.`,
      `Blank: cannot be flown. The cap is ${formatSpeed(capMps)}.`,
      "The grid is coarse. Only the options are verified.",
      ...(options.some(({ isOffTrack }) => isOffTrack)
        ? [
            "* Placed by its along-track part. It also pushes",
            "sideways, so the shade under it is not its Pc.",
          ]
        : []),
      ...(samples.some(({ pc }) => Number.isNaN(pc)) ? ["Grey: Pc could not be computed."] : []),
    ]),
  ]);
}

const legend = (targetPc: number): Panel =>
  textPanel(58, [
    Plot.text(["meets the target"], { ...at(38 + SWATCH_WIDTH, 0), textAnchor: "middle" }),
    Plot.text(["falls short"], { ...at(38 + 3 * SWATCH_WIDTH, 0), textAnchor: "middle" }),
    ...SHADES.flatMap(({ upTo, fill }, index) => [
      Plot.frame({
        fill,
        insetLeft: 50 + SWATCH_WIDTH * index,
        insetRight: 48 + SWATCH_WIDTH * (SHADES.length - 1 - index),
        insetTop: 17,
        insetBottom: 28,
      }),
      Plot.text(Number.isFinite(upTo) ? [formatProbability(upTo * targetPc)] : [], {
        ...at(38 + SWATCH_WIDTH * (index + 1), 35),
        textAnchor: "middle",
        fontSize: 12,
        fontWeight: upTo === 1 ? "bold" : "normal",
      }),
    ]),
  ]);

function map({ samples, options, targetPc, capMps }: TradeChart): Panel {
  const sizesMps = samples.map(({ deltaVMps }) => Math.abs(deltaVMps)).filter((mps) => mps > 0);
  const leastMps = Math.min(capMps, ...sizesMps);
  // Logarithmic on both sides of zero, since burns a hundred times apart in size share the picture.
  const heightOf = (mps: number) => Math.asinh(mps / leastMps);
  const columns = cellsAround(
    samples.map(({ startAt }) => startAt),
    10 * MINUTE,
  );
  const rows = cellsAround(
    samples.map(({ deltaVMps }) => heightOf(deltaVMps)),
    1,
  );
  const times = [...edgesOf(columns), ...options.map(({ startAt }) => startAt)];
  const heights = [
    ...edgesOf(rows),
    heightOf(capMps),
    ...options.map(({ deltaVMps }) => heightOf(deltaVMps)),
  ];
  const top = Math.max(...heights.map(Math.abs));
  const ticksMps = ticksBetween(leastMps, Math.sinh(top) * leastMps);
  return panel({
    marginLeft: 62,
    marginRight: 22,
    marginTop: 8,
    marginBottom: 40,
    height: PLOT_HEIGHT + 48,
    x: utcScale({ from: Math.min(...times), to: Math.max(...times) }),
    y: {
      domain: [-top, top],
      ticks: ticksMps.map(heightOf),
      tickFormat: (_, index) => signed(ticksMps[index] ?? 0),
      tickPadding: 6,
      label: null,
    },
    marks: [
      Plot.rect(samples, {
        x1: ({ startAt }: TradeSample) => columns.get(startAt)?.from,
        x2: ({ startAt }: TradeSample) => columns.get(startAt)?.to,
        y1: ({ deltaVMps }: TradeSample) => rows.get(heightOf(deltaVMps))?.from,
        y2: ({ deltaVMps }: TradeSample) => rows.get(heightOf(deltaVMps))?.to,
        fill: ({ pc }: TradeSample) => SHADES.find(({ upTo }) => pc <= upTo * targetPc)?.fill ?? UNKNOWN_FILL,
        shapeRendering: "crispEdges",
      }),
      Plot.frame({ stroke: COLOURS.rule }),
      Plot.ruleY([0], { stroke: COLOURS.ink, strokeWidth: 0.7 }),
      ...pins(options, heightOf, {
        ms: (Math.max(...times) - Math.min(...times)) / 20,
        height: (2 * top * 1.5 * BADGE_RADIUS) / PLOT_HEIGHT,
      }),
    ],
  });
}

/** For each value on one axis of the grid, the cell that reaches halfway to its neighbours. */
function cellsAround(values: number[], loneWidth: number): Map<number, Span> {
  const sorted = [...new Set(values)].sort((a, b) => a - b);
  return new Map(
    sorted.map((value, index) => {
      const [below, above] = [sorted[index - 1], sorted[index + 1]].map((next) =>
        next === undefined ? undefined : Math.abs(next - value),
      );
      const [from, to] = [below ?? above ?? loneWidth, above ?? below ?? loneWidth];
      return [value, { from: value - from / 2, to: value + to / 2 }];
    }),
  );
}

const edgesOf = (cells: Map<number, Span>): number[] =>
  [...cells.values()].flatMap(({ from, to }) => [from, to]);

/** Zero, and to both sides the powers of ten, with the threes between them if there is room. */
function ticksBetween(leastMps: number, mostMps: number): number[] {
  const digits = mostMps / leastMps > 200 ? [1] : [1, 3];
  const sizes = [-4, -3, -2, -1, 0, 1, 2]
    .flatMap((power) => digits.map((digit) => Number(`${digit}e${power}`)))
    .filter((mps) => mps >= leastMps && mps <= mostMps);
  return [0, ...(sizes.length > 0 ? sizes : [leastMps]).flatMap((mps) => [mps, -mps])];
}

const signed = (mps: number): string => (mps === 0 ? "0" : `${mps > 0 ? "+" : "−"}${Math.abs(mps)}`);

const numberOf = ({ isOffTrack }: Option, index: number): string => `${index + 1}${isOffTrack ? "*" : ""}`;

/** Options closer than `near` share a badge that lists them all, so that none is hidden. */
function pins(options: Option[], heightOf: (mps: number) => number, near: { ms: number; height: number }) {
  const groups: { x: number; y: number; numbers: string[] }[] = [];
  for (const [index, option] of options.entries()) {
    const { startAt: x, deltaVMps } = option;
    const y = heightOf(deltaVMps);
    const group = groups.find((each) => Math.abs(each.x - x) < near.ms && Math.abs(each.y - y) < near.height);
    if (group) group.numbers.push(numberOf(option, index));
    else groups.push({ x, y, numbers: [numberOf(option, index)] });
  }
  return groups.flatMap(({ x, y, numbers }) => badge(numbers.join(","), { x, y }));
}

const badge = (text: string, place: Plot.DotOptions & Plot.TextOptions): Plot.Markish[] => [
  Plot.dot([0], { ...place, r: BADGE_RADIUS + 2 * (text.length - 1), fill: COLOURS.ink, stroke: "white" }),
  Plot.text([text], {
    ...place,
    textAnchor: "middle",
    lineAnchor: "middle",
    fill: "white",
    fontSize: 12,
    fontWeight: "bold",
  }),
];

function optionLine(option: Option, index: number): Plot.Markish[] {
  const { label, startAt, detail = "" } = option;
  const top = OPTION_HEIGHT * index;
  return [
    ...badge(numberOf(option, index), at(BADGE_RADIUS, top + 18)),
    Plot.text([`${printable(label, 26)}: ${formatUtc(startAt)}`], at(26, top + 4)),
    Plot.text([detail], {
      ...at(26, top + 20),
      fill: COLOURS.grey,
    }),
  ];
}
