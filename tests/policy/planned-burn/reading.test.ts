import { describe, expect, test } from "vitest";
import { readBurnRequests } from "../../../policy/planned-burn/read-requests.ts";
import { readTypedBurns } from "../../../policy/planned-burn/typed-burns.ts";
import { fleetWith, T } from "../incident/givens.ts";

const fleet = fleetWith();
const read = (given) => readBurnRequests(fleet, typeof given === "string" ? given : JSON.stringify(given));
const burnsIn = (given) => read(given)[0].request.burns;

/** A circular orbit on the equator: at its epoch, radial is +X, along-track +Y and normal +Z. Its period is 97.1 min. */
const fields = (changes = {}) =>
  Object.entries({
    OBJECT_NAME: "kestrel 1",
    REF_FRAME: "EME2000",
    TIME_SYSTEM: "UTC",
    EPOCH: "2027-01-12T03:00:00",
    ...{ X: 7000, Y: 0, Z: 0, X_DOT: 0, Y_DOT: 7.5511, Z_DOT: 0 },
    MAN_EPOCH_IGNITION: "2027-012T03:00:00",
    MAN_DURATION: 0,
    MAN_REF_FRAME: "RTN",
    ...{ MAN_DV_1: 0.0001, MAN_DV_2: 0.0002, MAN_DV_3: -0.0002 },
    ...changes,
  }).filter(([, value]) => value !== undefined);
const opm = (changes) =>
  ["CCSDS_OPM_VERS = 2.0", ...fields(changes).map((pair) => pair.join(" = "))].join("\r\n");

describe("an OPM", () => {
  test("reads the same as KVN, XML and JSON, and an impulse takes as long as the thruster needs", () => {
    const xml = `<?xml version="1.0"?><opm><body>${fields()
      .map(([key, value]) => `<${key}>${value}</${key}>`)
      .join("")}</body></opm>`;
    const deltaVMps = { r: 0.1, t: 0.2, n: -0.2 };
    const json = { vehicle: 99001, burns: [{ startAt: "2027-01-12T04:00+01:00", deltaVMps }] };
    // 0.3 m/s on 120 kg at 4 N.
    for (const given of [opm(), xml, json])
      expect(read(given)[0].request).toEqual({
        id: "2027-01-12T03:00:00.000Z",
        name: "Planned burn",
        burns: [{ startAt: T(0), durationS: 9, deltaVMps }],
      });
  });

  test.each([
    ["TNW", "03:00:00", [-0.2, 0.1, -0.2]],
    ["VNC", "03:00:00", [-0.2, 0.1, 0.2]],
    ["EME2000", "03:00:00", [0.1, 0.2, -0.2]],
    ["EME2000", "03:24:16", [0.2, -0.1, -0.2]],
  ])("in %s at %s is turned into RTN", (frame, time, expected) => {
    const [{ deltaVMps }] = burnsIn(opm({ MAN_REF_FRAME: frame, MAN_EPOCH_IGNITION: `2027-01-12T${time}` }));
    expect(Object.values(deltaVMps)).toEqual(expected.map((mps) => expect.closeTo(mps, 3)));
  });

  test("in GPS time is 18 s ahead of UTC", () => {
    expect(burnsIn(opm({ TIME_SYSTEM: "GPS" }))[0].startAt).toBe(T(0) - 18_000);
  });

  test.each([
    [{ MAN_DV_2: "0.2 [m/s]" }, /line 16: MAN_DV_2 is in "m\/s"/],
    [{ X: "7000000 [m]" }, /line 6: X is in "m"/],
    [{ MAN_DV_3: undefined }, /MAN_DV_3 is missing/],
    [{ MAN_REF_FRAME: "SC_BODY_1" }, /MAN_REF_FRAME is "SC_BODY_1"/],
    [{ MAN_REF_FRAME: "EME2000", MAN_DURATION: 1200 }, /may last 120 s at most/],
    [{ OBJECT_NAME: "OSPREY" }, /No vehicle in the fleet has the name or number "OSPREY"/],
  ])("with %o is refused by its cause", (changes, cause) => expect(() => read(opm(changes))).toThrow(cause));
});

describe("JSON", () => {
  const burn = (time, more) => ({ startAt: `2027-01-12 ${time}`, deltaVMps: { t: 0.1 }, ...more });
  const request = (...burns) => ({ id: 7, vehicle: "KESTREL-1", burns });

  test("may give numbers as text, and null for what it leaves out", () => {
    const loose = request(burn("04:00", { durationS: null, deltaVMps: { t: "0.1" } }));
    expect(read({ ...loose, name: null })).toEqual(read(request(burn("04:00"))));
  });

  test("may have comments and trailing commas", () => {
    const typed = `// Week 2\n${JSON.stringify(request(burn("04:00"))).replace("]", ",]")}`;
    expect(burnsIn(typed)).toMatchObject([{ startAt: T(60), deltaVMps: { t: 0.1 } }]);
  });

  test("may list its burns in any order, and hold several requests", () => {
    const all = read([request(burn("05:00"), burn("04:00")), { ...request(burn("06:00")), id: "8" }]);
    expect(all.map(({ request }) => [request.id, request.burns.map(({ startAt }) => startAt)])).toEqual([
      ["7", [T(60), T(120)]],
      ["8", [T(180)]],
    ]);
  });

  test.each([
    [request(), /holds no burn/],
    [request(burn("04:00", { deltaVMps: 0.1 })), /along each axis/],
    [request(burn("04:00", { deltaVMps: { x: 0.1 } })), /along each axis/],
    [request(burn("04:00", { durationMin: 20 })), /durationMin/],
    [request(burn("04:00", { durationS: 600 }), burn("04:05")), /starts before the last has ended/],
    [[request(burn("04:00")), request(burn("05:00"))], /given twice/],
    ["Burn at four", /neither an OPM nor JSON/],
    ['{\n"vehicle": ', /Line 2: not valid JSON/],
    [JSON.stringify(request(burn("04:00"))).replace('"t":', '"t":0.2,"t":'), /"t" is there twice/],
  ])("is refused by its cause: %j", (given, cause) => expect(() => read(given)).toThrow(cause));
});

describe("a typed burn", () => {
  test.each([
    ["2027-01-12 04:00 0.05 m/s prograde", 0, { r: 0, t: 0.05, n: 0 }],
    ["2027/1/12 4:00 UTC, 0,05 Retrograde for 20 min", 1200, { r: 0, t: -0.05, n: 0 }],
    [
      "2027-01-12T05:00:00+01:00  5 cm/s radial in and 20mm/s anti-normal 30s",
      30,
      { r: -0.05, t: 0, n: -0.02 },
    ],
    ["2027-01-12T04:00Z -0.05 t, 0.01 n", 0, { r: 0, t: -0.05, n: 0.01 }],
  ])("%s", (text, durationS, deltaVMps) => {
    expect(readTypedBurns(`\n${text}\n`)).toEqual([{ startAt: T(60), durationS, deltaVMps }]);
  });

  test.each([
    ["12/01/2027 04:00 0.05 prograde", /year first/],
    ["2027-01-12 04:00 0.05", /a size and a direction/],
    ["2027-01-12 04:00 0.05 km/s prograde", /a size and a direction/],
    ["2027-01-12 04:00 1,250 mm/s prograde", /two ways/],
  ])("%s is refused", (text, cause) => expect(() => readTypedBurns(text)).toThrow(cause));
});
