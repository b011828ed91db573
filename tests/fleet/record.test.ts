import { describe, expect, it } from "vitest";
import { preheatOf, preheatRemark } from "../../policy/fleet/burn-preparation.ts";
import { assetPath } from "../../src/assets.ts";
import { cellNumber } from "../../src/fleet/cell-number.ts";
import { edited, RECORD, swap } from "./edited-fleet.ts";

const NCRS = `${RECORD}/nonconformances.csv`;
const MEASUREMENTS = `${RECORD}/measurements.csv`;
const REQUIREMENTS = `${RECORD}/requirements.csv`;
const VEHICLE = "vehicles/kestrel-1.yaml";

const clean = await edited({});

describe("the build record", () => {
  it("gives each model its value and the record that it came from", () => {
    expect(clean.heater?.resistanceOhm).toMatchObject({
      drawing: 46,
      tolerance: 2,
      measured: 52,
      record: "NCR-002",
    });
    expect(clean.battery?.capacityAh).toMatchObject({ drawing: 10, measured: 9.6, record: "NCR-005" });
    expect(preheatOf(clean, "spec")).toBeCloseTo(30, 1);
    expect(preheatOf(clean)).toBeCloseTo(43.4, 1);
    expect(JSON.parse(JSON.stringify(clean))).toEqual(clean);
  });

  it("does not take the qualification unit's value for the flight unit's", () => {
    expect(clean.tank?.leakSccS).toMatchObject({ drawing: 1e-4, measured: 0.9e-4, record: "MEA-001" });
  });

  it("changes the answer when it changes", async () => {
    expect(preheatOf(await edited({ [NCRS]: swap(",52,", ",58,") }))).toBeUndefined();
  });

  it.each([
    ["0.052,kΩ", 52],
    ["52000,mohm", 52],
    ["52000,mOhm", 52],
    ["52 ohm,ohm", 52],
    ["52,OHMS", 52],
    ["52,\u2126", 52],
  ])("converts %s", async (cell, ohm) => {
    expect((await edited({ [NCRS]: swap("52,ohm", cell) })).heater?.resistanceOhm.measured).toBe(ohm);
  });

  it("is not put off by a heading's brackets that hold no unit, nor by notes beside the tables", async () => {
    const vehicle = await edited({
      [REQUIREMENTS]: swap("tolerance", "Tolerance (±)"),
      [NCRS]: swap("measured", "Measured (as built)"),
      [`${RECORD}/test-notes.txt`]: () => "Ran warm.",
    });
    expect(vehicle.heater?.resistanceOhm).toMatchObject({ measured: 52, drawing: 46 });
  });

  it("falls back on the drawing after rework, and says so", async () => {
    const vehicle = await edited({ [NCRS]: swap("TST-201,use as is", "TST-201,Reworked") });
    expect(preheatRemark(vehicle)).toBe(
      "Preheat takes 30 min (heater never measured, so the drawing's 46 ± 2 Ω is used)",
    );
  });

  it("takes the retest after rework, and not the measurement that led to it", async () => {
    const vehicle = await edited({
      [NCRS]: swap("TST-201,use as is", "TST-201,rework"),
      [MEASUREMENTS]: (text) => `${text}M-8,REQ-210,52,ohm,,TST-201\nM-9,req-210,46.5,ohm,,\n`,
    });
    expect(vehicle.heater?.resistanceOhm).toMatchObject({ measured: 46.5, record: "M-9" });
  });

  it("counts a defect as flown unless its disposition plainly removed it", async () => {
    const vehicle = await edited({ [NCRS]: swap("TST-201,use as is", "TST-201,rework deferred") });
    expect(vehicle.heater?.resistanceOhm.measured).toBe(52);
  });

  it("takes the worst of several measurements", async () => {
    const more = "M-8,REQ-210,53,ohm,,\nM-9,REQ-310,9900,mAh,,\n";
    const { heater, battery } = await edited({ [MEASUREMENTS]: (text) => text + more });
    expect([heater?.resistanceOhm.measured, battery?.capacityAh.measured]).toEqual([53, 9.6]);
  });

  it("reads a European spreadsheet's export as it does the clean file", async () => {
    const exported = (text: string) => {
      const rows = text
        .trim()
        .split("\n")
        .map((row) =>
          row
            .split(",")
            .map((cell) => `"${cell.replace(/(\d)\.(\d)/, "$1,$2")}"`)
            .join(";"),
        );
      return `\ufeffBuild record, as flown;;\r\n;;;\r\n${rows[0]?.toUpperCase()};Owner\r\n${rows.slice(1).join("\r\n;;;;\r\n")}\r\n`;
    };
    expect(await edited({ [NCRS]: exported, [REQUIREMENTS]: exported, [MEASUREMENTS]: exported })).toEqual(
      clean,
    );
  });

  it("reads YAML as it does CSV", async () => {
    const yaml = () =>
      JSON.stringify(clean.record?.nonconformances.map((row) => ({ ...row, unit: row.unit || undefined })));
    expect(await edited({ [NCRS]: () => null, [`${RECORD}/Nonconformances.yml`]: yaml })).toEqual(clean);
  });

  it.each([
    [
      "a unit of another kind",
      { [NCRS]: swap("52,ohm", "52,Ah") },
      /csv:3: "Ah" cannot be converted: REQ-210 is in "ohm"/,
    ],
    ["milli or mega", { [NCRS]: swap("52,ohm", "52,MOHM") }, /"MOHM" cannot be converted/],
    ["no unit", { [NCRS]: swap("52,ohm", "52,") }, /csv:3: the unit is missing/],
    [
      "a misspelt value column",
      { [NCRS]: swap("measured", "mesured") },
      /csv:2: measured: there is a unit but no value/,
    ],
    [
      "another unit in the value's cell",
      { [NCRS]: swap(",52,", ",52 kohm,") },
      /csv:3: measured: "52 k" is not a plain number/,
    ],
    ["a bare decimal comma", { [NCRS]: swap("9.6", "9,6") }, /csv:6: more cells than the header/],
    [
      "an unknown requirement",
      { [NCRS]: swap("REQ-210", "REQ-211") },
      /csv:3: no requirement has the id REQ-211/,
    ],
    [
      "a repeated id",
      { [NCRS]: swap("NCR-003", "ncr-002") },
      /csv:4: the id ncr-002 is already used at .*csv:3/,
    ],
    ["an open quote", { [NCRS]: swap("Heater res", '"Heater res') }, /nonconformances.csv: Quote Not Closed/],
    [
      "a missing column",
      { [NCRS]: swap("disposition", "fate") },
      /csv:1: the header has no column disposition/,
    ],
    ["another encoding", { [NCRS]: (text: string) => Buffer.from(text, "latin1") }, /not UTF-8/],
    [
      "too many rows",
      { [MEASUREMENTS]: (text: string) => text + "M,R,1\n".repeat(5001) },
      /limit of 5000 rows/,
    ],
    [
      "a heading in another unit",
      { [REQUIREMENTS]: swap("tolerance", "Tolerance (%)") },
      /csv:4: tolerance: its heading says "%", but its unit is "ohm"/,
    ],
    [
      "a point that may group thousands, among decimal commas",
      { [MEASUREMENTS]: (text) => text.replaceAll(",", "\t").replaceAll(".", ",").replace("2080", "2.080") },
      /csv:5: measured: "2.080" could be read two ways: write 2080 or 2,080/,
    ],
    [
      "a split cell under a header with a trailing comma",
      { [`${RECORD}/more parts.csv`]: () => "id,name,\nP-1,Bolt, long" },
      /csv:2: more cells than the header/,
    ],
    ["an empty table saved as text", { [`${RECORD}/NCRs.txt`]: () => "" }, /NCRs.txt: no header row/],
    ["a table in JSON", { [`${RECORD}/NCRs.json`]: () => "[]" }, /NCRs.json: a table is read only from/],
    ["an old workbook", { [`${RECORD}/record.xls`]: () => "" }, /record.xls: .*Save it as .xlsx/],
    [
      "a table under another name",
      { [`${RECORD}/bom.csv`]: () => "id,name\n1,Bolt" },
      /read as nonconformances/,
    ],
    [
      "a record for no vehicle",
      { "records/parts.csv": () => "" },
      /folder named as its vehicle's file: kestrel-1\//,
    ],
    [
      "a model tied to no requirement",
      { [VEHICLE]: swap("REQ-210", "REQ-9") },
      /yaml:\d+: heater.resistanceOhm: .*has no "REQ-9"$/,
    ],
    [
      "a model tied to the wrong one",
      { [VEHICLE]: swap("REQ-210", "REQ-310") },
      /"Ah", which cannot be converted to Ω$/,
    ],
  ])("names the cause of %s", async (_, edits, message) => {
    await expect(edited(edits)).rejects.toThrow(message);
  });
});

