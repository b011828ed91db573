import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { readCdms } from "../../physics/formats/cdm/cdm.ts";
import { assetPath } from "../../src/assets.ts";
import { readCatalogFile } from "../../src/catalog/read.ts";
import { catalogFile as saved } from "../catalog/catalog-file.ts";
import { runAssess } from "./run-assess.ts";
import { runScreen } from "./run-screen.ts";

const caseText = (name) => readFileSync(new URL(`../cases/${name}`, import.meta.url), "utf8");
const assess = async (text) => {
  const { stdout, stderr } = await runAssess(saved(text), "--json");
  return stderr || JSON.parse(stdout);
};
const pairsIn = (kvn) => [...kvn.matchAll(/^(\w+) *= (.*?)(?: \[(.*)\])?$/gm)].map((match) => match.slice(1));
const elements = (pairs) =>
  pairs.map(([key, value, unit]) => `<${key}${unit ? ` units="${unit}"` : ""}>${value}</${key}>`).join("\n");

const SAMPLE = readFileSync(assetPath("fixtures/scenarios/conjunction/CDM-0412.cdm"), "utf8");
const VERSION_2 = caseText("hbr-keyword.cdm");
const CSV = caseText("space-track.csv");
const [FLAT] = JSON.parse(caseText("tracss.json")).tracssCdms;
const RED = { level: "red", hbrM: 5, pc: expect.closeTo(2.1e-4, 5), originatorPc: 2.1e-4 };

describe("gonogo assess", () => {
  const [header, ...objects] = VERSION_2.split(/^(?=OBJECT +=)/m).map(pairsIn);
  const segments = objects.map((pairs) => `<segment><data>${elements(pairs)}</data></segment>`).join("");
  it.each([
    ["KVN", VERSION_2],
    ["XML", `<cdm version="2.0"><header>${elements(header.slice(1))}</header><body>${segments}</body></cdm>`],
    ["KVN under TraCSS's keyword", VERSION_2.replace("CCSDS_", "TRACSS_")],
    ["KVN in the ICRF", VERSION_2.replaceAll("EME2000", "ICRF3")],
    ["KVN with a smaller HBR in a comment", VERSION_2.replace("\n", "\nCOMMENT HBR = 6 [m]\n")],
  ])("adds up the HBR keywords of version 2 in %s", async (_, text) => {
    expect(await assess(text)).toMatchObject([{ level: "red", hbrM: 21, pc: expect.closeTo(4.0e-4, 5) }]);
  });

  it.each([
    ["TraCSS's JSON", caseText("tracss.json")],
    [
      "a page of it",
      JSON.stringify({ page: { size: 1 }, tracssCdms: [{ ...FLAT, TAGS: [{ a: 1 }] }], count: 1 }),
    ],
    ["Space-Track's JSON with metadata", JSON.stringify({ request_metadata: { Total: 1 }, data: [FLAT] })],
    ["a Pc for each percentile", JSON.stringify({ ...FLAT, COLLISION_PROBABILITY: [1e-5, 2.1e-4] })],
    ["flat XML", `<xml><item>${elements(Object.entries(FLAT))}</item></xml>`],
    ["CSV", `${Object.keys(FLAT)}\r${Object.values(FLAT)}\r`],
    [
      "a European spreadsheet's CSV",
      `Warnings\n\n${Object.keys(FLAT).join(";")};Seen by\n${Object.values(FLAT)
        .map((cell) => (Number(cell) ? cell.replace(".", ",") : cell))
        .join(";")};\n;;\n`,
    ],
  ])("reads %s", async (_, text) => {
    expect(await assess(text)).toMatchObject([RED]);
    const cdms = readCdms(text);
    expect(cdms.flatMap((cdm) => readCdms(cdm.text))).toEqual(cdms);
  });

  it.each([
    ["99001.0", 99001],
    ["A0001", 100001],
  ])("knows the designator %s for the catalogue number %i", (SAT1_OBJECT_DESIGNATOR, id) => {
    expect(readCdms(JSON.stringify({ ...FLAT, SAT1_OBJECT_DESIGNATOR }))[0].objects[0].id).toBe(id);
  });

  it("reads Space-Track's CSV, which has no radius, and a message on each line of JSON", async () => {
    expect(JSON.parse((await runAssess(saved(CSV), "--hbr", "5", "--json")).stdout)).toMatchObject([RED]);
    expect(await assess(`${JSON.stringify(FLAT)}\n`.repeat(2))).toMatchObject([RED, RED]);
  });

  it.each([
    ["05:00:00", "589", "05:00:00.589"],
    ["05:00:00", "23", "05:00:00.023"],
    ["05:00:00", "589000", "05:00:00.589"],
    ["05:00:00.589", "589", "05:00:00.589"],
  ])("takes TCA %s with TCA_FRACTION %s for %s", async (time, TCA_FRACTION, whole) => {
    const text = JSON.stringify({ ...FLAT, TCA: `2027-01-12 ${time}`, TCA_FRACTION });
    expect(await assess(text)).toMatchObject([{ tca: `2027-01-12T${whole}Z` }]);
  });

  it.each([
    ["negative", caseText("negative-velocity-variance.cdm")],
    ["not a number", SAMPLE.replace(/^CTDOT_T .*/m, "CTDOT_T = NaN")],
    ["missing", SAMPLE.replace(/^CTDOT_T .*\n/m, "")],
  ])("falls back on the 2D method when a velocity term is %s", async (_, text) => {
    expect(await assess(text)).toMatchObject([{ ...RED, pcMethod: expect.stringMatching(/^2D/) }]);
  });

  // On the y axis and moving along z, an object has R = y, T = z and N = x.
  const onAxis = (terms) =>
    JSON.stringify({
      ...Object.fromEntries(Object.entries(FLAT).filter(([key]) => !/^SAT1_C[RTN]_/.test(key))),
      ...{ SAT1_X: 0, SAT1_Y: 7000, SAT1_Z: 0, SAT1_X_DOT: 0, SAT1_Y_DOT: 0, SAT1_Z_DOT: 7.5 },
      ...Object.fromEntries(Object.entries(terms).map(([key, value]) => [`SAT1_${key}`, value])),
    });
  it.each([
    { ALT_COV_REF_FRAME: "EME2000", CX_X: 1, CY_X: 0, CY_Y: 68, CZ_X: 0, CZ_Y: 24, CZ_Z: 82 },
    { CSIG3EIGVEC3: `10 ${Math.sqrt(50)} 1 0 0.6 0.8 0 0.8 -0.6 1 0 0` },
  ])("turns a covariance of version 2 that is not in RTN (%#)", (terms) => {
    expect(readCdms(onAxis(terms))[0].objects[0].body.covarianceRtn.flat()).toEqual(
      [68, 24, 0, 24, 82, 0, 0, 0, 1].map((term) => expect.closeTo(term, 6)),
    );
  });

  const [summary] = JSON.parse(caseText("cdm-public.json"));
  it.each([
    ["a public summary", caseText("cdm-public.json"), /a summary with no states/],
    ["one in CSV", `${Object.keys(summary)}\n${Object.values(summary)}`, /a summary with no states/],
    [
      "a point among decimal commas",
      "MESSAGE_ID;SAT1_X;SAT1_CR_R\nA;1006,5;1.764",
      /SAT1_CR_R could be read two ways/,
    ],
    ["CSV cut short", CSV.slice(0, -60), /cut short/],
    ["a row of commas", `MESSAGE_ID,TCA\n${"a,".repeat(2e6)}`, /longer than the limit/],
    ["nested objects", '{"a":'.repeat(500_000), /one flat object/],
  ])("refuses %s", async (_, text, cause) => {
    const error = await assess(text);
    expect(error).toMatch(cause);
    expect(error.length).toBeLessThan(300);
  });
});

