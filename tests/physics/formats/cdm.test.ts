import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { type Cdm, CdmError, MAX_CDM_BYTES, readCdms } from "../../../physics/formats/cdm/cdm.ts";
import { conjunctionOf } from "../../../physics/formats/cdm/conjunction.ts";
import { norm } from "../../../physics/orbit/vector.ts";
import { assessRisk, levelOf } from "../../../physics/probability/risk.ts";
import { damaged } from "../../damage.ts";
import { KVN, kvnWith, kvnWithHbr, SPACE_TRACK_JSON, XML } from "./samples.ts";

const FORMATS = [
  ["KVN", KVN],
  ["XML", XML],
  ["JSON", SPACE_TRACK_JSON],
];

const read = (text: string) => readCdms(text)[0] as Cdm;
const content = ({ text: _text, ...rest }: Cdm) => rest;
const riskOf = (cdm: Cdm) => assessRisk(conjunctionOf(cdm, 0, 8));

function outcome(text: string): Cdm[] | CdmError {
  try {
    return readCdms(text);
  } catch (error) {
    if (error instanceof CdmError) return error;
    throw error;
  }
}

describe("a sound message", () => {
  it.each(FORMATS)("is read from %s", (_format, text) => {
    const cdm = read(text);
    expect(cdm).toMatchObject({
      text,
      messageId: "sample-1",
      originator: "EXAMPLE",
      messageFor: "KESTREL-1",
      createdAt: Date.UTC(2026, 2, 13, 8),
      tca: Date.UTC(2026, 2, 14, 9, 26, 53, 589),
      originatorPc: 1.2e-3,
      objects: [
        {
          id: 90001,
          name: "KESTREL-1",
          type: "payload",
          manoeuvrable: "yes",
          operator: { email: "ops@example.org" },
          radiusM: 5,
          defaultCovariance: false,
          lastObservedFrom: Date.UTC(2026, 2, 12, 8),
        },
        { id: 58321, type: "unknown", manoeuvrable: "unknown", radiusM: 3 },
      ],
    });
    expect(norm(cdm.objects[1].body.positionM)).toBeCloseTo(7_000_120, 3);
    expect(cdm.objects[1].body.covarianceRtn[5]).toEqual([0, 0, 0, 0, 0, 0.01]);
    expect(JSON.parse(JSON.stringify(cdm))).toStrictEqual(cdm);
  });

  it.each([
    ["KVN", `${KVN}\n${KVN.replace("sample-1", "sample-2")}`],
    ["XML", `<?xml version="1.0"?>\r\n<ndm>${XML}\r\n${XML.replace("sample-1", "sample-2")}</ndm>`],
    ["JSON", `[${SPACE_TRACK_JSON}, ${SPACE_TRACK_JSON.replace("sample-1", "sample-2")}]`],
  ])("keeps its own source among several in %s", (_format, text) => {
    const cdms = readCdms(text);
    expect(cdms.map((cdm) => cdm.messageId)).toEqual(["sample-1", "sample-2"]);
    expect(cdms.flatMap((cdm) => readCdms(cdm.text))).toEqual(cdms);
  });

  it.each([
    ["a byte order mark and Windows line endings", `\uFEFF${KVN.replaceAll("\n", "\r\n")}`],
    [
      "tabs, blank lines and no last newline",
      KVN.replaceAll(" = ", "\t=").replaceAll("\n", " \n\n").trimEnd(),
    ],
    ["no units", KVN.replace(/ \[.*\]/g, "")],
    [
      "other units, which are converted",
      kvnWith({ X: "7000000 [m]", CR_R: "0.01 [km**2]", MISS_DISTANCE: "0.12 [km]" }),
    ],
    ["a day of year", kvnWith({ TCA: "2026-073T09:26:53.589000Z" })],
    ["a key repeated with the same value", KVN.replace(/^TCA.*\n/m, "$&$&")],
    ["NaN and wrong units in fields that are not used", `${KVN}SEDR = NaN [W/kg]\nAREA_PC = 3 [furlong]\n`],
    [
      "an object's comment above its first line",
      KVN.replace(/(OBJECT = OBJECT2\n.*)(COMMENT[^\n]*\n)/s, "$2$1"),
    ],
    ["an XML declaration below blank lines", `\n\n<?xml version="1.0"?>${XML}`],
    [
      "XML prefixes, nil fields and empty units",
      XML.replace("<body>", '<body><MASS nil="true"/>')
        .replace('"km"', '""')
        .replace(/<(\/?)/g, "<$1n:"),
    ],
    ["JSON numbers", SPACE_TRACK_JSON.replace('"7000.120"', "7000.120")],
    [
      "a JSON comment named by its key",
      SPACE_TRACK_JSON.replace(
        'COMMENT": "Exclusion Volume Radius = ',
        'COMMENT_EXCLUSION_VOLUME_RADIUS": "',
      ),
    ],
  ])("reads the same with %s", (_title, text) => {
    expect(content(read(text))).toEqual(content(read(KVN)));
  });

  it.each(["12 [m]", "12.0", "12 m", "0.012 [km]", "12 [m] (with arrays)"])(
    "takes HBR = %s as the combined radius",
    (value) => {
      expect(read(kvnWithHbr(value)).hbrM).toBe(12);
    },
  );

  it("adds the Earth's turning to a velocity in ITRF", () => {
    const { body } = read(KVN.replaceAll("EME2000", "ITRF")).objects[0];
    expect(norm(body.velocityMps)).toBeCloseTo(7546 + 7e6 * 7.292115e-5, 2);
  });

  it.each([
    ["absent", KVN.replace(/^C.DOT.*\n/gm, "")],
    ["zero", KVN.replaceAll("1.0E-02", "0")],
  ])("has a 3 × 3 covariance when the velocity terms are %s", (_title, text) => {
    expect(read(text).objects[0].body.covarianceRtn).toEqual([
      [1e4, 0, 0],
      [0, 1e4, 0],
      [0, 0, 1e4],
    ]);
  });

  it("keeps a designator that is not a catalogue number, and does not guess a type from a name", () => {
    const text = kvnWith({
      OBJECT_DESIGNATOR: "UNKNOWN-7",
      OBJECT_NAME: "EXAMPLE R/B(2)",
      OBJECT_TYPE: "UNKNOWN",
    });
    expect(read(text).objects[0]).toMatchObject({ id: "UNKNOWN-7", type: "unknown" });
  });
});

