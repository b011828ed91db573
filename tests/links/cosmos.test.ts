import { describe, expect, test } from "vitest";
import { HOUR, MINUTE, SECOND } from "../../physics/time.ts";
import { chosenLink } from "../../src/links/links.ts";
import { vehicleWith } from "../telemetry/vehicle.ts";
import { cosmosStandIn, PASSWORD } from "./cosmos-stand-in.ts";
import { outgoing } from "./outgoing.ts";

const START = Date.parse("2027-01-12T03:00:00Z");
const SOURCES = { wheelRpm: "ADCS WHEEL", safeMode: "adcs.safe", tempC: "EP3 ADCS TEMP" };

async function connect({ choice, env, sources = SOURCES, actions } = {}) {
  const clock = { now: START };
  const now = () => clock.now;
  const cosmos = await cosmosStandIn(now);
  const vehicle = vehicleWith(undefined, sources, {
    link: { kind: "cosmos", target: "ep{catalogId}", ...choice },
    actions,
  });
  const open = () =>
    chosenLink(vehicle, { COSMOS_URL: cosmos.url, COSMOS_PASSWORD: PASSWORD, ...env }, now).link;
  const link = open();
  const send = (command, given = {}, more = {}) =>
    link.send("EP-3", outgoing(now(), { command, arguments: given, ...more }));
  return { cosmos, link, open, send, clock };
}

describe("a command", () => {
  test("goes once, past any default queue, with numbers as numbers and states as words", async () => {
    const { cosmos, send } = await connect();
    expect(await send("mtq_desat", { wheel: "2", MODE: "FAST" })).toEqual({ status: "sent" });
    expect(cosmos.uplinked).toEqual([{ name: "MTQ_DESAT", WHEEL: 2, MODE: "FAST" }]);
    expect(cosmos.waiting).toEqual([]);
  });

  test("that is hazardous goes only if the vehicle's file lists it, and then with its time tag", async () => {
    const burn = ["BURN_LOAD", { SECONDS: "4.800" }, { executeAt: START + HOUR }];
    const strict = await connect();
    expect(await strict.send(...burn)).toEqual({
      status: "not_sent",
      reason: expect.stringContaining("hazardous"),
    });
    expect(strict.cosmos.uplinked).toEqual([]);

    const { cosmos, send } = await connect({
      choice: { allowHazardous: ["burn_load"], timeTagArgument: "START" },
    });
    expect(await send(...burn)).toEqual({ status: "sent" });
    expect(cosmos.uplinked).toEqual([{ name: "BURN_LOAD", SECONDS: 4.8, START: "2027-01-12T04:00:00.000Z" }]);
  });

  test("that is critical is left to a person in COSMOS, and is not known to be unsent", async () => {
    const { cosmos, send } = await connect({ choice: { allowHazardous: ["MODE_SAFE"] } });
    cosmos.criticalCommanding = true;
    expect(await send("MODE_SAFE")).toEqual({
      status: "unknown",
      reason: expect.stringContaining("Approve or reject it"),
    });
    expect([cosmos.uplinked.length, cosmos.waiting.length]).toEqual([0, 1]);
  });

  test("that certainly never reached an interface is not sent, with the reason", async () => {
    const { cosmos, send } = await connect();
    const refused = (words) => ({ status: "not_sent", reason: expect.stringContaining(words) });
    expect(await send("MTQ_DESAT", { WHEEL: "9" })).toEqual(refused("not in valid range of 1 to 4"));
    expect(await send("MTQ_DESAT", { WHEEL: "2.5" })).toEqual(refused("takes a whole number"));
    expect(await send("MTQ_DESAT", { WHEL: "2" })).toEqual(refused("no parameter WHEL"));
    expect(await send("MTQ_DESAT")).toEqual(refused("not given"));
    expect(await send("NO_SUCH")).toEqual(refused("does not exist"));
    expect(await send("OLD")).toEqual(refused("is Disabled"));
    expect(await send("BURN_DELETE", {}, { since: START - 21 * SECOND })).toEqual(refused("too slow"));
    cosmos.connected = false;
    expect(await send("BURN_DELETE")).toEqual(refused("Interface not connected"));
    expect(cosmos.uplinked).toEqual([]);
  });

  const raising = (message) => () => {
    throw new Error(message);
  };

  test.each([
    ["an acknowledgement that times out", "unknown", raising("Timeout of 8s waiting for cmd ack")],
    ["an error that Gonogo does not know", "unknown", raising("Broken pipe")],
    ["a proxy's refusal", "unknown", (response) => response.writeHead(403).end("Forbidden")],
    ["a lost answer", "unknown", (response) => response.destroy()],
    ["a validator's no", "failed", raising("post_check returned false for cmd due to no echo")],
  ])("after %s is %s, and is not repeated", async (_, status, afterWrite) => {
    const { cosmos, link, send } = await connect();
    cosmos.afterWrite = afterWrite;
    expect((await send("BURN_DELETE")).status).toBe(status);
    expect((await link.lookUp("EP-3", outgoing(START))).status).toBe("unknown");
    expect(cosmos.uplinked).toHaveLength(1);
  });
});

