import { readFile } from "node:fs/promises";
import { describe, expect, test } from "vitest";
import { readCdms } from "../../physics/formats/cdm/cdm.ts";
import { followOrbit } from "../../physics/orbit/sunlight.ts";
import { iso } from "../../physics/time.ts";
import { drill } from "../../src/sandbox/drill.ts";
import { readScenario } from "../../src/sandbox/scenario.ts";
import { cdmText } from "../cdm-builder.ts";
import { buildOem } from "../oem-builder.ts";
import { buttonsOf, controlRoom, ONCALL, SCIENTIST, T, words } from "./control-room.ts";

const room = controlRoom();

const burn = (atMin, t) => ({ startAt: iso(T(atMin)), deltaVMps: { r: 0, t, n: 0 } });
const send = (burns, id = "SK-1") =>
  room.http("POST", "/v1/burns", { id, vehicle: "KESTREL-1", name: "Station-keeping", burns });

describe("a planned burn over HTTP", () => {
  test("waits for a go though nobody is on call, is flown once, and is charged to the ledger", async () => {
    await room.begin({ edit: (fleet) => Object.assign(fleet.rota.dated[0], { from: T(5000) }) });
    const burns = [burn(130, 0.05), burn(200, 0.07)];
    const { status, json } = await send(burns);
    expect([status, json.incidentIds]).toEqual([202, ["KESTREL-1-0001"]]);
    expect(await room.incident("KESTREL-1-0001")).toMatchObject({
      status: "awaiting_decision",
      tier: "gated",
    });
    expect(words(room.card())).toMatch(
      /planned burn needs your go.*Station-keeping: 0\.12 m\/s prograde in 2 burns/s,
    );
    expect(words(room.card())).toContain("Nothing in the catalogue is over the target Pc");

    expect((await send(burns)).json).toEqual(json);
    await room.tap("approve");
    expect((await send([burn(100, 0.5)])).status).toBe(409);
    await room.at(230);
    expect(room.sent()).toEqual(["preheat_1", "burn_1", "preheat_2", "burn_2"]);
    expect(words(room.card())).toMatch(/planned burn flown.*Flown: 0\.12 m\/s/s);
    expect(room.said()).toContain("Closed: both burns were flown");
    expect(await room.slash("burn kestrel-1")).toMatch(/Burn 2: 0\.07 m\/s .*KESTREL-1-0001/);

    expect((await send(burns)).json).toEqual(json);
    expect(room.cards()).toHaveLength(1);
    expect((await send(burns, "SK-2")).json.detail).toContain("is in the past");
  });

  test("is corrected under its id, which voids a tap on the old card, and stays rejected when sent again", async () => {
    await room.begin();
    await send([burn(125, 0.05)]);
    const old = structuredClone(room.card());
    await send([burn(128, 0.06)]);
    await room.tap("approve", { on: old });
    expect((await room.incident("KESTREL-1-0001")).status).toBe("awaiting_decision");
    await room.tap("reject");
    await room.fill("not this week");
    await send([burn(128, 0.06)]);
    await room.at(130);
    expect([room.cards().length, room.sent()]).toEqual([1, []]);
  });

  test("that clears a red approach covers it once approved, and no longer once aborted", async () => {
    await room.begin();
    const id = await room.warn();
    await send([burn(60, 0.3)]);
    expect(words(room.card(1))).toMatch(/Pc \d\.\de-\d without it; with it, miss/);
    expect(buttonsOf(room.card())).toContain("approve");
    await room.tap("approve", { on: room.card(1) });
    expect(words(room.card())).toContain("The burn of KESTREL-1-0002 clears this approach too");
    await room.tap("abort", { on: room.card(1) });
    expect((await room.incident(id)).status).toBe("awaiting_decision");
  });

  test("that would undo an approved avoidance burn is refused, and leaves that approval standing", async () => {
    await room.begin();
    const id = await room.warn({ tca: T(400) });
    await room.tap("approve");
    const { events } = await room.incident(id);
    const [{ startAt, deltaVMps }] = events.findLast(({ type }) => type === "Judged").proposal.option.burns;
    await send([{ startAt: iso(Date.parse(startAt) + 60_000), deltaVMps: { t: -deltaVMps.t } }]);
    expect(words(room.card(1))).toMatch(
      /Refused: it would (raise the Pc|undo the avoidance) of KESTREL-1-0001/,
    );
    expect(buttonsOf(room.card(1))).toEqual(["resolve"]);
    expect((await room.incident(id)).status).toBe("under_way");
  });
});

