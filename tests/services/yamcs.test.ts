import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { DAY, HOUR, MINUTE, SECOND } from "../../physics/time.ts";
import type { Fleet } from "../../policy/fleet/fleet.ts";
import { link as linkSchema } from "../../policy/fleet/link.ts";
import { readFleet } from "../../src/fleet/read.ts";
import { checkLinks } from "../../src/links/check.ts";
import { yamcsSettings } from "../../src/links/settings.ts";
import { yamcsLink } from "../../src/links/yamcs/link.ts";
import { telemetry } from "../../src/sandbox/vehicle/simulator.ts";
import { controlRoom, T, words } from "../end-to-end/control-room.ts";
import { outgoing } from "../links/outgoing.ts";
import { PASSWORD, startYamcs } from "./yamcs/server.ts";

const NAME = "KESTREL-1";
const BURN = "collision_avoidance_burn";

const choice = linkSchema.parse({
  kind: "yamcs",
  instance: "kestrel",
  spaceSystem: "/KESTREL",
  telemetry: {
    bedTempC: "BedTemp",
    heaterOn: "HeaterOn",
    burnLoaded: "BurnLoaded",
    lastBurnAt: "/KESTREL/LastBurnAt",
    lastBurnMps: "LastBurnDv",
  },
});

/** Cuts KESTREL-1 down to what the mission database knows. */
const trim = (vehicle) =>
  Object.assign(vehicle, {
    link: choice,
    tank: undefined,
    battery: undefined,
    tracker: undefined,
    actions: { [BURN]: vehicle.actions[BURN] },
  });

let yamcs: Awaited<ReturnType<typeof startYamcs>>;
let fleet: Fleet;
let now = T(0) - 100 * DAY;

beforeAll(async () => {
  fleet = await readFleet("fixtures/fleet");
  trim(fleet.vehicles[0]);
  yamcs = await startYamcs();
}, 600_000);
afterAll(() => yamcs?.stop());

beforeEach(async () => {
  now += 2 * DAY;
  await yamcs.setTime(now);
  await yamcs.queue("disable");
  await yamcs.queue("enable");
  yamcs.forget();
});

const envFor = (user = "gonogo", url = yamcs.url) => ({
  YAMCS_URL: url,
  YAMCS_USER: user,
  YAMCS_PASSWORD: PASSWORD,
});

const open = ({ user, url, ...options } = {}) =>
  yamcsLink({
    vehicle: fleet.vehicles[0],
    choice,
    settings: yamcsSettings(envFor(user, url)),
    now: () => now,
    timeoutMs: 60_000,
    ...options,
  });

const received = () => yamcs.received().map(({ name }) => name);

const frame = (generatedAt, values = {}) => ({ generatedAt, values });

/** Stands between the link and Yamcs, and keeps each request until it is told to pass it on. */
async function slowNetwork() {
  const kept = [];
  const server = createServer(async (request) =>
    kept.push({ path: request.url, body: await buffer(request) }),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    async deliver() {
      await expect.poll(() => kept).toHaveLength(1);
      await yamcs.api(kept[0].path.replace("/api", ""), JSON.parse(kept[0].body));
    },
  };
}