describe("logging in", () => {
  test.each([{}, { COSMOS_USER: "gonogo" }])(
    "with %j is done once, and again when the session expires",
    async (env) => {
      const { cosmos, link, open, send } = await connect({ env });
      await Promise.all([link.alarms(), open().alarms()]);
      expect(cosmos.logins).toBe(1);
      cosmos.tokens.clear();
      expect(await send("BURN_DELETE")).toEqual({ status: "sent" });
      expect([cosmos.logins, cosmos.uplinked.length]).toEqual([2, 1]);
    },
  );

  test("with a wrong password is not tried over and over, which would lock the team out", async () => {
    const { cosmos, link, send } = await connect({ env: { COSMOS_PASSWORD: "wrong" } });
    for (let tries = 0; tries < 12; tries += 1) await expect(link.alarms()).rejects.toThrow("401");
    expect(await send("BURN_DELETE")).toEqual({
      status: "not_sent",
      reason: "COSMOS answered 401 to the password",
    });
    expect(cosmos.logins).toBe(1);
  });
});

describe("telemetry", () => {
  test("has its packet's time and a state's number, and leaves out NaN, overrides and what is stale", async () => {
    const { cosmos, link, clock } = await connect();
    const latest = () => link.latest("EP-3", [...Object.keys(SOURCES), "unmapped"]);
    expect(await latest()).toBeUndefined();
    cosmos.receive(START - 5 * MINUTE, { WHEEL: 560, SAFE: 1, TEMP: Number.NaN });
    expect(await latest()).toEqual({
      generatedAt: START - 5 * MINUTE,
      values: { wheelRpm: 5600, safeMode: 1 },
    });
    cosmos.overrides.push({ target_name: "EP3", packet_name: "ADCS", item_name: "WHEEL", value: 0 });
    expect((await latest()).values).toEqual({ safeMode: 1 });
    clock.now += 26 * MINUTE;
    expect(await latest()).toBeUndefined();
  });

  test("history is the last reading of each minute, from hours with many, one or none", async () => {
    const { cosmos, link } = await connect();
    const times = [-170 * MINUTE, -110 * SECOND, -70 * SECOND, 0].map((offset) => START + offset);
    for (const [index, at] of times.entries()) cosmos.receive(at, { WHEEL: index, TEMP: -index - 1 });
    const history = (name) => link.history("EP-3", name, { from: START - 3 * HOUR, to: START });
    expect(await history("wheelRpm")).toEqual(
      [0, 2, 3].map((index) => ({ at: times[index], value: 10 * index })),
    );
    expect((await history("tempC")).map(({ value }) => value)).toEqual([-1, -3, -4]);
  });
});

describe("limits", () => {
  const brief = (alerts) => alerts.map(({ fault, severity }) => `${fault} ${severity}`);

  test("an excursion is one alert for every process, even if it is over by the next look", async () => {
    const { cosmos, link, open, clock } = await connect();
    cosmos.changeLimits("WHEEL", "YELLOW_HIGH");
    cosmos.changeLimits("TEMP", "RED_LOW");
    cosmos.changeLimits("TEMP", "GREEN");
    cosmos.changeLimits("WHEEL", "RED_HIGH", { target_name: "EP4" });
    cosmos.changeLimits("SAFE", "RED", { suppress_stored: true });
    const alerts = await link.alarms();
    expect(brief(alerts)).toEqual(["EP3 ADCS WHEEL warning", "EP3 ADCS TEMP critical"]);
    expect(alerts[0]).toMatchObject({ vehicle: "EP-3", at: START });
    clock.now += HOUR;
    expect(await link.alarms()).toEqual([alerts[0]]);
    expect(await open().alarms()).toEqual([alerts[0]]);

    cosmos.changeLimits("WHEEL", "GREEN");
    cosmos.changeLimits("WHEEL", "YELLOW_HIGH");
    expect((await link.alarms())[0].id).not.toBe(alerts[0].id);
  });

  test("an item that stands red is reported after a flood has pushed its event out", async () => {
    const { cosmos, link } = await connect({ choice: { alarms: "red" } });
    cosmos.changeLimits("WHEEL", "RED_HIGH");
    for (let count = 0; count < 1500; count += 1)
      cosmos.changeLimits("TEMP", count % 2 ? "GREEN" : "YELLOW_LOW");
    cosmos.changeLimits("SAFE", "RED");
    expect(brief(await link.alarms())).toEqual(["EP3 ADCS SAFE critical", "EP3 ADCS WHEEL critical"]);
  });
});

test("doctor names each command and channel that would fail, and sends nothing", async () => {
  const step = (command, given) => ({
    name: command,
    command,
    arguments: given,
    doneWhen: { field: "safeMode", equals: 1, says: "safe" },
  });
  const steps = [
    step("MTQ_DESAT", { WHEEL: 1 }),
    step("BURN_LOAD", { SECONDS: "{startAt}" }),
    step("MODE_SAFE"),
    step("NO_SUCH"),
  ];
  const { cosmos, link } = await connect({
    sources: { ...SOURCES, typo: "ADCS WHEL" },
    actions: { request_downlink: { steps } },
  });
  const checks = Object.fromEntries(
    (await link.check()).map(({ name, ok, detail }) => [name, ok || detail.split("; ")]),
  );
  expect(checks).toEqual({
    connection: true,
    clock: true,
    limits: true,
    commands: [
      "BURN_LOAD: it is hazardous, and not in link.allowHazardous",
      "BURN_LOAD: SECONDS takes a number, but a time is sent as text",
      "MODE_SAFE: it is restricted, so critical commanding would hold it in COSMOS",
      "NO_SUCH: COSMOS answered 500: Packet 'EP3 NO_SUCH' does not exist",
    ],
    telemetry: ["COSMOS has no item EP3 ADCS WHEL"],
  });
  expect([...cosmos.uplinked, ...cosmos.waiting]).toEqual([]);
});
