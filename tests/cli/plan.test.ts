import {
  appendFileSync,
  cpSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, it, vi } from "vitest";
import type { Burn } from "../../physics/avoidance/burn.ts";
import { DAY, HOUR } from "../../physics/time.ts";
import { assetPath } from "../../src/assets.ts";
import { asOmmJson, asTle, elementSet } from "../catalog-builder.ts";
import { type CdmOverrides, cdmText } from "../cdm-builder.ts";
import { kestrel } from "../physics/avoidance/burn-cases.ts";
import { inTheWayOf, pairOf } from "../physics/avoidance/other-traffic.ts";
import { runPlan } from "./run-plan.ts";

const FLEET = assetPath("fixtures/fleet");
const folder = mkdtempSync(join(tmpdir(), "gonogo-plan-"));
afterAll(() => rmSync(folder, { recursive: true }));

function saved(text: string): string {
  const file = join(mkdtempSync(join(folder, "cdm-")), "warning.cdm");
  writeFileSync(file, text);
  return file;
}

const planned = async (overrides: CdmOverrides, ...flags: string[]) =>
  JSON.parse(await runPlan(saved(cdmText(overrides)), "--json", ...flags));

function fleetWith(from: string, to: string): string {
  const copy = mkdtempSync(join(folder, "fleet-"));
  cpSync(FLEET, copy, { recursive: true });
  for (const name of readdirSync(join(copy, "vehicles"))) {
    const file = join(copy, "vehicles", name);
    writeFileSync(file, readFileSync(file, "utf8").replace(from, to));
  }
  return copy;
}

it("without a fleet, offers impulses of at most 1 m/s from 30 minutes after the message was made", async () => {
  const { status, options } = await planned({});
  expect([status, options.length > 1]).toEqual(["reaches_target", true]);
  for (const { burnAt, startAt, durationS, deltaVMps, pc, pc2d, missM, reachesTarget } of options) {
    expect([burnAt, durationS, reachesTarget]).toEqual([startAt, 0, true]);
    expect(burnAt >= "2027-01-12T03:32:00.000Z" && missM > 0).toBe(true);
    expect(Math.hypot(deltaVMps.r, deltaVMps.t, deltaVMps.n)).toBeLessThanOrEqual(1);
    expect(Math.max(pc, pc2d)).toBeLessThan(3.2e-6);
  }
});

it.each([false, true])("with a fleet, plans for its vehicle (listed second: %s)", async (swap) => {
  const { vehicle, options } = await planned({ swap }, "--fleet", FLEET);
  expect(vehicle).toBe("KESTREL-1");
  expect(options.at(-1)).toMatchObject({
    kind: "planned",
    startAt: "2027-01-12T04:15:00.000Z",
    burnAt: expect.stringContaining("T04:15:02."),
    deltaVMps: { r: 0, t: expect.closeTo(0.16), n: 0 },
  });
});

it("prints a table by default", async () => {
  const text = await runPlan(saved(cdmText()), "--fleet", FLEET);
  expect(text).toContain("miss 180 m, Pc 2.1e-4");
  expect(text).toMatch(/^planned +12 Jan 04:15:00 UTC +45 min +4\.\d+ s +0\.1\d+ .* 1\.2 km/m);
});

it.each(["2027-01-12T04:00:00", "2027-01-12 04:00", "2027-01-12T05:00:00+01:00"])(
  "reads --at %s as 04:00 UTC wherever it runs",
  async (at) => {
    vi.stubEnv("TZ", "Asia/Tokyo");
    const plan = await planned({}, "--at", at).finally(() => vi.unstubAllEnvs());
    expect([plan.at, plan.options[0].startAt]).toEqual([
      "2027-01-12T04:00:00.000Z",
      "2027-01-12T04:30:00.000Z",
    ]);
  },
);

it.each<[string, string, CdmOverrides, string[]]>([
  ["not_needed", "No burn is needed", { missM: 600 }, []],
  ["not_needed", "No burn is needed", { missM: 600 }, ["--fleet", FLEET]],
  ["impossible", "not reliable", { missM: 600, defaultCovariance: true }, []],
  ["impossible", "no working propulsion", {}, ["--fleet", fleetWith("status: working", "status: failed")]],
  ["no_time", "No time is left", {}, ["--at", "2027-01-12T04:31:00Z"]],
  ["no_time", "No time is left", {}, ["--at", "2027-02-01T00:00:00Z"]],
])("offers nothing and says why: %s, %s", async (status, words, overrides, flags) => {
  const summary = expect.stringContaining(words);
  expect(await planned(overrides, ...flags)).toMatchObject({ status, summary, options: [] });
});

it("says so when the best burn falls short", async () => {
  expect(await planned({}, "--at", "2027-01-12T04:28:30Z", "--hbr", "60")).toMatchObject({
    hbrM: 60,
    status: "falls_short",
    summary: expect.stringContaining("No burn within the limits reaches"),
    options: [{ reachesTarget: false }],
  });
});

