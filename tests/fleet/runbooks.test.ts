import { describe, expect, test } from "vitest";
import { readFleet } from "../../src/fleet/read.ts";
import { WHEELS, writeRunbookFleet } from "./runbook-fleet.ts";

const read = (text: string, more = {}) =>
  readFleet(writeRunbookFleet({ "runbooks/wheel-overspeed.yaml": text, ...more }));

const runbooksOf = async (fleet) =>
  Object.fromEntries(
    (await fleet).vehicles.map(({ name, runbooks = [] }) => [name, runbooks.map((one) => one.name)]),
  );

describe("a runbook's file", () => {
  test("is for the classes or vehicles that it names, or else for each vehicle that has its channels", async () => {
    const reset =
      "title: Reset\nsteps: [{ name: reset, command: RESET, doneWhen: { field: safeMode, equals: false } }]";
    expect(
      await runbooksOf(
        read(WHEELS.replace("vehicles: [electric]\n", ""), {
          "runbooks/Reset.YML": reset,
          "runbooks/cube.yaml": `vehicles: cube\n${reset}`,
        }),
      ),
    ).toEqual({
      CUBE: ["Reset", "cube"],
      "EP-1": ["Reset", "wheel-overspeed"],
    });
  });

  test("keeps a comma in words that are not quoted", async () => {
    const { vehicles } = await read(WHEELS);
    expect(vehicles[1].runbooks[0].steps[1].doneWhen.says).toBe("wheel under 3,000 rpm");
  });

  test.each([
    [
      "field: torquersOn",
      "field: torquers",
      /:16: steps.1.undo.doneWhen.field: EP-1 has no channel torquers\./,
    ],
    ["field: wheelRpm, atLeast", "field: rpm, atLeast", /:6: when.telemetry.field: EP-1 has no channel rpm/],
    ["[electric]", "[electric, CUBE]", /:6: .*CUBE has no channel wheelRpm/],
    ["[electric]", "[electrc]", /:2: vehicles.0: no vehicle has the name or class electrc/],
    [
      "onFailure: safe_mode",
      "onFailure: safemode",
      /:17: steps.1.onFailure: no step is named safemode\. Expected one of: safe_mode, call_lead, end$/,
    ],
    ["onFailure: safe_mode", "onFailure: in_safe_mode", /:17: .*could loop/],
    ["onFailure: safe_mode", "onFailure: desaturate", /:17: .*could loop/],
    ["    onFailure: safe_mode\n", "", /:18: steps.2.name: no way leads to safe_mode/],
    ["name: call_lead", "name: safe_mode", /:20: steps.3.name: another step is already named safe_mode/],
    [", then: call_lead", "", /:10: steps.0.if: needs a then/],
    ["ask: Call", "command: CALL, ask: Call", /:20: .*exactly one of command, if and ask/],
    ["    takesS: 600", "    takeS: 600", /:14: steps.1.takeS/],
    ["atMost: 3000", "atLeast: 4000, atMost: 3000", /:15: .*no reading can meet it/],
    ["https://wiki", "javascript://wiki", /:3: link: expected an http/],
  ])("with %s as %s is refused by file and line", async (from, to, problem) => {
    const reading = read(WHEELS.replace(from, to));
    await expect(reading).rejects.toThrow(problem);
    await expect(reading).rejects.toThrow("runbooks/wheel-overspeed.yaml:");
  });

  test("that fits no vehicle names the channel that is missing", async () => {
    const text = WHEELS.replace("vehicles: [electric]\n", "").replace("torquersOn", "torquers");
    await expect(read(text)).rejects.toThrow(/:15: .*EP-1 has no channel torquers/);
  });

  test("cannot take another runbook's alert, or a built-in action's name", async () => {
    await expect(
      read(WHEELS, { "runbooks/wheels.yaml": WHEELS.replace("WheelOverspeed", "wheel_overspeed") }),
    ).rejects.toThrow(/wheels.yaml:5: .*already opens the runbook wheel-overspeed/);
    await expect(read(WHEELS, { "runbooks/enter_safe_mode.yaml": WHEELS })).rejects.toThrow(
      "the built-in action enter_safe_mode",
    );
  });
});
