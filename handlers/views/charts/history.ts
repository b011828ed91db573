import * as Plot from "@observablehq/plot";
import type { Instant, Span } from "../../../physics/time.ts";
import { formatDistance, formatProbability } from "../../../policy/figures.ts";
import {
  COLOURS,
  footnote,
  heading,
  type KeyLine,
  key,
  type Panel,
  panel,
  printable,
  spanAround,
  stackPanels,
  utcScale,
} from "./panels.ts";

interface Message {
  createdAt: Instant;
  originator: string;
  pc: number;
  missM: number;
  /** Why its Pc cannot be taken at its word: "assumed" or "in doubt". */
  caveat?: string;
  /** False for one that says nothing of the present risk, as when it predates a burn. */
  counts: boolean;
}

export interface HistoryChart {
  /** At least one, in any order. */
  messages: Message[];
  red: number;
  yellow: number;
}

interface Series {
  name: string;
  colour: string;
  symbol: Plot.SymbolName;
  messages: Message[];
}

const LOOKS = [
  { colour: COLOURS.blue, symbol: "circle" },
  { colour: COLOURS.purple, symbol: "diamond" },
  { colour: COLOURS.green, symbol: "triangle" },
  { colour: COLOURS.grey, symbol: "square" },
] as const;
const MARGINS = { marginLeft: 62, marginRight: 22, marginTop: 8 };
const DECADES_UNDER_YELLOW = 3;

/** Pc and miss distance across the messages of one event, as an SVG document. */
export function historyChart({ messages, red, yellow }: HistoryChart): string {
  if (messages.length === 0) throw new Error("A history needs at least one message");
  const series = seriesOf(messages.toSorted((a, b) => a.createdAt - b.createdAt));
  const view = spanAround(messages.map(({ createdAt }) => createdAt));
  const floorDecade = Math.floor(Math.log10(yellow)) - DECADES_UNDER_YELLOW;
  const notes = [
    "By the time each message was made, in UTC.",
    messages.some(({ counts }) => !counts) && "Hollow: does not count towards the present risk.",
    messages.some(({ pc }) => Math.log10(pc) < floorDecade) &&
      `A Pc under 1e${floorDecade} is drawn at that floor.`,
    messages.some(({ pc }) => Number.isNaN(pc)) && "?: Pc could not be computed.",
  ];
  return stackPanels("Pc and miss distance over time", [
    heading(`Risk over ${messages.length} message${messages.length === 1 ? "" : "s"}`),
    key(series.map(latestOf)),
    key([{ text: "Probability of collision" }]),
    pcPanel(series, view, { red, yellow, floorDecade }),
    key([{ text: "Miss distance" }]),
    missPanel(series, view),
    footnote(notes.filter((note) => note !== false)),
  ]);
}

/** A series for each originator. If there are too many, the last holds all the rest. */
function seriesOf(messages: Message[]): Series[] {
  const originators = [...new Set(messages.map(({ originator }) => originator))];
  return LOOKS.slice(0, originators.length).map((look, index) => {
    const names = originators.slice(index, index === LOOKS.length - 1 ? undefined : index + 1);
    return {
      ...look,
      name: names.length > 1 ? `${names.length} others` : printable(names.join(), 12),
      messages: messages.filter(({ originator }) => names.includes(originator)),
    };
  });
}

function latestOf({ name, colour, symbol, messages }: Series): KeyLine {
  const last = messages.findLast(({ counts }) => counts);
  const isShared = messages.some(({ originator }) => originator !== messages[0]?.originator);
  if (!last || isShared) return { colour, symbol, text: name };
  const pc = Number.isNaN(last.pc) ? "unknown" : formatProbability(last.pc);
  const more = last.caveat ? ` (${last.caveat})` : `, miss ${formatDistance(last.missM)}`;
  return { colour, symbol, text: `${name}: Pc ${pc}${more}` };
}

function pcPanel(
  series: Series[],
  view: Span,
  { red, yellow, floorDecade }: { red: number; yellow: number; floorDecade: number },
): Panel {
  const messages = series.flatMap((each) => each.messages);
  const unknown = messages.filter(({ pc }) => Number.isNaN(pc));
  const topDecade = Math.ceil(Math.log10(Math.max(red, ...messages.map(({ pc }) => pc || 0))) + 0.7);
  const stride = Math.ceil((topDecade - floorDecade) / 5);
  const count = Math.floor((Math.min(topDecade, 0) - floorDecade) / stride) + 1;
  return panel({
    ...MARGINS,
    marginBottom: 10,
    height: 200,
    x: { ...utcScale(view), grid: true, axis: null },
    y: {
      domain: [floorDecade - 0.4, topDecade],
      ticks: Array.from({ length: count }, (_, index) => floorDecade + index * stride),
      tickFormat: (decade: number) => (decade === 0 ? "1" : `1e${decade}`),
      label: null,
    },
    marks: [
      ...band("red", red, topDecade, { fill: "#fbe3dc", ink: COLOURS.red }),
      ...band("yellow", yellow, Math.log10(red), { fill: "#fdf3d0", ink: COLOURS.amber }),
      Plot.frame({ stroke: COLOURS.rule }),
      ...series.flatMap((each) => trace(each, ({ pc }) => Math.max(Math.log10(pc), floorDecade))),
      Plot.text(unknown, { x: "createdAt", text: () => "?", frameAnchor: "top", dy: 4, fontWeight: "bold" }),
    ],
  });
}

function band(name: string, fromPc: number, toDecade: number, look: { fill: string; ink: string }) {
  const fromDecade = Math.log10(fromPc);
  const label = { frameAnchor: "right", textAnchor: "middle", rotate: 90, dx: 10, fontSize: 12 } as const;
  return [
    Plot.rect([0], { y1: fromDecade, y2: toDecade, fill: look.fill }),
    Plot.ruleY([fromDecade], { stroke: look.ink, strokeDasharray: "4 3" }),
    Plot.text([name], { ...label, y: (fromDecade + toDecade) / 2, fill: look.ink }),
  ];
}

function missPanel(series: Series[], view: Span): Panel {
  const mostM = Math.max(10, ...series.flatMap(({ messages }) => messages.map(({ missM }) => missM)));
  const tickFormat = (metres: number) => (metres < 1000 ? `${metres} m` : `${metres / 1000} km`);
  return panel({
    ...MARGINS,
    marginBottom: 40,
    height: 160,
    x: { ...utcScale(view), grid: true },
    y: { domain: [0, 1.1 * mostM], ticks: 3, tickFormat, grid: true, label: null },
    marks: [
      Plot.frame({ stroke: COLOURS.rule }),
      ...series.flatMap((each) => trace(each, ({ missM }) => missM)),
    ],
  });
}

function trace({ colour, symbol, messages }: Series, y: (message: Message) => number): Plot.Markish[] {
  const counted = messages.filter(({ counts }) => counts);
  const others = messages.filter(({ counts }) => !counts);
  const dot = { x: "createdAt", y, symbol, r: messages.length > 25 ? 2.5 : 4, stroke: colour };
  return [
    Plot.line(counted, { x: "createdAt", y, z: "originator", stroke: colour, strokeWidth: 1.5 }),
    Plot.dot(others, { ...dot, fill: "white" }),
    Plot.dot(counted, { ...dot, fill: colour }),
  ];
}