it.each([
  ["--hbr", cdmText({ hbrM: null }), []],
  ["holds 2 messages", cdmText() + cdmText({ messageId: "CDM-0413" }), []],
  ["is in the fleet", cdmText({ ourId: 12345 }), ["--fleet", FLEET]],
  ["year first", cdmText(), ["--at", "12/01/2027"]],
  ["TCA", cdmText().replace(/^TCA.*\n/m, ""), []],
])("refuses bad input, naming %s", async (cause, text, flags) => {
  await expect(runPlan(saved(text), ...flags)).rejects.toThrow(cause);
});

describe("with a catalogue", () => {
  const scenario = kestrel();
  const pair = saved(asTle(...pairOf(scenario)));
  const thirdFor = ({ startAt, ...burn }: { startAt: string } & Omit<Burn, "startAt">) =>
    saved(
      asOmmJson(inTheWayOf(scenario, { ...burn, startAt: Date.parse(startAt) }, scenario.tca + 10 * HOUR)),
    );

  it("drops the cheapest burn when it meets a third object, says why, and offers another", async () => {
    const [cheapest] = (await planned({})).options;
    const flags = ["--hbr", "5", "--catalog", pair, thirdFor(cheapest)];
    const { status, options, dropped } = await planned({}, ...flags);
    expect(dropped).toMatchObject([
      {
        kind: "min_dv",
        deltaVMps: cheapest.deltaVMps,
        reason: expect.stringContaining("THIRD OBJECT (70001)"),
      },
    ]);
    expect([status, options[0].kind, options[0].rescreen.status]).toEqual([
      "reaches_target",
      "min_dv",
      "screened",
    ]);
    expect(options[0].pc).toBeLessThan(3.2e-6);
    expect(options[0].deltaVMps).not.toEqual(cheapest.deltaVMps);

    const text = await runPlan(saved(cdmText()), ...flags);
    expect(text).toMatch(/^Dropped: min_dv, .* from THIRD OBJECT \(70001\) at 12 Jan 1[45]:.*, assumed Pc /m);
    expect(text).toMatch(/^latest, re-screened for 7 days: /m);
  });

  it("uses the fleet's catalogues unless given others, and passes over its companions", async () => {
    const third = thirdFor((await planned({}, "--fleet", FLEET)).options.at(-1));
    const [plain, paired] = ["", "companions: [70001]"].map((line) => {
      const fleet = fleetWith("massKg: 120", `massKg: 120\n${line}`);
      appendFileSync(join(fleet, "fleet.yaml"), `sky: ${JSON.stringify({ catalogs: [pair, third] })}\n`);
      return ["--fleet", fleet];
    });
    const droppedWith = async (...flags: string[]) => (await planned({}, ...flags)).dropped;
    expect(await droppedWith(...(plain ?? []))).toMatchObject([{ kind: "planned" }]);
    expect(await droppedWith(...(plain ?? []), "--catalog", pair)).toEqual([]);
    expect(await droppedWith(...(paired ?? []))).toEqual([]);
  });

  const old = { epoch: scenario.tca - 9 * DAY };
  it.each([
    ["there is no catalogue", []],
    [
      "days old",
      ["--catalog", saved(asTle(elementSet({ id: 99001, ...old }), elementSet({ id: 2, ...old })))],
    ],
    ["is not in the catalogue", ["--catalog", saved(asTle(pairOf(scenario)[1]))]],
  ])("says that the burns are not re-screened: %s", async (reason, flags) => {
    const { options } = await planned({}, ...flags);
    expect(options[0].rescreen).toEqual({ status: "not_screened", reason: expect.stringContaining(reason) });
    expect(await runPlan(saved(cdmText()), ...flags)).toMatch(new RegExp(`not re-screened: .*${reason}`));
  });

  it("names a bad file and fails, but still plans", async () => {
    const error = vi.spyOn(console, "error").mockImplementation(() => {});
    const { options } = await planned({}, "--catalog", pair, join(folder, "absent.tle"));
    const [exitCode, errors] = [process.exitCode, error.mock.calls.flat()];
    process.exitCode = undefined;
    error.mockRestore();
    expect([exitCode, errors]).toEqual([1, [expect.stringContaining("absent.tle: no such file")]]);
    expect(options[0].rescreen.status).toBe("not_screened");
  });
});

it("plans around a vehicle's passes", async () => {
  const over = (latitudeDeg: number) => {
    const station = { name: "Station", latitudeDeg, longitudeDeg: 0, minElevationDeg: 5 };
    const fleet = fleetWith("massKg: 120", `massKg: 120\nstations: ${JSON.stringify([station])}`);
    return planned({}, "--fleet", fleet, "--at", "2027-01-12T03:00:00Z");
  };
  // The vehicle is 52° past its node at 05:00, so it was over the north pole near 03:35 and the south near 04:22.
  const [north, south] = [await over(90), await over(-90)];
  expect(north.options[0].startAt > "2027-01-12T04:15").toBe(true);
  expect(south).toMatchObject({ status: "impossible", summary: expect.stringContaining("no pass is left") });
});