describe("commands", () => {
  test("a command goes up the link with its arguments, and its comment names the incident and the approver", async () => {
    const args = {
      START: "2027-01-12T04:15:00.250Z",
      SECONDS: "4.8",
      DV_R: "0.0000",
      DV_T: "-0.1600",
      DV_N: "0.01",
    };
    const burn = outgoing(now, { name: "burn", command: "BURN_LOAD", arguments: args });
    await open().send(NAME, burn);
    await expect.poll(() => open().lookUp(NAME, burn)).toEqual({ status: "sent" });
    await expect.poll(yamcs.received).toEqual([
      {
        name: "burn",
        startAt: Date.UTC(2027, 0, 12, 4, 15, 0, 250),
        durationS: 4.8,
        deltaVMps: { r: 0, t: -0.16, n: 0.01 },
      },
    ]);
    const { commands } = await yamcs.api("/archive/kestrel/commands?limit=1");
    expect(commands[0].attr.find(({ name }) => name === "comment").value.stringValue).toContain(
      "incident KESTREL-1-0001, step burn, approved by On-call engineer (U0ONCALL)",
    );
  });

  test("a time tag goes into the argument that the vehicle's file names", async () => {
    const link = open({ choice: { ...choice, timeTagArgument: "AT" } });
    await link.send(NAME, outgoing(now, { command: "HEATER_ON_AT", executeAt: T(40) }));
    await expect.poll(yamcs.received).toMatchObject([{ name: "heater on", startAt: T(40) }]);
  });

  test.each([
    ["an unknown command", {}, { command: "NO_SUCH" }, /40[04]/],
    ["a missing argument", {}, { command: "BURN_LOAD" }, /400.*START/],
    ["an account that may not command", { user: "onlooker" }, {}, /403/],
    ["an unknown account", { user: "stranger" }, {}, /401/],
  ])("%s is not sent, and the reason is given", async (_, options, overrides, reason) => {
    const delivery = await open(options).send(NAME, outgoing(now, overrides));
    expect(delivery).toEqual({ status: "not_sent", reason: expect.stringMatching(reason) });
  });

  test("a disabled queue means not sent", async () => {
    await yamcs.queue("disable");
    const command = outgoing(now);
    await open().send(NAME, command);
    await expect
      .poll(() => open().lookUp(NAME, command))
      .toEqual({ status: "not_sent", reason: expect.stringContaining("Queue disabled") });
  });

  test("a request that timed out is unknown for as long as it could land, and is found when it does", async () => {
    const network = await slowNetwork();
    const command = outgoing(now);
    await open().send(NAME, outgoing(now));
    await expect(open({ url: network.url, timeoutMs: 1500 }).send(NAME, command)).rejects.toThrow(
      "did not answer in time",
    );
    now += HOUR;
    await yamcs.setTime(now);
    expect((await open().lookUp(NAME, command)).status).toBe("unknown");
    await network.deliver();
    await expect.poll(() => open().lookUp(NAME, command)).toEqual({ status: "sent" });
    await expect.poll(received).toEqual(["heater on", "heater on"]);
  });

  test("one that an operator has let out of a blocked queue is not claimed to be withdrawn", async () => {
    await yamcs.queue("block");
    const command = outgoing(now);
    expect(await open().send(NAME, command)).toEqual({
      status: "held",
      reason: "Yamcs's queue “default” is blocked",
    });
    await yamcs.queue("enable");
    await expect.poll(() => open().withdraw(NAME, command)).toEqual({ status: "sent" });
  });

  test("one that an operator rejects in its queue is vetoed", async () => {
    await yamcs.queue("block");
    const command = outgoing(now);
    await open().send(NAME, command);
    const queued = "/processors/kestrel/realtime/queues/default/commands";
    const [{ id }] = (await yamcs.api(queued)).commands;
    await yamcs.api(`${queued}/${encodeURIComponent(id)}:reject`, {});
    await expect
      .poll(() => open().lookUp(NAME, command))
      .toEqual({
        status: "not_sent",
        reason: expect.stringContaining("Rejected by operator"),
        isVetoed: true,
      });
  });

  test("one that waits for its constraints stays held, because Yamcs will still send it", async () => {
    await yamcs.downlink(frame(now, { bedTempC: 20 }));
    const command = outgoing(now, { command: "HEATER_ON_CONSTRAINED" });
    await open().send(NAME, command);
    expect(await open().withdraw(NAME, command)).toEqual({
      status: "held",
      reason: "its transmission constraints are not met",
    });
    await yamcs.downlink(frame(now + 1, { bedTempC: 30 }));
    await expect.poll(() => open().lookUp(NAME, command)).toEqual({ status: "sent" });
  });
});

describe("telemetry", () => {
  test("floats, booleans, enumerations and times are read as numbers", async () => {
    const values = {
      bedTempC: 316.5,
      heaterOn: 1,
      burnLoaded: 0,
      lastBurnAt: T(75) + 123,
      lastBurnMps: 0.16,
    };
    await yamcs.downlink(frame(now, values));
    expect(await open().latest(NAME, Object.keys(values))).toEqual({ generatedAt: now, values });
  });

  test("a reading that is invalid, expired or stale is not given", async () => {
    const read = () => open().latest(NAME, ["bedTempC", "heaterOn"]);
    await yamcs.downlink(frame(now, { bedTempC: 6553.5 }));
    expect((await read()).values).toEqual({ heaterOn: 0 });
    now += 31 * MINUTE;
    expect(await read()).toBeUndefined();

    await yamcs.downlink(frame(now, { bedTempC: 320 }));
    await yamcs.setTime(now);
    expect((await read()).values.bedTempC).toBe(320);
    now += 10 * MINUTE;
    await yamcs.setTime(now);
    expect(await read()).toBeUndefined();
  });

  test("history is the last good reading of each minute, over several pages, and takes in what comes later", async () => {
    const from = now;
    const each5s = (index) =>
      frame(from + index * 5 * SECOND, { burnLoaded: 1, bedTempC: index % 12 === 11 ? 6553.5 : index / 10 });
    const frames = Array.from({ length: 200 * 12 }, (_, index) => each5s(index));
    const minutes = (count) =>
      Array.from({ length: count }, (_, minute) => ({
        at: from + minute * MINUTE + 50 * SECOND,
        value: (minute * 12 + 10) / 10,
      }));
    const link = open();
    for (const count of [150, 200]) {
      await yamcs.downlink(...frames.splice(0, 150 * 12));
      now = from + count * MINUTE;
      await yamcs.setTime(now);
      await expect.poll(() => link.history(NAME, "bedTempC", { from, to: now })).toEqual(minutes(count));
    }
    await yamcs.api("/archive/kestrel/parameterArchive:rebuild", {
      start: new Date(from).toISOString(),
      stop: new Date(now).toISOString(),
    });
    const archived = `/archive/kestrel/parameters/KESTREL/BurnLoaded?noreplay=true&norealtime=true&stop=${new Date(now).toISOString()}`;
    await expect
      .poll(async () => Date.parse((await yamcs.api(archived)).parameter?.[0].generationTime))
      .toBe(now - 5 * SECOND);
    const loaded = await open().history(NAME, "burnLoaded", { from, to: from + 2 * MINUTE - 1 });
    expect(loaded.map(({ value }) => value)).toEqual([1, 1]);
    expect(await open().history(NAME, "bedTempC", { from, to: now })).toEqual(minutes(200));
  });
});