describe("a catalogue of OMMs", () => {
  const KVN = caseText("omm.kvn");
  const pairs = pairsIn(KVN);
  const xml = (body) =>
    `<?xml version="1.0"?>\n<ndm><omm><body><segment>${body}</segment></body></omm></ndm>`;
  const read = (text) => readCatalogFile(saved(text));

  it("is screened as KVN", () => {
    const crossing = KVN.replace("99001", "99002").replace("= 97.5", "= 97.51");
    const { stdout, status } = runScreen(
      saved(KVN + crossing),
      "--primary",
      "99001",
      "--start",
      "2027-01-12T03:00:00Z",
      "--json",
    );
    expect([status, JSON.parse(stdout)[0]?.secondary]).toEqual([0, 99002]);
  });

  it.each([
    ["KVN", KVN],
    [
      "KVN with units, comments and CR",
      `COMMENT a = b\n${KVN}`.replace("97.5", "97.5 [deg]").replaceAll("\n", "\r"),
    ],
    ["XML", xml(elements(pairs))],
    ["XML with a prefix", xml(elements(pairs)).replace(/<(\/?)(?=\w)/g, "<$1n:")],
  ])("is the same in %s as in JSON", async (_, text) => {
    const catalog = await read(text);
    expect(catalog.sets).toMatchObject([{ id: 99001, name: "EXAMPLE-1" }]);
    expect(catalog).toEqual(await read(JSON.stringify(Object.fromEntries(pairs))));
  });

  it.each([
    ["radians", () => KVN.replace("97.5", "1.7 [rad]"), /INCLINATION is in "rad"/],
    ["another theory", () => KVN.replace("= SGP4", "= DSST"), /not for SGP4/],
    ["two run together", () => `${KVN}\nINCLINATION = 51`, /INCLINATION is given twice/],
    ["XML cut short", () => xml(elements(pairs)).slice(0, -20), /cut short/],
    ["20 MB of brackets", () => "[".repeat(20e6), /nested deeper than the limit/],
    ["20 MB of empty objects", () => `[${"{},".repeat(7e6)}{}]`, /more than the limit of 1000000/],
    ["20 MB of open tags", () => "<ndm>".repeat(4e6), /nested deeper than the limit/],
    ["20 MB of commas", () => `NORAD_CAT_ID,EPOCH\n${",".repeat(20e6)}`, /line 2 is longer than the limit/],
    ["20 MB of keywords", () => KVN + "\nA=1".repeat(5e6), /limit of 1000 fields/],
    ["20 MB of empty messages", () => "CCSDS_OMM_VERS = 2\n".repeat(1e6), /more than 20000 of its entries/],
  ])("is refused for %s", async (_, text, cause) => {
    await expect(read(text())).rejects.toThrow(cause);
  });
});
