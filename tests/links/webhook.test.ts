import { beforeEach, describe, expect, test } from "vitest";
import { type Instant, iso, MINUTE, SECOND } from "../../physics/time.ts";
import { checkLinks } from "../../src/links/check.ts";
import { webhookLink } from "../../src/links/webhook.ts";
import { type MissionControl, missionControl } from "./mission-control.ts";
import { outgoing } from "./outgoing.ts";

const NAME = "KESTREL-1";
const vehicle = { name: NAME, staleAfterMin: 30, link: { kind: "webhook" } };

let now: Instant;
let side: MissionControl;

beforeEach(async () => {
  now = Date.UTC(2027, 0, 12, 3);
  side = await missionControl(() => now);
});

const open = (options) => webhookLink({ vehicle, settings: side.settings, now: () => now, ...options });

describe("a request", () => {
  test("is signed as the manual's example, which openssl computed", async () => {
    await open().clock.read();
    const [{ body, headers }] = side.requests;
    expect(body).toBe('{"type":"ping","vehicle":"KESTREL-1"}');
    expect(headers).toMatchObject({
      "gonogo-timestamp": "1799722800",
      "gonogo-signature": "v1=74c9abe035fff725faabb2ab9e4ff55058a378217cf8cb30b6ad9044e6a6db6b",
    });
  });

  test("for a command has its key, its authority and its times", async () => {
    const command = outgoing(now, { arguments: { ZONE: "A" } });
    expect(await open().send(NAME, command)).toEqual({ status: "sent" });
    expect(side.requests).toMatchObject([
      {
        headers: { "idempotency-key": command.key },
        key: command.key,
        incident: "KESTREL-1-0001",
        approvers: [{ id: "U0ONCALL" }],
        command: "CATBED_HEATER_ON",
        arguments: { ZONE: "A" },
        executeAt: null,
        notAfter: "2027-01-12T03:05:00.000Z",
        acceptBy: "2027-01-12T03:00:30.000Z",
      },
    ]);
  });

  test("follows no redirect", async () => {
    const elsewhere = await missionControl(() => now);
    side.interfere = ({ response }) => response.writeHead(307, { location: elsewhere.settings.url }).end();
    await expect(open().send(NAME, outgoing(now))).rejects.toThrow("answered 307");
    expect(elsewhere.requests).toEqual([]);
  });
});

test.each([
  ["a missed pass", {}, {}, undefined],
  ["an operator's", { byOperator: true }, {}, true],
  ["that of a command that people were paged about", {}, { held: "it needs a release" }, true],
  ["that of a held command, by no operator", { byOperator: false }, { held: "no contact" }, undefined],
])("whether a rejection is a veto: %s", async (_, said, state, isVetoed) => {
  const command = outgoing(now);
  side.takes = { status: "queued" };
  await open().send(NAME, command);
  side.commands.get(command.key).reply = { status: "rejected", reason: "dropped", ...said };
  expect(await open().lookUp(NAME, { ...command, ...state })).toEqual({
    status: "not_sent",
    reason: "dropped",
    isVetoed,
  });
});

describe("a command is called not sent only when that is certain", () => {
  test("a refused signature and a refused connection are certain", async () => {
    const forged = open({ settings: { ...side.settings, secret: "another" } });
    expect(await forged.send(NAME, outgoing(now))).toEqual({
      status: "not_sent",
      reason: "the ground system answered 401",
    });
    const closed = await missionControl(() => now);
    await closed.close();
    expect(await open({ settings: closed.settings }).send(NAME, outgoing(now))).toEqual({
      status: "not_sent",
      reason: "the connection to the ground system failed: ECONNREFUSED",
    });
  });

  test.each([
    ["a gateway's error", (response) => response.writeHead(502).end("<html>"), "answered 502"],
    ["a dropped connection", (response) => response.destroy(), "connection to the ground system failed"],
    ["a bare 200", (response) => response.end("OK"), "it is not JSON"],
    ["an unknown status", (response) => response.end('{"status":"ok"}'), "status: Invalid option"],
    ["an endless answer", (response) => response.end(" ".repeat(11e6)), "more than 10 MB"],
  ])("%s is not, and a look-up finds the command", async (_, spoil, message) => {
    side.interfere = ({ type, response, reply }) => type === "command" && reply() && spoil(response);
    const command = outgoing(now);
    await expect(open().send(NAME, command)).rejects.toThrow(message);
    expect(await open().lookUp(NAME, command)).toEqual({ status: "sent" });
    expect(side.steps()).toEqual(["preheat"]);
  });

  test("after a time-out, unseen counts only once the request can no longer be accepted", async () => {
    side.interfere = ({ type }) => type === "command";
    const command = outgoing(now);
    await expect(open({ timeoutMs: 50 }).send(NAME, command)).rejects.toThrow("did not answer in time");
    now += 35 * SECOND;
    expect((await open().lookUp(NAME, command)).status).toBe("unknown");
    now += 6 * SECOND;
    expect((await open().lookUp(NAME, command)).status).toBe("not_sent");
  });

  test("a 404 from a look-up proves nothing", async () => {
    side.interfere = ({ response }) => response.writeHead(404).end();
    await expect(open().lookUp(NAME, outgoing(now - 60 * MINUTE))).rejects.toThrow("answered 404");
  });
});

describe("telemetry", () => {
  const ago = (minutes, value) => ({ at: iso(now - minutes * MINUTE), value });

  test("is dated by its oldest reading, and leaves out what is stale, from the future or not asked for", async () => {
    side.readings = {
      on: ago(1, true),
      at: ago(2, "2027-01-12T03:15:00+01:00"),
      stale: ago(31, 1),
      ahead: ago(-1, 1),
      none: null,
      other: ago(9, 1),
    };
    expect(await open().latest(NAME, ["on", "at", "stale", "ahead", "none"])).toEqual({
      generatedAt: now - 2 * MINUTE,
      values: { on: 1, at: Date.UTC(2027, 0, 12, 2, 15) },
    });
  });

  test("with a time that names no zone is refused, by the name of its field", async () => {
    side.readings = { bedTempC: { at: "2027-01-12T03:00:00", value: 320 } };
    await expect(open().latest(NAME, ["bedTempC"])).rejects.toThrow("readings.bedTempC.at");
  });

  test("history comes oldest first, within its span", async () => {
    side.samples = [ago(1, 3), ago(90, 1), ago(5, 2)];
    const series = await open().history(NAME, "tankTempC", { from: now - 60 * MINUTE, to: now });
    expect(series.map(({ value }) => value)).toEqual([2, 3]);
  });
});

describe("the check", () => {
  const failures = async (env) =>
    (await checkLinks({ vehicles: [vehicle] }, env))
      .filter(({ ok }) => !ok)
      .map(({ name, fix }) => `${name}. ${fix}`);

  test("passes on a faithful receiver, and sends it no command", async () => {
    const live = await missionControl(Date.now);
    expect(await failures(live.env)).toEqual([]);
    expect(live.requests.map(({ type }) => type)).not.toContain("command");
  });

  test("finds a receiver that checks no signature, and a clock that is off", async () => {
    const live = Object.assign(await missionControl(() => Date.now() + 60 * MINUTE), {
      checksSignatures: false,
    });
    expect(await failures(live.env)).toEqual([
      expect.stringContaining("KESTREL-1 webhook link: clock. Set both clocks"),
      expect.stringContaining("KESTREL-1 webhook link: signature. Check Gonogo-Signature"),
    ]);
  });

  test("reports missing settings instead of throwing", async () => {
    expect(await failures({})).toHaveLength(2);
  });
});