describe("the check", () => {
  const failures = async (edit, env = envFor()) => {
    const edited = structuredClone(fleet);
    edit?.(edited.vehicles[0]);
    await yamcs.api("/instances/kestrel:setTime", {
      time0: new Date().toISOString(),
      elapsedTime: 0,
      speed: 1,
    });
    const checks = await checkLinks(edited, env);
    return checks.filter(({ ok }) => !ok).map(({ name, detail, fix }) => `${name}: ${detail} → ${fix}`);
  };

  test("passes with the documented privileges, and issues nothing", async () => {
    const history = () => yamcs.api("/archive/kestrel/commands");
    const before = await history();
    expect(await failures()).toEqual([]);
    expect(await history()).toEqual(before);
  });

  test("names each command, argument and parameter that the mission database lacks", async () => {
    const found = await failures(({ actions, link }) => {
      const { preheat, burn } = actions[BURN].steps;
      preheat.command = "HEATER_ONN";
      burn.arguments = { START: "{startAt}", SECS: "{durationS}", DV_R: "0", DV_T: "0", DV_N: "0" };
      link.telemetry.bedTempC = "BedTmp";
    });
    expect(found).toEqual([
      expect.stringMatching(/commands: \/KESTREL\/HEATER_ONN.*no argument SECS.*needs the argument SECONDS/),
      expect.stringMatching(/telemetry: \/KESTREL\/BedTmp.*→ Map each field/),
    ]);
  });

  test("tells a wrong password from a wrong instance and from too few privileges", async () => {
    expect(await failures(undefined, envFor("stranger"))).toEqual([
      expect.stringMatching(/401.*→ Set YAMCS_API_KEY/),
    ]);
    expect(await failures(({ link }) => Object.assign(link, { instance: "other" }))).toEqual([
      expect.stringContaining("→ Set link.instance"),
    ]);
    expect((await failures(undefined, envFor("onlooker"))).join("\n")).toMatch(
      /lacks Command on.*CommandHistory.*ControlCommandQueue.*ReadAlarms/s,
    );
  });

  test("sees a mission clock that is not ours", async () => {
    await yamcs.setTime(now + 6 * SECOND);
    expect(await open().check()).toContainEqual(
      expect.objectContaining({ ok: false, detail: expect.stringContaining("6.0 s ahead") }),
    );
  });
});

