import { expect, it } from "vitest";
import { catalogFile as saved } from "../catalog/catalog-file.ts";
import { runScan } from "./run-scan.ts";

const START = Date.UTC(2027, 0, 12);
const csv = (header, row) => [header, ...Array.from({ length: 300 }, (_, minute) => row(minute))].join("\n");
const volts = (minute) => (minute % 2 ? 28.1 : 27.9);
const cells = (minute) => `${minute === 250 ? 21.5 : volts(minute)},false`;
const HEALTHY = csv("minute,bus_v,safe", (minute) => `${minute},${volts(minute)},false`);
const FLIGHT = csv("minute,bus_v,safe", (minute) => `${minute},${cells(minute)}`);
const SAG = {
  field: "bus_v",
  fromMin: 250,
  toMin: 250,
  says: "It fell to 21.5. When healthy it runs from 27.9 to 28.1.",
};
const scan = (text) => runScan(saved(text), saved(HEALTHY));
const [HEADER, ...ROWS] = FLIGHT.split("\n");

it.each([
  ["plain", FLIGHT],
  ["with semicolons and decimal commas", FLIGHT.replaceAll(",", ";").replaceAll(".", ",")],
  ["with a title, a BOM, CRLF and empty rows", `\uFEFFPass 12\n\n${FLIGHT}\n,,\n`.replaceAll("\n", "\r\n")],
  ["with every cell quoted", FLIGHT.replace(/[^,\n]+/g, '"$&"')],
  ["newest first, with a row twice", [HEADER, ROWS[7], ...ROWS.toReversed()].join("\n")],
  ["with missing samples", FLIGHT.replace("\n10,27.9", "\n10,").replace("\n20,27.9", "\n20,NaN")],
  [
    "with times",
    csv("Time (UTC),bus_v,safe", (at) => `${new Date(START + at * 60_000).toISOString()},${cells(at)}`),
  ],
  ["with Unix times", csv("time,bus_v,safe", (at) => `${START / 1000 + at * 60},${cells(at)}`)],
])("finds the sag in a file %s", async (_, text) => {
  expect(await scan(text)).toMatchObject({ spans: [SAG], warnings: [] });
});

it("gives the file's own minutes, and matches a heading in another case", async () => {
  const { spans } = await scan(
    csv("Minute,Bus V,SAFE", (at) => `${at + 1000},${volts(at)},${at === 9 ? "ON" : "OFF"}`),
  );
  expect(spans).toMatchObject([{ field: "SAFE", fromMin: 1009, toMin: 1009 }]);
});

it("names each channel that it could not scan", async () => {
  const { spans, warnings } = await scan(csv(`${HEADER},note,rpm`, (at) => `${at},${cells(at)},fine,3000`));
  expect(spans).toMatchObject([SAG]);
  expect(warnings).toEqual([
    '"note" was not scanned: it holds no plain numbers.',
    '"rpm" was not scanned: no healthy file has it.',
  ]);
});

it("reads thousands that a narrow space sets apart", async () => {
  const rpm = (peak) => csv("minute;rpm", (at) => `${at};${at === 250 ? peak : 2}\u202F40${at % 2}`);
  const { spans } = await runScan(saved(rpm(5)), saved(rpm(2)));
  expect(spans).toMatchObject([{ fromMin: 250, says: expect.stringMatching(/5,?400/) }]);
});

it("says so when a healthy file has a channel only as text", async () => {
  const { warnings } = await runScan(saved(FLIGHT), saved(HEALTHY.replace(/\.\d/g, "$& V")));
  expect(warnings).toEqual(['"bus_v" was not scanned: in a healthy file it holds no plain numbers.']);
});

it.each([
  ["bus_v,safe\n28,false", "no header row with minute or time"],
  [HEADER, "no rows under the header"],
  ["minute,a,a\n0,1,2", ':1: two columns are headed "a"'],
  [FLIGHT.replace("21.5", "low"), ':252: "bus_v": "low" is not a plain number'],
  [FLIGHT.replace("21.5", "21,5"), ":252: more cells than the header has"],
  [`${FLIGHT}\n250,28,false`, ":302: this time is there twice"],
  ['minute,bus_v,rpm\n0,28.1,"2,400"', ':2: "rpm": "2,400" could be read two ways'],
  ["time,bus_v\n01/02/2027 03:00,28", ":2: time: expected a time such as"],
  ["minute,rpm\n0,3000", "no channel could be scanned"],
])("refuses bad input %#", (text, message) => expect(scan(text)).rejects.toThrow(message));