describe("a number in a cell", () => {
  it.each([
    ["9,6", ".", 9.6],
    ["9.6", ",", 9.6],
    ["3,2E-04", ",", 3.2e-4],
    ["0,125", ".", 0.125],
    ["1,234", ",", 1.234],
    ["1.234,5", ",", 1234.5],
    ["1,234,567.5", ".", 1234567.5],
    ["9 600", ",", 9600],
    ["± 2", ".", 2],
    ["−5", ".", -5],
  ] as const)("reads %s", (cell, mark, value) => {
    expect(cellNumber(cell, mark)).toBe(value);
  });

  it("does not guess whether 9.600 in a semicolon file is thousands", () => {
    expect(cellNumber("9.600", ",")).toEqual({
      problem: '"9.600" could be read two ways: write 9600 or 9,600',
      isAmbiguous: true,
    });
  });
});

describe("the starter fleet", () => {
  const starter = assetPath("fixtures/starter-fleet");

  it("is valid and grants no standing authority", async () => {
    const { actions } = await edited({}, starter);
    expect(Object.values(actions).map((action) => action?.standing)).toEqual([undefined]);
  });

  it("is valid with its commented settings turned on", async () => {
    const on = swap(/^( *)# ( *(- |[a-z]\w*:))/gm, "$1$2");
    const files = ["fleet.yaml", "rota.yaml", "notes.yaml", "vehicles/my-sat-1.yaml"];
    const vehicle = await edited(Object.fromEntries(files.map((file) => [file, on])), starter);
    expect(vehicle).toMatchObject({
      heater: { resistanceOhm: { drawing: 20 } },
      battery: {},
      tank: {},
      tracker: {},
    });
    expect(preheatOf(vehicle)).toBeGreaterThan(0);
  });
});