describe("the whole bot", { timeout: 600_000 }, () => {
  const room = controlRoom();
  const linking = () => ({ ...open({ now: () => room.sandbox.now }), alarms: undefined });
  let onBoard = [];
  let overrides = {};

  /** What came up the link, as the simulated vehicle takes it. */
  function obey() {
    const STEPS = {
      "heater on": "preheat",
      "heater off": "heater_off",
      burn: "burn",
      "delete burn": "cancel_burn",
    };
    for (const { name, ...burn } of yamcs.received().slice(onBoard.length)) {
      const arrivesAt = room.sandbox.now;
      onBoard.push({
        id: name,
        action: BURN,
        step: STEPS[name],
        arrivesAt,
        burn: name === "burn" ? burn : undefined,
      });
    }
  }

  /** Flies on, half a minute at a time. The vehicle and the bot meet only through Yamcs. */
  async function flyTo(minutes) {
    const { departures, fleet: flown, startsAt } = room.sandbox.scenario;
    const truth = { ...departures, vehicle: flown.vehicles[0], startsAt };
    while (room.sandbox.now < T(minutes)) {
      const at = room.sandbox.now;
      obey();
      await yamcs.setTime(at);
      await yamcs.downlink(frame(at, { ...telemetry(truth, onBoard, at).values, ...overrides }));
      await room.sandbox.advanceTo(at + 30 * SECOND);
    }
  }

  /** Each run has the same times, so it needs keys of its own: they hold the time of the approval. */
  let runs = 0;
  async function begin(edit) {
    onBoard = [];
    overrides = {};
    runs += 1;
    await room.begin({
      edit: (_, vehicle) => {
        trim(vehicle);
        edit?.(vehicle.actions[BURN].steps);
      },
      linking,
    });
    await room.warn();
    await room.at(3 + runs);
    await room.tap("approve");
    await room.at(37);
  }

  test("a burn goes from the card to “Miss distance checked”, across a restart", async () => {
    await begin();
    await flyTo(41);
    await room.restart({ at: 68, linking });
    await flyTo(77);
    expect(yamcs.received()).toMatchObject([{ name: "heater on" }, { name: "burn", startAt: T(75) }]);
    expect(room.said()).toMatch(
      /Preheat commanded.*Bed at 315 °C.*Burn commanded.*Burn flown: 0\.16 m\/s.*Miss distance checked/s,
    );
    expect(room.said()).not.toMatch(/overdue|not known/);
  });

  test("a verifier that fails later stops the sequence, and the heater is turned off", async () => {
    await begin((steps) => Object.assign(steps.preheat, { command: "HEATER_ON_VERIFIED" }));
    await flyTo(41);
    overrides = { bedTempC: -5 };
    await flyTo(46);
    expect(room.said()).toMatch(
      /Preheat commanded.*Preheat did not work \(Yamcs reports \w+ NOK.*<@U0ONCALL> KESTREL-1: Stopped.*Nothing is armed/s,
    );
    expect(received()).toEqual(["heater on", "heater off"]);
  });

  test.each([
    ["at its last time", () => flyTo(44)],
    ["on an abort", () => room.tap("abort")],
  ])("a command in a blocked queue pages, and is withdrawn %s", async (_, happen) => {
    await yamcs.queue("block");
    await begin();
    await flyTo(40);
    expect(room.said()).toContain("<@U0ONCALL> KESTREL-1: preheat has not left the ground system");
    expect(words(room.card())).toContain("is blocked");
    await happen();
    expect(room.said()).toContain("Preheat was not sent (Gonogo withdrew it from Yamcs's queue)");
    const { commands = [] } = await yamcs.api("/processors/kestrel/realtime/queues/default/commands");
    expect(commands).toEqual([]);
    expect(received()).toEqual([]);
  });

  test("an alarm becomes one incident, however often it is read, and a worse one joins it", async () => {
    onBoard = [];
    await room.begin({
      edit: (_, vehicle) => trim(vehicle),
      linking: () => open({ now: () => room.sandbox.now }),
    });
    overrides = { busV: 26.5 };
    await flyTo(3);
    expect(room.cards()).toEqual([]);
    overrides = { busV: 25 };
    await flyTo(5);
    overrides = { busV: 23.25 };
    await flyTo(7);
    expect(room.cards()).toHaveLength(1);
    const { events } = await room.incident("KESTREL-1-0001");
    expect(events.flatMap(({ alert }) => alert ?? [])).toMatchObject([
      { severity: "warning", summary: "Yamcs alarm on /KESTREL/BusVoltage: reached 25" },
      { severity: "critical", summary: "Yamcs alarm on /KESTREL/BusVoltage: reached 23.25" },
    ]);
  });
});

test("an alarm stands whenever its parameter is out of limits, even once it is acknowledged", async () => {
  const read = async () => (await open().alarms()).find(({ series }) => series === "/KESTREL/BusVoltage");
  const show = (busV) => yamcs.downlink(frame(++now, { busV }));
  async function acknowledge() {
    const path = "/processors/kestrel/realtime/alarms";
    const { seqNum } = (await yamcs.api(path)).alarms.find(({ id }) => id.name === "BusVoltage");
    await yamcs.api(`${path}/KESTREL/BusVoltage/${seqNum}:acknowledge`, {});
  }
  for (const busV of [25, 28, 25, 28]) {
    await show(busV);
    await expect.poll(read).toMatchObject({ isOver: busV === 28, isSilenced: false });
  }
  await acknowledge();
  await show(25);
  await expect.poll(read).toMatchObject({ isOver: false, isSilenced: false });
  await acknowledge();
  await expect.poll(read).toMatchObject({ isOver: false, isSilenced: true });
  await show(28);
  await expect.poll(read).toBeUndefined();
});
