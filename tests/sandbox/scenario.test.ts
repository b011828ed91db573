import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { readScenario } from "../../src/sandbox/scenario.ts";

const dir = await mkdtemp(join(tmpdir(), "gonogo-scenario-"));
afterAll(() => rm(dir, { recursive: true }));

async function own(yaml: string) {
  const path = join(dir, "scenario.yaml");
  await writeFile(path, `title: Own\nsummary: A team's own\nstartsAt: 2027-03-01 12:00\n${yaml}`);
  return readScenario(path);
}

describe("a team's own scenario", () => {
  it("places its alerts and activities in minutes from its start, and its files beside it", async () => {
    const { cues, fleet } = await own(`
catalogs: [sky.tle]
alerts:
  - { atMin: 30, id: b, vehicle: KESTREL-1, summary: Later }
  - { atMin: 5, id: a, vehicle: KESTREL-1, summary: Sooner, fault: slow-leak }
schedule: [{ name: imaging, fromMin: 60, toMin: 65, powerW: 20 }]`);
    expect(cues).toMatchObject([
      { at: Date.UTC(2027, 2, 1, 12, 5), alert: { id: "a", fault: "slow-leak" } },
      { alert: { id: "b" } },
    ]);
    expect(fleet.vehicles[0]?.schedule).toMatchObject([{ from: Date.UTC(2027, 2, 1, 13), sheddable: false }]);
    expect(fleet.sky.catalogs).toEqual([join(dir, "sky.tle")]);
  });

  it.each([
    ["schedule: [{ vehicle: X, name: a, fromMin: 1, toMin: 2 }]", /no vehicle is named "X"/],
    ["shifts: [{ fromMin: 9, toMin: 2 }]", /scenario.yaml:4: shifts.0.toMin: must be later than fromMin/],
    ["truth: { failing: [burn_2, brun] }", /truth.failing: no command or step is named "brun". There are: /],
    ["truth: { leak: 1 }", /scenario.yaml:4: truth.leak/],
  ])("names the fault in %s", async (yaml, message) => {
    await expect(own(yaml)).rejects.toThrow(message);
  });
});
