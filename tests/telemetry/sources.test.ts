import { describe, expect, test } from "vitest";
import { databaseSettings, linkSecrets } from "../../src/links/settings.ts";
import { createLog } from "../../src/log.ts";
import { findTelemetryProblems, openTelemetry } from "../../src/telemetry/sources.ts";
import { vehicleWith } from "./vehicle.ts";

// Nothing here makes a request. tests/services has the real servers.

const env = { PROMETHEUS_URL: "http://127.0.0.1:1", INFLUXDB_URL: "http://127.0.0.1:1" };
const PROMETHEUS = { kind: "prometheus" };
const INFLUXDB = { kind: "influxdb", database: "fleet" };
const problems = (...vehicles) => findTelemetryProblems({ vehicles }, env);

describe("a source is refused before it is run", () => {
  test.each([
    [PROMETHEUS, 'x), "a", "b", "", "") or (y', "it is not PromQL.* at character 2"],
    [PROMETHEUS, "vector(1)", "reads no metric"],
    [PROMETHEUS, "wheel_rpm{vehicle}", "it is not PromQL"],
    [{ ...PROMETHEUS, generatedAt: "packet{" }, "x", "telemetry.generatedAt: it is not PromQL"],
    [INFLUXDB, "wheel_rpm", "measurement.field"],
    [INFLUXDB, "SELECT x FROM a; DROP DATABASE fleet", "one statement"],
    [INFLUXDB, "SELECT x FROM a) WHERE (true", "brackets do not match"],
    [INFLUXDB, "SELECT x FROM a WHERE sat = 'EP-3", "not closed"],
    [INFLUXDB, "SELECT x INTO b FROM a", "must not write"],
    [INFLUXDB, "SELECT last(x) FROM a GROUP BY time(1m) fill(previous)", "must not fill gaps"],
    [INFLUXDB, "SELECT x FROM a WHERE sat = {vehicle}", "in quotes"],
  ])("%j: %s", (choice, x, says) => {
    expect(problems(vehicleWith(choice, { x }))).toEqual([
      expect.stringMatching(`^EP-3, channel x: .*${says}`),
    ]);
  });
});

test("words that are refused in a query are harmless in its quotes", () => {
  const x = `SELECT last("into") FROM a WHERE mode = 'a;b)' GROUP BY time(1m) fill(none)`;
  expect(problems(vehicleWith(INFLUXDB, { x }))).toEqual([]);
});

test("two vehicles may share a channel, but not one that confirms a command", () => {
  const doneWhen = { field: "safe", equals: 1, says: "safe" };
  const actions = { enter_safe_mode: { steps: [{ name: "safe", command: "SAFE", doneWhen }] } };
  const pair = (safe) =>
    ["EP-3", "EP-4"].map((name) => vehicleWith(PROMETHEUS, { safe, kp: "kp" }, { name, actions }));
  expect(problems(...pair('safe{sat="{vehicle}"}'))).toEqual([]);
  expect(problems(...pair("safe"))).toEqual([
    expect.stringContaining("EP-4, channel safe: EP-3 reads the same series"),
  ]);
});

const isSafe = { field: "safe", equals: 1 };

test.each([
  ["branches", { when: {}, steps: [{ kind: "if", name: "is_safe", if: isSafe }] }],
  ["opens", { when: { telemetry: isSafe }, steps: [] }],
])("two vehicles may not share a channel on which a runbook of either %s", (_, runbook) => {
  for (const owner of ["EP-3", "EP-4"]) {
    const pair = ["EP-3", "EP-4"].map((name) => ({
      ...vehicleWith(PROMETHEUS, { safe: "safe" }, { name }),
      runbooks: name === owner ? [{ name: "wheels", ...runbook }] : [],
    }));
    expect(problems(...pair)).toEqual([
      expect.stringContaining("EP-4, channel safe: EP-3 reads the same series"),
    ]);
  }
});

test("a vehicle without a database has its link's telemetry, and one with a database still has its link's alarms", () => {
  const link = { alarms: async () => [] };
  const open = openTelemetry(env, () => link);
  expect(open(vehicleWith({ kind: "link" }, {}))).toBe(link);
  expect(open(vehicleWith(PROMETHEUS, {}))).toMatchObject({
    alarms: link.alarms,
    latest: expect.any(Function),
  });
});

test("settings are named when they are missing or unsafe, and never reach a log", () => {
  const vehicles = [vehicleWith({ ...PROMETHEUS, server: "B" }, {}), vehicleWith(INFLUXDB, {})];
  expect(findTelemetryProblems({ vehicles }, { INFLUXDB_URL: "http://influx.invalid" })).toEqual([
    "PROMETHEUS_B_URL is not set",
    expect.stringContaining("INFLUXDB_URL must begin with https://"),
  ]);
  const secrets = {
    PROMETHEUS_B_TOKEN: "first-secret",
    INFLUXDB_TOKEN: "second-secret",
    COSMOS_PASSWORD: "third-secret",
  };
  expect(databaseSettings(secrets, "prometheus", "B").headers).toEqual({
    authorization: "Bearer first-secret",
  });
  expect(databaseSettings(secrets, "influxdb").headers).toEqual({ authorization: "Token second-secret" });
  const lines = [];
  createLog("info", linkSecrets(secrets), { write: (line) => lines.push(line) }).info(
    Object.values(secrets).join(" "),
  );
  expect(lines).toEqual([expect.not.stringContaining("-secret")]);
});
