import { readFileSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { installation } from "../cli/installation.ts";
import { edited, editedFleet, RECORD } from "./edited-fleet.ts";

const NCRS = `${RECORD}/nonconformances.csv`;
const HEADER = ["id", "part", "summary", "requirement", "measured", "unit", "disposition"];
const heater = (measured) => ["NCR-002", "PRP-210", "Reads high", "REQ-210", measured, "Ω", "use as is"];
const saved = (name) => readFileSync(new URL(`../cases/${name}`, import.meta.url));

/** A workbook as ECMA-376 lays it out. A cell is text, a number, or `[attributes, contents]`. Style 1 is a percentage, and 2 a time. */
function workbook(sheets, more = {}) {
  const cell = (value, r) => {
    if (Array.isArray(value)) return `<c r="${r}" ${value[0]}>${value[1]}</c>`;
    if (typeof value === "number") return `<c r="${r}"><v>${value}</v></c>`;
    return `<c r="${r}" t="inlineStr"><is><t>${value}</t></is></c>`;
  };
  const row = (cells, i) =>
    `<row r="${i + 1}">${cells.map((value, j) => cell(value, "ABCDEFGH"[j] + (i + 1))).join("")}</row>`;
  const each = (write) => Object.keys(sheets).map(write).join("");
  const type = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const parts = {
    "xl/workbook.xml": `<workbook xmlns:r="${type}"><sheets>${each((name, i) => `<sheet name="${name}" sheetId="${i + 1}" r:id="r${i}"/>`)}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${each((_, i) => `<Relationship Id="r${i}" Type="${type}/worksheet" Target="worksheets/${i}.xml"/>`)}</Relationships>`,
    "xl/styles.xml":
      '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="9"/><xf numFmtId="22"/></cellXfs></styleSheet>',
    ...Object.fromEntries(
      Object.values(sheets).map((rows, i) => [
        `xl/worksheets/${i}.xml`,
        `<worksheet><sheetData>${typeof rows === "string" ? rows : rows.map(row).join("")}</sheetData></worksheet>`,
      ]),
    ),
    ...more,
  };
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])));
}

const withOnly = (file, contents) => edited({ [NCRS]: () => null, [`${RECORD}/${file}`]: () => contents });

describe("a workbook in a record's folder", () => {
  it("is read beside the CSV files", async () => {
    const vehicle = await edited({ [`${RECORD}/nonconformances.xlsx`]: () => saved("nonconformances.xlsx") });
    expect(vehicle.heater.resistanceOhm.measured).toBe(52);
    expect(vehicle.record.nonconformances.at(-1)).toMatchObject({ id: "NCR-101", measured: 9, unit: "µm" });
  });

  it("has a table on each sheet, under a title, with a cover and formulas", async () => {
    const vehicle = await withOnly(
      "As built.xlsx",
      workbook({
        Cover: [["Build record"]],
        Empty: [],
        Parts: [
          ["ID", "Name"],
          [7, "Bolt, long"],
        ],
        "NCR log": [["Open items"], [], HEADER, heater(["", "<f>50+2</f><v>52.000000000000007</v>"])],
      }),
    );
    expect(vehicle.heater.resistanceOhm).toMatchObject({ measured: 52, record: "NCR-002" });
    expect(vehicle.record.parts).toContainEqual({ id: "7", name: "Bolt, long" });
  });

  const log = (measured) => workbook({ Sheet1: [[], HEADER, heater(measured)] });
  it.each([
    [
      "a formula's error",
      () => log(['t="e"', "<f>A9</f><v>#REF!</v>"]),
      /xlsx\[Sheet1\]:3: measured: "#REF!"/,
    ],
    ["a formula with no value", () => log(["", "<f>50+2</f><v></v>"]), /measured: "#NOT CALCULATED"/],
    ["a percentage for ohms", () => log(['s="1"', "<v>0.13</v>"]), /measured: "13%"/],
    ["no table", () => workbook({ Sheet1: [["Nr.", "Teil"]] }), /no sheet has the header row/],
    ["a file cut short", () => log(52).subarray(0, 300), /ncrs.xlsx: not an .xlsx workbook/],
    ["30 MB when unpacked", () => workbook({}, { "a.xml": " ".repeat(30e6) }), /limit of 20 MB/],
    [
      "a value in the far corner",
      () => workbook({ Sheet1: '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>' }),
      /limit of 2000000 cells/,
    ],
  ])("is refused for %s", async (_, bytes, message) => {
    await expect(withOnly("ncrs.xlsx", bytes())).rejects.toThrow(message);
  });
});

describe("a workbook of contacts", () => {
  // 04:10 and 04:20 on 12 January 2027, in Excel's days.
  const passes = [
    ["station", "from", "to"],
    ["Troll", ['s="2"', "<v>46399.1736111111</v>"], ['s="2"', "<v>46399.1805555556</v>"]],
  ];
  const read = async (sheets) =>
    (await edited({ "contacts/kestrel-1.xlsx": () => workbook(sheets) })).contacts;

  it("gives the times that Excel shows, from the sheet that has the table", async () => {
    expect(await read({ Cover: [["Booked passes"]], Passes: passes })).toEqual([
      { station: "Troll", from: Date.UTC(2027, 0, 12, 4, 10), to: Date.UTC(2027, 0, 12, 4, 20) },
    ]);
  });

  it("is refused if two sheets have one", () =>
    expect(read({ January: passes, February: passes })).rejects.toThrow('"January" and "February" both'));
});