describe("a planned burn in Slack", () => {
  test("comes from an approver's file or form, and a slip in either is named", async () => {
    await room.begin();
    const { slack } = room.sandbox;
    const share = async (userId, text) => {
      await slack.say({ userId, text: "", file: { name: "trim.opm", bytes: Buffer.from(text) } });
      await room.sandbox.settle();
      return slack
        .messages()
        .map(({ text }) => text)
        .join("\n");
    };
    const opm = await readFile("fixtures/scenarios/planned-burn/station-keeping.opm", "utf8");
    await share(SCIENTIST, opm);
    expect(await share(ONCALL, opm.replace("0.00012 [km/s]", "0.12 [m/s]"))).toMatch(
      /No planned burn was taken.*line 28/,
    );
    expect(room.cards()).toEqual([]);
    expect(await share(ONCALL, opm)).toContain("filed under KESTREL-1-0001");

    await room.slash("plan kestrel-1");
    await room.tap("plan_burn", { on: room.privateTo(ONCALL).at(-1) });
    const enter = (burns) => slack.submit({ userId: ONCALL, values: { name: "<!channel> trim", burns } });
    expect(JSON.stringify(await enter("2027-01-11 06:00 0.05 prograde"))).toContain("is in the past");
    await enter("2027-01-12 06:00 0.05 retrograde");
    await room.sandbox.settle();
    expect(words(room.card(1))).toContain("0.05 m/s retrograde at 06:00 UTC");
    expect(room.card(1).text).not.toContain("<!channel>");
    const exported = await room.http("GET", "/v1/incidents/KESTREL-1-0002/export?format=json");
    expect(JSON.stringify(exported.json)).toContain("from a form in Slack");
  });
});

test("the planned-burn scenario plays as a drill", async () => {
  const { decisions, commands } = await drill(room.sandbox, await readScenario("planned-burn"), "approve");
  expect(decisions.map(({ tier }) => tier)).toEqual(["gated"]);
  expect(commands.map(({ step }) => step)).toEqual(["preheat_1", "burn_1", "preheat_2", "burn_2"]);
});

describe("a red approach with a planned burn before it", () => {
  test("is offered a change to that burn, which clears it after a new go and is the only burn flown", async () => {
    await room.begin();
    const given = [burn(90, 0.12)];
    await room.warn();
    await send(given);
    expect(words(room.card())).toMatch(
      /(Moving|Resizing) the planned burn of KESTREL-1-0002 .* would clear this/,
    );
    await room.tapOther("change_burn");
    expect(buttonsOf(room.card())).toContain("approve");
    await send(given);
    await room.tap("approve", { on: room.card(1) });
    expect(words(room.card())).toContain("The burn of KESTREL-1-0002 clears this approach too");
    await room.at(119);
    expect(room.sent()).toEqual(["preheat", "burn"]);
    expect(words(room.card())).toContain("cleared by another burn");
    const { plannedBurn } = await room.incident("KESTREL-1-0002");
    expect(plannedBurn.flown).toHaveLength(1);
    expect(plannedBurn.flown).not.toMatchObject(given);
  });

  test("is offered to drop an approved one that leaves no time to avoid", async () => {
    await room.begin({ edit: (_, vehicle) => Object.assign(vehicle.propulsion, { restMin: 90 }) });
    const id = await room.warn();
    await send([{ startAt: iso(T(100)), deltaVMps: { t: 0.002 } }]);
    await room.tap("approve", { on: room.card(1) });
    expect(words(room.card())).toMatch(/Without the planned burn of KESTREL-1-0002, avoiding this takes/);
    await room.tap("change_burn");
    expect((await room.incident("KESTREL-1-0002")).status).toBe("closed");
    expect((await room.incident(id)).status).toBe("awaiting_decision");
  });
});

