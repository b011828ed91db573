import * as Plot from "@observablehq/plot";
import { type Instant, MINUTE, overlaps, type Span } from "../../../physics/time.ts";
import { formatUtc } from "../../../policy/figures.ts";
import { capitalise } from "../text.ts";
import {
  COLOURS,
  footnote,
  heading,
  key,
  type Panel,
  panel,
  printable,
  spanAround,
  stackPanels,
  utcScale,
  WIDTH,
} from "./panels.ts";

export interface TimingChart {
  now: Instant;
  shifts: Span[];
  /** None on a constant link. */
  passes: Span[];
  /** The deadline that the spec sheet would give. */
  specDeadline?: Instant;
  deadline: Instant;
  decideBy: Instant;
  /** `parts` are its burns, where it has several. */
  action: { label: string; span: Span; parts?: Span[] };
  /** What must be done before the action can start. */
  preparation?: { label: string; span: Span };
  tca?: Instant;
}

interface Moment {
  label: string;
  at: Instant;
  colour: string;
  symbol: Plot.SymbolName;
  dashes?: string;
}

interface Lane {
  label: string;
  colour: string;
  spans: Span[];
}

const MARGINS = { marginLeft: 70, marginRight: 22, marginBottom: 40 };
const PLOT_WIDTH = WIDTH - MARGINS.marginLeft - MARGINS.marginRight;
const LANE_HEIGHT = 28;
/** A burn of seconds must still show in a week. */
const LEAST_BAR_WIDTH = 3;
const SYMBOL_WIDTH = 14;
/** When the deadlines and the action take less than this share of the time shown, they get a close-up. */
const CLOSE_UP_SHARE = 0.3;

/** Who is there, when the vehicle can be reached, and by when to act, as an SVG document. */
export function timingChart(chart: TimingChart): string {
  const { now, action, preparation, deadline, specDeadline = deadline } = chart;
  const [moments, lanes] = [momentsOf(chart), lanesOf(chart)];
  const work = [action.span, (preparation ?? action).span].flatMap(({ from, to }) => [from, to]);
  const whole = spanAround([...moments.map(({ at }) => at), ...work], 20 * MINUTE);
  const closeUp = spanAround([deadline, specDeadline, ...work], 20 * MINUTE);
  const needsCloseUp = closeUp.to - closeUp.from < CLOSE_UP_SHARE * (whole.to - whole.from);
  return stackPanels("Timing", [
    heading(capitalise(printable(action.label, 40))),
    key(moments.map((moment) => ({ ...moment, text: `${moment.label}: ${formatUtc(moment.at, now)}` }))),
    timeline(whole, moments, lanes),
    ...(needsCloseUp ? [key([{ text: "Close-up of the action" }]), timeline(closeUp, moments, lanes)] : []),
    footnote([`Times are UTC. The action starts ${formatUtc(action.span.from, now)}.`]),
  ]);
}

function momentsOf({ now, decideBy, deadline, specDeadline, tca }: TimingChart): Moment[] {
  const deadlineLabel = specDeadline === undefined ? "Deadline" : "Deadline as built";
  const moments: (Omit<Moment, "at"> & { at?: Instant })[] = [
    { label: "Now", at: now, colour: COLOURS.ink, symbol: "circle" },
    { label: "Decide by", at: decideBy, colour: COLOURS.purple, symbol: "diamond" },
    { label: deadlineLabel, at: deadline, colour: COLOURS.red, symbol: "square" },
    { label: "By the spec sheet", at: specDeadline, colour: COLOURS.grey, symbol: "triangle", dashes: "4 3" },
    { label: "Closest approach", at: tca, colour: COLOURS.ink, symbol: "star" },
  ];
  return moments.filter((moment): moment is Moment => moment.at !== undefined).sort((a, b) => a.at - b.at);
}

const lanesOf = ({ shifts, passes, preparation, action }: TimingChart): Lane[] => [
  { label: "On shift", colour: "#8cc7b4", spans: shifts },
  ...(passes.length > 0 ? [{ label: "Passes", colour: "#8b929b", spans: passes }] : []),
  ...(preparation ? [{ label: preparation.label, colour: "#f0b35a", spans: [preparation.span] }] : []),
  { label: "Action", colour: COLOURS.blue, spans: action.parts ?? [action.span] },
];

function timeline(view: Span, moments: Moment[], lanes: Lane[]): Panel {
  const msPerPoint = (view.to - view.from) / PLOT_WIDTH;
  const shown = moments.filter(({ at }) => view.from <= at && at <= view.to);
  const rows = rowsFor(shown, SYMBOL_WIDTH * msPerPoint);
  const marginTop = 8 + SYMBOL_WIDTH * (1 + Math.max(...rows));
  return panel({
    ...MARGINS,
    marginTop,
    height: marginTop + LANE_HEIGHT * lanes.length + MARGINS.marginBottom,
    x: { ...utcScale(view), grid: true },
    y: { type: "band", domain: lanes.map(({ label }) => label), padding: 0.3, tickSize: 0, label: null },
    marks: [
      Plot.frame({ stroke: COLOURS.rule }),
      ...lanes.map((lane) => bars(lane, view, LEAST_BAR_WIDTH * msPerPoint)),
      ...shown.flatMap((moment, index) => flag(moment, 8 + SYMBOL_WIDTH * (rows[index] ?? 0))),
    ],
  });
}

/** For moments in order, the lowest row in which each one's symbol covers no other. */
function rowsFor(moments: Moment[], gapMs: number): number[] {
  const lastInRow: Instant[] = [];
  return moments.map(({ at }) => {
    const free = lastInRow.findIndex((last) => at - last >= gapMs);
    const row = free < 0 ? lastInRow.length : free;
    lastInRow[row] = at;
    return row;
  });
}

function bars({ label, colour, spans }: Lane, view: Span, leastMs: number): Plot.Markish {
  const shown = spans.filter((span) => overlaps(span, view));
  if (shown.length === 0) return Plot.text(["none"], { y: [label], fill: COLOURS.grey, stroke: "white" });
  // Where spans crowd, wide bars would close the gaps between them.
  const widthMs = shown.length > 20 ? leastMs / LEAST_BAR_WIDTH : leastMs;
  return Plot.barX(shown, {
    x1: ({ from }: Span) => Math.max(from, view.from),
    x2: ({ from, to }: Span) => Math.min(Math.max(to, from + widthMs), view.to),
    y: () => label,
    fill: colour,
  });
}

const flag = ({ at, colour, symbol, dashes }: Moment, height: number): Plot.Markish[] => [
  Plot.ruleX([at], { stroke: colour, strokeWidth: 1.5, strokeDasharray: dashes, insetTop: -height }),
  Plot.dot([at], { x: Plot.identity, frameAnchor: "top", dy: -height, symbol, r: 5.5, fill: colour }),
];
