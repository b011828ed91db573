import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { DAY, HOUR, type Instant, MINUTE, type Span } from "../../../physics/time.ts";
import { formatUtc } from "../../../policy/figures.ts";

// A chart is a stack of panels, each as wide as a phone.

/** Hues that differ to colour-blind eyes too. */
export const COLOURS = {
  ink: "#1d1c1d",
  grey: "#555b63",
  rule: "#c4c8cd",
  red: "#c8401a",
  amber: "#9a6700",
  blue: "#0b66b3",
  green: "#0a7a5c",
  purple: "#8a3f9e",
};

export const WIDTH = 390;
const GUTTER = 12;
const LINE_HEIGHT = 20;
const MAX_TICKS = 5;
const TICK_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720].map((minutes) => minutes * MINUTE);

export type Panel = ReturnType<typeof Plot.plot>;

/** A line of words, after the symbol that it explains if it has one. */
export interface KeyLine {
  text: string;
  colour?: string;
  symbol?: Plot.SymbolName;
}

export const panel = (options: Plot.PlotOptions & { height: number }): Panel =>
  Plot.plot({
    width: WIDTH,
    document: parseHTML("<html></html>").document,
    style: { fontFamily: "DejaVu Sans, sans-serif", fontSize: "13px", color: COLOURS.ink },
    ...options,
  });

/** A panel of marks that `at` places. */
export const textPanel = (height: number, marks: Plot.Markish[]): Panel =>
  panel({ height, margin: 0, marks });

/** A place in a panel of words, in points from its gutter and its top. */
export const at = (x: number, y: number) => ({ frameAnchor: "top-left", dx: GUTTER + x, dy: y }) as const;

export const heading = (text: string): Panel =>
  textPanel(34, [Plot.text([text], { ...at(0, 10), fontSize: 15, fontWeight: "bold" })]);

export const key = (lines: KeyLine[]): Panel =>
  textPanel(
    LINE_HEIGHT * lines.length + 4,
    lines.flatMap(({ text, colour = COLOURS.ink, symbol }, line) => [
      symbol && Plot.dot([0], { ...at(6, 8 + LINE_HEIGHT * line), symbol, r: 5.5, fill: colour }),
      Plot.text([text], { ...at(symbol ? 19 : 0, 2 + LINE_HEIGHT * line), fill: colour }),
    ]),
  );

export const footnote = (lines: string[]): Panel =>
  textPanel(15 * lines.length + 12, [
    Plot.text([lines.join("\n")], { ...at(0, 4), fontSize: 12, fill: COLOURS.grey, lineHeight: 1.25 }),
  ]);

/** The panels, from the top down, as one SVG document. `label` is written as it is, so it must be our own words. */
export function stackPanels(label: string, panels: Panel[]): string {
  let height = 0;
  for (const each of panels) {
    each.setAttribute("y", String(height));
    height += Number(each.getAttribute("height"));
  }
  const size = `width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}"`;
  const body = panels.map((each) => each.outerHTML).join("");
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} aria-label="${label}">${body}</svg>`;
}

/** The span of these times, with a little room at both ends. */
export function spanAround(times: Instant[], leastMs = HOUR): Span {
  const [from, to] = [Math.min(...times), Math.max(...times)];
  const roomMs = Math.max(0.05 * (to - from), (leastMs - (to - from)) / 2);
  return { from: from - roomMs, to: to + roomMs };
}

/** A time scale with round ticks on the 24-hour clock, and the date under the first of each day. */
export function utcScale({ from, to }: Span): Plot.ScaleOptions {
  const leastMs = (to - from) / MAX_TICKS;
  const stepMs = TICK_STEPS.find((step) => step >= leastMs) ?? Math.ceil(leastMs / DAY) * DAY;
  const first = Math.ceil(from / stepMs);
  const ticks = Array.from({ length: Math.floor(to / stepMs) - first + 1 }, (_, n) => (first + n) * stepMs);
  function tickFormat(tick: Instant, index: number): string {
    const [day, month, time] = formatUtc(tick).split(" ");
    const startsDay = index === 0 || Math.floor(tick / DAY) > Math.floor((tick - stepMs) / DAY);
    return startsDay ? `${time}\n${day} ${month}` : `${time}`;
  }
  return { type: "linear", domain: [from, to], ticks, tickFormat, label: null };
}

/** A name on one short line, without the control characters that XML forbids. */
export function printable(name: string, most: number): string {
  const letters = [...name.replace(/[\p{C}\s]+/gu, " ").trim()];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : letters.join("");
}