test("an engineer's own avoidance burn is verified, and flown only if it helps and is approved", async () => {
  await room.begin();
  const id = await room.warn();
  const enter = async (burns) => {
    await room.slash(`plan ${id.toLowerCase()}`);
    await room.tap("own_burn", { on: room.privateTo(ONCALL).at(-1) });
    await room.sandbox.slack.submit({ userId: ONCALL, values: { burns } });
    await room.sandbox.settle();
  };
  await enter("2027-01-12 04:00 0.3 prograde for 2 s");
  expect(room.said()).toMatch(/The entered burn .* is refused: .*needs 9 s of thrust/);
  await enter("2027-01-12 04:00 1.5 prograde");
  expect(room.said()).toMatch(/is refused: 1\.5 m\/s is over the cap/);
  expect(words(room.card())).not.toContain("at 04:00 UTC");

  await enter("2027-01-12 04:00 0.3 prograde");
  expect(room.said()).toContain("is now on the card");
  await room.at(5);
  await room.warn({ messageId: "later", createdAt: T(5), missM: 170 });
  expect(words(room.card())).toContain("0.3 m/s prograde at 04:00 UTC");
  await room.tap("approve");
  await room.at(80);
  expect(room.said()).toMatch(/Burn flown.*0\.3 m\/s prograde at 04:00 UTC/);
});

test("an electric vehicle's planned burns need sunlight, and two approvals on board together are each verified", async () => {
  const alone = (fleet) =>
    Object.assign(fleet, { vehicles: fleet.vehicles.filter(({ name }) => name === "EP-3") });
  await room.begin({ name: "electric", set: [], edit: alone });
  const raise = async (id, ...minutes) => {
    const burns = minutes.map((at) => burn(at, 0.0125));
    const { json } = await room.http("POST", "/v1/burns", { id, vehicle: "ep 3", burns });
    return room.incident(json.incidentIds[0]);
  };
  // One orbit in steps that are shorter than its shadow.
  const tried = [];
  for (const at of [330, 350, 370, 390, 410]) tried.push({ at, ...(await raise("first", at)) });
  expect(room.said()).toContain("is not all in sunlight (R1)");
  const { at } = tried.find(({ tier }) => tier === "gated");

  const ids = [(await raise("first", at - 95, at + 95)).id, (await raise("second", at)).id];
  for (const index of [0, 1]) await room.tap("approve", { on: room.card(index) });
  await room.at(560);
  expect(room.sent().sort()).toEqual(["burn", "burn_1", "burn_2"]);
  const incidents = await Promise.all(ids.map(room.incident));
  expect(incidents.map(({ status, plannedBurn }) => [status, plannedBurn.flown.length])).toEqual([
    ["closed", 2],
    ["closed", 1],
  ]);
});

test("a planned burn is screened on our ephemeris both as it is and with the burn added", async () => {
  await room.begin();
  const [{ tca, objects }] = readCdms(cdmText());
  const segment = { from: T(0), to: T(12_000), stepMs: 240_000, stateAt: followOrbit(objects[0].body, tca) };
  await room.http("PUT", "/v1/vehicles/kestrel-1/ephemeris", buildOem([segment], { createdAt: T(0) }));
  await send([burn(60, 0.3)]);
  const { events } = await room.incident("KESTREL-1-0001");
  const { approaches } = events.find(({ type }) => type === "BurnScreened").screening.rescreen;
  const misses = approaches.filter(({ id }) => id === 58321).map(({ missM }) => missM);
  expect(Math.min(...misses)).toBeLessThan(300);
  expect(Math.max(...misses)).toBeGreaterThan(1500);
});