describe("a text file in a record's folder", () => {
  it("is refused by name as Excel's Unicode text", async () => {
    await expect(withOnly("NCR-log.txt", saved("NCR-log.txt"))).rejects.toThrow(/NCR-log.txt: not UTF-8/);
  });

  it.each(["\t", ";"])("is read if it holds a table, whatever its name (%j)", async (separator) => {
    const text = [HEADER, heater(52)].map((row) => row.join(separator)).join("\r\n");
    expect((await withOnly("export.txt", text)).heater.resistanceOhm.measured).toBe(52);
  });
});

it.each(["\r", "\r\n", "\r\r\n", "\u0085", "\u2028"])(
  "a fleet is the same with %j for line ends",
  async (end) => {
    const notes = "# Notes\n- { vehicle: KESTREL-1, from: 2027-01-12, to: 2027-01-13, text: Do not burn }\n";
    const ended = (text) => text.replaceAll("\n", end);
    const files = [
      "fleet.yaml",
      "rota.yaml",
      "vehicles/kestrel-1.yaml",
      NCRS,
      "telemetry/kestrel-1/healthy.csv",
    ];
    const fleet = await editedFleet({
      ...Object.fromEntries(files.map((file) => [file, ended])),
      "notes.yaml": () => ended(notes),
    });
    expect(fleet.notes).toMatchObject([{ text: "Do not burn" }]);
    expect(fleet).toEqual(await editedFleet({ "notes.yaml": () => notes }));
  },
);

const times = (count, write) => Array.from({ length: count }, (_, i) => write(i)).join("");

it.each([
  ["90,000 keys", "fleet.yaml", () => times(90_000, (i) => `k${i}: 1\n`), /yaml:50\d: .*limit of 500 keys/],
  ["90,000 keys in braces", "fleet.yaml", () => `{${times(90_000, (i) => `k${i},`)}}`, /limit of 500 keys/],
  ["200,000 bad notes", "notes.yaml", () => "- {}\n".repeat(200_000), /limit of 10000 entries/],
  ["5,000 bad notes", "notes.yaml", () => "- {}\n".repeat(5000), /and 19980 more problems$/],
  ["open brackets", "notes.yaml", () => "[".repeat(900_000), /nested deeper than the limit/],
  ["closing brackets", "notes.yaml", () => "]".repeat(900_000), /notes.yaml:1: Unexpected/],
  ["nested lists", "notes.yaml", () => "- ".repeat(400_000), /nested deeper than the limit/],
  ["aliases", "notes.yaml", () => times(4000, (i) => `- [&a${i} 1, *a${i}]\n`), /limit of 2000 aliases/],
  ["a long key", "notes.yaml", () => `- ? ${"k".repeat(900_000)}`, /0.k+…$/],
  ["900,000 columns", NCRS, () => `id${",".repeat(900_000)}`, /limit of 16384 columns/],
  ["900,000 empty lines", NCRS, (text) => text + "\n".repeat(900_000), /50000 lines/],
])("a file of %s gets a short refusal", async (_, file, edit, message) => {
  const error = await editedFleet({ [file]: edit }).catch((thrown) => thrown);
  expect(error.message).toMatch(message);
  expect(error.message.length).toBeLessThan(3000);
});

it("doctor names every file and sheet that is not read", async () => {
  const { cwd, doctor } = await installation();
  const files = {
    "README.md": "",
    ".DS_Store": "",
    "notes.txt": "Do not burn on Tuesday",
    "vehicles/my-sat-2.json": "{}",
    "records/my-sat-1/old/log.csv": "",
    "records/my-sat-1/remarks.txt": "The heater reads 52 ohm",
    "records/my-sat-1/report.pdf": "",
    "records/my-sat-1/more.xlsx": workbook({ Cover: [["Build record"]], Parts: [["id", "name"]] }),
  };
  for (const [file, contents] of Object.entries(files)) {
    await mkdir(dirname(join(cwd, "fleet", file)), { recursive: true });
    await writeFile(join(cwd, "fleet", file), contents);
  }
  const { findings } = await doctor({});
  expect(findings.filter(({ name }) => name === "files").map(({ ok, detail }) => [ok, detail])).toEqual([
    [true, "fleet/README.md is not read"],
    [false, "fleet/notes.txt is not read"],
    [true, "fleet/records/my-sat-1/more.xlsx[Cover] is not read"],
    [false, "fleet/records/my-sat-1/old/log.csv is not read"],
    [false, "fleet/records/my-sat-1/remarks.txt is not read"],
    [true, "fleet/records/my-sat-1/report.pdf is not read"],
    [false, "fleet/vehicles/my-sat-2.json is not read"],
  ]);
});

it("a setting in .env counts after CR line ends, a line of spaces and an indented comment", async () => {
  const { cwd, doctor } = await installation();
  await writeFile(join(cwd, ".env"), "# Settings\r  \r  # The API\rGONOGO_API_TOKEN=short\r");
  expect((await doctor({})).problems).toContainEqual(
    expect.objectContaining({ detail: expect.stringContaining("GONOGO_API_TOKEN") }),
  );
});
