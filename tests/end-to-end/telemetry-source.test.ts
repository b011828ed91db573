import { expect, test } from "vitest";
import { DAY, MINUTE } from "../../physics/time.ts";
import { controlRoom, ONCALL, T } from "./control-room.ts";

const room = controlRoom();

/** A telemetry source made of functions of time. It sends no commands, so the vehicle is on the manual link. */
const toySource = (channels) => () => ({
  async latest(_, names) {
    const { now } = room.sandbox;
    const known = names.filter((name) => channels[name]);
    return { generatedAt: now, values: Object.fromEntries(known.map((name) => [name, channels[name](now)])) };
  },
  async history(_, name, { from, to }) {
    const series = [];
    for (let at = to; channels[name] && at >= from; at -= 10 * MINUTE)
      series.unshift({ at, value: channels[name](at) });
    return series;
  },
});

test("a toy telemetry source feeds the detectors of a vehicle that is commanded by hand", async () => {
  await room.begin({
    watched: true,
    edit: (_, vehicle) => Object.assign(vehicle, { battery: undefined, tracker: undefined }),
    linking: toySource({
      tankPressurePsia: (at) => 300 - (2 * (at - T(0))) / DAY + 0.01 * Math.sin(at),
      tankTempC: () => 20,
      lastBurnAt: () => 0,
    }),
  });
  expect(room.card().text).toMatch(/leak/i);
  expect(room.sent()).toEqual([]);
});

test("steps that are sent by hand confirm themselves in telemetry, and nobody is asked", async () => {
  const flown = (at) => at >= T(76);
  await room.begin({
    linking: toySource({
      bedTempC: (at) => (at >= T(70) ? 320 : 20),
      burnLoaded: () => 0,
      lastBurnAt: (at) => (flown(at) ? T(75) : 0),
      lastBurnMps: (at) => (flown(at) ? deltaVMps : 0),
    }),
  });
  const id = await room.warn();
  await room.tap("approve");
  const { incident } = await room.sandbox.services.logs.find(id);
  const deltaVMps = Math.abs(incident.sequence.commands[1].evidence.burn.deltaVMps.t);
  for (const minute of [39, 71]) {
    await room.at(minute);
    await room.tap("claim");
    await room.tap("sent", { on: room.privateTo(ONCALL).at(-1) });
  }
  await room.at(80);
  expect(room.said()).toContain("Burn flown");
  expect(room.said()).not.toContain("Check telemetry and confirm it");
  expect(room.sent()).toEqual([]);
});
