import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { writeStarterFleet } from "../../src/cli/init.ts";
import { edited, swap } from "../fleet/edited-fleet.ts";

test.each([
  ["electric", { propulsion: { thrustN: 0.001, restMin: 30, sunlitOnly: true } }, "collision_avoidance_burn"],
  ["drag", { drag: { highM2: 0.4 } }, "drag_avoidance"],
  ["chemical", { propulsion: { thrustN: 1 } }, "collision_avoidance_burn"],
])(
  "the %s start is valid, also with its comments turned on, and never acts alone",
  async (start, keys, action) => {
    const dir = await mkdtemp(join(tmpdir(), "gonogo-init-"));
    onTestFinished(() => rm(dir, { recursive: true }));
    await writeStarterFleet(dir, start);
    const vehicle = await edited({}, dir);
    expect(vehicle).toMatchObject(keys);
    expect(vehicle.actions[action]).not.toHaveProperty("standing");
    const on = swap(/^( *)# ( *(- |[a-z]\w*:))/gm, "$1$2");
    expect((await edited({ "vehicles/my-sat-1.yaml": on }, dir)).stations).toHaveLength(1);
    await expect(writeStarterFleet(dir, start)).rejects.toThrow("not empty");
  },
);
