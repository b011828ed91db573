import { afterAll, beforeAll } from "vitest";
import { readFleet } from "../../src/fleet/read.ts";
import { createLog } from "../../src/log.ts";
import { SandboxConsole } from "../../src/sandbox/console.ts";
import { Sandbox } from "../../src/sandbox/sandbox.ts";
import { readScenario, SAMPLE_FLEET, scenarioNames } from "../../src/sandbox/scenario.ts";

/** The sandbox with the controls that its page uses, for the tests of one file. The clock moves only when told to. */
export function openConsole(fleetChanges = {}) {
  const opened = { sandbox: undefined, controls: undefined, errors: [] };
  beforeAll(async () => {
    const log = createLog("error", [], { write: (line) => opened.errors.push(line) });
    const sample = await readFleet(SAMPLE_FLEET);
    const fleet = { ...sample, ...fleetChanges };
    const scenarios = new Map();
    for (const name of await scenarioNames()) scenarios.set(name, await readScenario(name));
    opened.sandbox = await Sandbox.open({ token: "a-token-for-the-tests", log });
    await opened.sandbox.server.listen({ host: "127.0.0.1", port: 0 });
    opened.controls = new SandboxConsole(opened.sandbox, { fleet, model: sample.vehicles[0], scenarios });
  });
  afterAll(() => opened.sandbox.close());
  return opened;
}
