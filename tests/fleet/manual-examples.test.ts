import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readFleet } from "../../src/fleet/read.ts";
import { readScenario } from "../../src/sandbox/scenario.ts";

/** The first YAML example on a page of the manual that has this key at its top level. */
function example(page, key) {
  const blocks = readFileSync(`docs/${page}.md`, "utf8").matchAll(/^```yaml\n(.*?)^```/gms);
  return [...blocks].map(([, yaml]) => yaml).find((yaml) => new RegExp(`^${key}:`, "m").test(yaml));
}

test("the manual's examples, put together as they stand, are a valid fleet with valid scenarios", async () => {
  const root = mkdtempSync(join(tmpdir(), "gonogo-manual-"));
  const dir = join(root, "fleet");
  onTestFinished(() => rmSync(root, { recursive: true }));
  const files = {
    "fleet.yaml": [
      example("fleet", "channel"),
      example("paging", "paging"),
      example("alerts", "alerts"),
      example("operations", "waive"),
    ],
    "rota.yaml": [example("paging", "shifts")],
    "catalog.tle": [],
    "vehicles/sat-1.yaml": [
      ...["name", "avoidance", "actions", "schedule"].map((key) => example("fleet", key)),
      example("runbooks", "channels"),
    ],
    "vehicles/sat-2.yaml": [
      "name: SAT-2\ncatalogId: 2\nmassKg: 24\nuplinkMin: 1\n",
      example("fleet", "heater"),
      example("telemetry", "channels"),
      example("telemetry", "telemetry"),
    ],
    "../torquers.yaml": [example("runbooks", "truth").replaceAll("MY-SAT-1", "SAT-1")],
    "../bad-night.yaml": [example("sandbox", "truth")],
    "../message.cdm": [readFileSync("fixtures/scenarios/conjunction/CDM-0412.cdm", "utf8")],
    "runbooks/wheel-overspeed.yaml": [example("runbooks", "steps")],
  };
  for (const [path, parts] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), parts.join(""));
  }

  expect((await readFleet(dir)).vehicles).toMatchObject([
    { name: "SAT-1", propulsion: { restMin: 30 }, runbooks: [{ title: "Wheel overspeed" }] },
    { name: "SAT-2", tank: { volumeL: 2 }, telemetry: { kind: "prometheus" } },
  ]);
  expect((await readScenario(join(root, "torquers.yaml"))).title).toBe("The torquers do nothing");
  expect((await readScenario(join(root, "bad-night.yaml"))).title).toBe("A bad night");
});
