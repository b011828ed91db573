import { expect, it } from "vitest";
import { type HistoryChart, historyChart } from "../../../handlers/views/charts/history.ts";
import { HOUR } from "../../../physics/time.ts";
import { SCENARIO_START } from "../../cdm-builder.ts";
import { HOSTILE_NAME, HOSTILE_SHOWN, placeOf, shapesIn, wordsIn } from "./chart-reader.ts";

type Message = HistoryChart["messages"][number];

const message = (hours: number, pc: number, changes: Partial<Message> = {}): Message => ({
  createdAt: SCENARIO_START + hours * HOUR,
  originator: "CSpOC",
  pc,
  missM: 180,
  counts: true,
  ...changes,
});

const drawn = (...messages: Message[]) => historyChart({ messages, red: 1e-4, yellow: 1e-7 });

/** The heights of the first originator's dots: the key's, then those of Pc, then those of the miss. */
const dotHeights = (svg: string) =>
  shapesIn(svg).flatMap(({ name, attributes }) => (name === "circle" ? Number(attributes.cy) : []));

it("gives each originator's newest figures that count, in whatever order the messages came", () => {
  const svg = drawn(
    message(16, 3e-3, { counts: false }),
    message(8, 2.1e-4),
    message(0, 1e-6),
    message(4, 5e-5, { originator: "EU SST", missM: 1400 }),
  );
  expect(wordsIn(svg).slice(0, 3)).toEqual([
    "Risk over 4 messages",
    "CSpOC: Pc 2.1e-4, miss 180 m",
    "EU SST: Pc 5.0e-5, miss 1.4 km",
  ]);
  expect(wordsIn(svg).join()).toContain("Hollow: does not count");
});

it("puts Pc on a log scale, and a zero on its floor", () => {
  const svg = drawn(message(0, 1e-4), message(8, 1e-6), message(16, 0));
  const ticks = ["1e-4", "1e-6", "1e-10"].map((tick) => expect.closeTo(placeOf(svg, tick).y));
  expect(dotHeights(svg).slice(1, 4)).toEqual(ticks);
  expect(wordsIn(svg).join()).toContain("under 1e-10 is drawn at that floor");
});

it("marks a Pc that could not be computed, and does not draw it as low", () => {
  const svg = drawn(message(0, Number.NaN));
  expect(wordsIn(svg)).toEqual(expect.arrayContaining(["?", "CSpOC: Pc unknown, miss 180 m"]));
  expect(dotHeights(svg)).toHaveLength(2);
});

it("gathers originators past the third, and keeps their names as text", () => {
  const names = [HOSTILE_NAME, "B", "C", "D", "E"];
  const words = wordsIn(drawn(...names.map((originator, hours) => message(hours, 1e-5, { originator }))));
  expect(words).toEqual(expect.arrayContaining([`${HOSTILE_SHOWN}: Pc 1.0e-5, miss 180 m`, "2 others"]));
});

it("says that Pc is assumed, however long its originator's name is", () => {
  const chart = drawn(message(0, 2e-4, { originator: "the scheduled screen", caveat: "assumed" }));
  expect(wordsIn(chart)).toContainEqual(expect.stringContaining("Pc 2.0e-4 (assumed)"));
});
