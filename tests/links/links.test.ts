import { describe, expect, test } from "vitest";
import { z } from "zod";
import { NO_RECORD } from "../../policy/fleet/record/tables.ts";
import { vehicleSchema } from "../../policy/fleet/vehicle.ts";
import { clocksOf, openLinks } from "../../src/links/links.ts";
import { linkSecrets } from "../../src/links/settings.ts";
import { createLog } from "../../src/log.ts";
import { SECRET } from "./mission-control.ts";

// Opening a link makes no request.

const burn = { command: "BURN", arguments: { AT: "{startAt}" }, undo: { command: "DELETE" } };
const telemetry = { burnLoaded: "Loaded", lastBurnAt: "At", lastBurnMps: "Dv" };
const YAMCS = { kind: "yamcs", instance: "sat", spaceSystem: "/SAT", telemetry };

const file = (link, more = {}) => ({
  name: "SAT-1",
  catalogId: 1,
  massKg: 10,
  uplinkMin: 1,
  link,
  actions: { collision_avoidance_burn: { steps: { burn } } },
  ...more,
});
const vehicleWith = (link) => vehicleSchema(NO_RECORD).parse(file(link));
const complaints = (...given) => z.prettifyError(vehicleSchema(NO_RECORD).safeParse(file(...given)).error);
const fleetOf = (...links) => ({ vehicles: links.map(vehicleWith) });

describe("a vehicle's file", () => {
  test("must map every field that a step or its undo is confirmed by", () => {
    const step = (name, field) => ({ name, command: "X", doneWhen: { field, equals: 1, says: "done" } });
    const actions = {
      ...file().actions,
      enter_safe_mode: { steps: [{ ...step("in", "safe"), undo: step("out", "nominal") }] },
    };
    expect(complaints({ ...YAMCS, telemetry: { burnLoaded: "Loaded" } }, { actions })).toContain(
      "needs a parameter for lastBurnAt, lastBurnMps, safe, nominal",
    );
  });

  test("must give a burn a way to carry its time", () => {
    const actions = { collision_avoidance_burn: { steps: { burn: { ...burn, arguments: {} } } } };
    expect(complaints(YAMCS, { actions })).toContain("the burn would fire on arrival");
  });

  test("can hold no address, and no name that leaves its path", () => {
    expect(complaints({ kind: "webhook", url: "http://127.0.0.1" })).toContain('Unrecognized key: "url"');
    expect(complaints({ ...YAMCS, instance: "../users" })).toContain("link.instance");
    expect(complaints({ kind: "yamsc" })).toContain("manual, yamcs, cosmos or webhook");
  });
});

describe("opening the links", () => {
  const env = {
    YAMCS_URL: "http://localhost:1/",
    GROUND_WEBHOOK_B_URL: "http://[::1]:1",
    GROUND_WEBHOOK_B_SECRET: SECRET,
  };

  test("gives each vehicle its own, and none by default", () => {
    const fleet = fleetOf(undefined, YAMCS, { kind: "webhook", server: "B" }, YAMCS);
    const [manual, yamcs, webhook] = fleet.vehicles.map(openLinks(fleet, env));
    expect(manual).toBeUndefined();
    expect([yamcs, webhook].map((link) => link.alarms !== undefined)).toEqual([true, false]);
    expect(clocksOf(fleet, env).map(({ name }) => name)).toEqual([
      "the clock of Yamcs instance sat",
      "the clock behind GROUND_WEBHOOK_B_URL",
    ]);
  });

  test("names all that is missing at once", () => {
    expect(() => openLinks(fleetOf(YAMCS, { kind: "webhook" }), { YAMCS_USER: "bot" })).toThrow(
      /YAMCS_URL is not set\nYAMCS_USER and YAMCS_PASSWORD.*\nGROUND_WEBHOOK_URL is not set\nGROUND_WEBHOOK_SECRET must/,
    );
  });

  test.each([
    ["http://yamcs.invalid:8090", "plain http beyond loopback"],
    ["http://127.0.0.1.invalid", "plain http beyond loopback"],
    ["https://bot:hunter2@yamcs.invalid", "must not hold a user or a password"],
    ["localhost:8090", "begins with https://"],
  ])("refuses %s without showing it", (url, reason) => {
    const opening = () => openLinks(fleetOf(YAMCS), { YAMCS_URL: url });
    expect(opening).toThrow(reason);
    expect(opening).not.toThrow(url);
  });

  test("keeps their addresses and secrets out of the log", () => {
    const lines = [];
    const settings = { ...env, YAMCS_B_API_KEY: "key-of-b", YAMCS_PASSWORD: "hunter2", YAMCS_USER: "bot" };
    createLog("info", linkSecrets(settings), { write: (line) => lines.push(line) }).info(
      Object.values(settings).join(" "),
    );
    expect(JSON.parse(lines[0]).msg).toBe(`${"[redacted] ".repeat(5)}bot`);
  });
});