describe("a damaged message", () => {
  it.each(
    [
      [kvnWith({ TCA: null }), "line 1: TCA is missing"],
      [kvnWith({ TCA: "2026-02-29T00:00:00" }), "line 6: TCA is not a real UTC time"],
      [kvnWith({ TCA: "2026-366T00:00:00" }), "line 6: TCA is not a real UTC time"],
      [kvnWith({ TCA: "2026-03-14T09:26:53+02:00" }), "line 6: TCA is not a real UTC time"],
      [kvnWith({ X: "7000,1 [km]" }), "line 20: X is not a number"],
      [kvnWith({ X: "1e999" }), "line 20: X is not a number"],
      [kvnWith({ X: "NaN [km]" }), "line 20: X has no value"],
      [kvnWith({ X: "7000 [mi]" }), 'line 20: X is in "mi", but should be in km'],
      [kvnWith({ X: "700" }), "X with Y and Z puts OBJECT1 inside the Earth"],
      [kvnWith({ X: "7000000" }), "beyond Earth orbit"],
      [kvnWith({ Y_DOT: "7546" }), "too fast to be in orbit"],
      [kvnWith({ Y_DOT: "0" }), "too slow to be in orbit"],
      [kvnWith({ CT_T: "-1" }), "line 28: CT_T is a variance and cannot be negative"],
      [kvnWith({ REF_FRAME: "GCRF" }), "REF_FRAME differs between the two objects"],
      [kvnWith({ REF_FRAME: "TOD" }), 'REF_FRAME is "TOD"'],
      [kvnWith({ OBJECT: "OBJECT2" }), "OBJECT should be OBJECT1"],
      [kvnWith({ COLLISION_PROBABILITY: "1.5" }), "must be from 0 to 1"],
      [kvnWith({ MESSAGE_ID: "a\u001b[2J" }), "MESSAGE_ID holds a control character"],
      [kvnWith({ MESSAGE_ID: "a".repeat(2001) }), "MESSAGE_ID is longer than 2000"],
      [kvnWithHbr("0"), "line 10: HBR must be above zero"],
      [kvnWithHbr("5", kvnWithHbr("6")), "HBR is given twice"],
      [KVN.replace("= 5.0", "= -5.0"), "EXCLUSION_VOLUME_RADIUS must be above zero"],
      [`${KVN}ORBIT_CENTER = MOON\n`, "only Earth orbits"],
      [`${KVN}X = 7000.5 [km]\n`, "X is given twice with different values; the first is on line 53"],
      [SPACE_TRACK_JSON.replace('"GID": null', '"SAT1_X": "7001"'), "X is given twice"],
      [SPACE_TRACK_JSON.replace('"km"', '"AU"'), 'X is in "au"'],
      [SPACE_TRACK_JSON.replace("sample-1", "\\u0000"), "MESSAGE_ID holds a control character"],
      [XML.replace("7000.000", "seven"), "line 26: X is not a number"],
      [`<!DOCTYPE cdm [<!ENTITY a "b">]>${XML}`, "DOCTYPE is not allowed"],
      [XML.replace("sample-1", "&a;"), "undefined entity"],
      ["<a>".repeat(100_000), "nested deeper than the limit of 16"],
      ["[".repeat(100_000), "one flat object"],
      [KVN + "\n".repeat(250_000), "more than 250000 lines"],
      [KVN + "A = 1\n".repeat(1000), "OBJECT2 has more than 1000 fields"],
      [KVN.repeat(501), "more than 500 messages"],
      [" ".repeat(MAX_CDM_BYTES + 1), "larger than the limit of 5 MB"],
      [Buffer.from(KVN, "utf16le").toString(), "binary or UTF-16"],
      ["", "holds no CDM"],
      ["[]", "holds no CDM"],
      ["<html></html>", "holds no CDM"],
    ].map(([text = "", cause = ""]) => ({ text, cause })),
  )("is refused: $cause", ({ text, cause }) => {
    expect(outcome(text)).toBeInstanceOf(CdmError);
    expect(() => readCdms(text)).toThrow(cause);
  });

  it("gives the field and the line as values too", () => {
    expect(outcome(kvnWith({ CT_T: "wide" }))).toMatchObject({ field: "CT_T", line: 28 });
  });

  it.each(FORMATS)("is refused wherever its %s is cut short", (_format, text) => {
    const cuts = Array.from({ length: text.trimEnd().length }, (_, length) => text.slice(0, length));
    expect(cuts.filter((cut) => !(outcome(cut) instanceof CdmError))).toEqual([]);
  });

  it.each([
    ["a position", kvnWith({ X: "7009.000" }), /miss of 8880 m, but the message states 120 m/],
    ["a velocity", kvnWith({ X: "7009.000", MISS_DISTANCE: "8880", Y_DOT: "7.946" }), /relative speed/],
    [
      "a default covariance",
      kvnWith({ X: "7009.000", MISS_DISTANCE: "8880", COVARIANCE_METHOD: "DEFAULT" }),
      /default/,
    ],
  ])("is unknown, not green, with %s that cannot be believed", (_title, text, doubt) => {
    const risk = riskOf(read(text));
    expect(risk.doubt).toMatch(doubt);
    expect(levelOf(risk)).toBe("unknown");
  });
});

describe.each(FORMATS)("random damage to %s", (_format, text) => {
  it("is refused, or gives finite numbers and a source that reads back", () => {
    fc.assert(
      fc.property(damaged(text), (input) => {
        const cdms = outcome(input);
        if (cdms instanceof CdmError) return;
        expect(cdms.flatMap((cdm) => readCdms(cdm.text))).toEqual(cdms);
        expect(JSON.stringify(cdms.map((cdm) => [content(cdm), riskOf(cdm)]))).not.toMatch(/[:,[]null/);
      }),
      { seed: 7, numRuns: 500 },
    );
  });

  it("never turns this red event green by moving an object", () => {
    fc.assert(
      fc.property(fc.double({ min: 6000, max: 8000, noNaN: true }), (xKm) => {
        const cdms = outcome(text.replace("7000.120", String(xKm)));
        if (!(cdms instanceof CdmError))
          expect(cdms.map((cdm) => levelOf(riskOf(cdm)))).not.toContain("green");
      }),
      { seed: 7, numRuns: 30 },
    );
  });
});
