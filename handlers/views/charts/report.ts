import * as Plot from "@observablehq/plot";
import type { Span } from "../../../physics/time.ts";
import { formatUtc } from "../../../policy/figures.ts";
import { formatMps, totalMps, type VehicleTotals } from "../record/vehicle-totals.ts";
import { COLOURS, footnote, heading, key, type Panel, panel, printable, stackPanels } from "./panels.ts";

export interface ReportChart extends Span {
  vehicles: VehicleTotals[];
}

const MOST_BARS = 15;
const BAR_HEIGHT = 22;
const LONGEST_NAME = 14;
const LETTER_WIDTH = 8.5;

const PURPOSES = [
  { field: "avoidanceMps", text: "Avoidance", colour: COLOURS.red },
  { field: "plannedMps", text: "Planned", colour: COLOURS.blue },
  { field: "byHandMps", text: "Recorded by hand", colour: COLOURS.grey },
] as const;

interface Bar {
  name: string;
  parts: { size: number; colour: string }[];
  label: string;
}

const lengthOf = ({ parts }: Bar): number => parts.reduce((sum, { size }) => sum + size, 0);

/** The longest bars, each with its figure at its end. */
function drawBars(all: Bar[]): Panel[] {
  const sorted = all.filter((bar) => lengthOf(bar) > 0).sort((a, b) => lengthOf(b) - lengthOf(a));
  const bars = sorted.slice(0, MOST_BARS);
  if (bars.length === 0) return [footnote(["None."])];
  const names = bars.map(({ name }) => printable(name, LONGEST_NAME));
  const widthOf = (texts: string[]) => 16 + LETTER_WIDTH * Math.max(...texts.map(({ length }) => length));
  const parts = bars.flatMap((bar, row) => bar.parts.map((part) => ({ ...part, row })));
  const rest = [
    sorted.length > bars.length && `${sorted.length - bars.length} more had less.`,
    all.length > sorted.length && `${all.length - sorted.length} of ${all.length} vehicles had none.`,
  ].filter(Boolean);
  return [
    panel({
      height: BAR_HEIGHT * bars.length + 8,
      marginLeft: widthOf(names) + 8,
      marginRight: widthOf(bars.map(({ label }) => label)),
      marginTop: 4,
      marginBottom: 4,
      x: { axis: null },
      y: { type: "band", label: null, tickSize: 0, tickFormat: (row: number) => names[row] },
      color: { type: "identity" },
      marks: [
        Plot.barX(parts, { x: "size", y: "row", fill: "colour" }),
        Plot.text(bars, { x: lengthOf, y: (_, row) => row, text: "label", textAnchor: "start", dx: 5 }),
      ],
    }),
    ...(rest.length > 0 ? [footnote([rest.join(" ")])] : []),
  ];
}

/** What each vehicle spent and was warned of in a period, as an SVG document. */
export const reportChart = ({ from, to, vehicles }: ReportChart): string =>
  stackPanels("Delta-v and messages for each vehicle", [
    heading("Delta-v spent, in m/s"),
    key(PURPOSES.map(({ text, colour }) => ({ text, colour, symbol: "square" }))),
    ...drawBars(
      vehicles.map((one) => ({
        name: one.vehicle,
        parts: PURPOSES.map(({ field, colour }) => ({ size: one[field], colour })),
        label: formatMps(totalMps(one)),
      })),
    ),
    heading("Conjunction messages"),
    ...drawBars(
      vehicles.map(({ vehicle, messages, reds }) => ({
        name: vehicle,
        parts: [{ size: messages, colour: COLOURS.rule }],
        label: reds > 0 ? `${messages}, ${reds} red` : String(messages),
      })),
    ),
    footnote([`${formatUtc(from)} to ${formatUtc(to)}.`, "Red counts approaches, not messages."]),
  ]);
