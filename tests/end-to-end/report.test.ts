import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { iso } from "../../physics/time.ts";
import { controlRoom, ONCALL, SCIENTIST, T, words } from "./control-room.ts";

const room = controlRoom();

const filesUnder = ({ ts }) =>
  room.sandbox.slack.messages().flatMap(({ threadTs, files = [] }) => (threadTs === ts ? files : []));
const exportsUnder = (message) => filesUnder(message).filter(({ name }) => name.includes("record"));
const bytesOf = ({ id }) => room.sandbox.slack.fileBytes(id);
const vehiclesIn = async (query = "") => (await room.http("GET", `/v1/report${query}`)).json.vehicles;

test("the report has a row for each vehicle, with all its delta-v, and is posted with its chart", async () => {
  await room.begin({
    edit: (fleet, first) => fleet.vehicles.push({ ...first, name: "=IDLE", catalogId: 80_002 }),
  });
  await room.warn();
  await room.warn({ messageId: "again", createdAt: T(1) });
  await room.tap("approve");
  await room.warn({ messageId: "green", otherId: 7, tca: T(4000), missM: 9000 });
  await room.at(121);
  const burn = (atMin, t) => ({ startAt: iso(T(atMin)), deltaVMps: { r: 0, t, n: 0 } });
  const burns = [burn(160, 0.05), burn(225, 0.07)];
  await room.http("POST", "/v1/burns", { id: "SK", vehicle: "KESTREL-1", name: "Station-keeping", burns });
  await room.tap("approve", { on: room.cards().at(-1) });
  await room.at(240);
  for (const typed of [
    "0.3 2027-01-11 12:00",
    "correct 4 0.25",
    "0.4 2027-01-10",
    "withdraw 6",
    "0.5 2027-01-01",
  ])
    await room.slash(`burn KESTREL-1 ${typed}`);

  const { summary } = (await room.http("GET", "/v1/incidents/KESTREL-1-0003/export?format=json")).json;
  expect(summary.Outcome).toEqual([expect.stringMatching(/^Flown: 0\.12 m\/s prograde in 2 burns/)]);

  const near = (mps) => expect.closeTo(mps, 2);
  expect(await vehiclesIn()).toEqual([
    {
      vehicle: "KESTREL-1",
      messages: 3,
      reds: 1,
      manoeuvres: 3,
      avoidanceMps: near(0.16),
      plannedMps: near(0.12),
      byHandMps: 0.25,
    },
    { vehicle: "=IDLE", messages: 0, reds: 0, manoeuvres: 0, avoidanceMps: 0, plannedMps: 0, byHandMps: 0 },
  ]);
  // Both incidents opened before this period, in which only the last planned burn was flown.
  expect((await vehiclesIn(`?from=${iso(T(200))}`))[0]).toMatchObject({
    messages: 0,
    avoidanceMps: 0,
    plannedMps: near(0.07),
  });

  expect(await room.slash("report", SCIENTIST)).toMatch(
    /spent: 0\.53 m\/s\n.*avoidance 0\.16 m\/s, planned 0\.12 m\/s, by hand 0\.25/,
  );
  const asked = room.privateTo(SCIENTIST).at(-1);
  expect(words(asked)).toMatch(/KESTREL-1 +3 +1 +3 +0\.5[23]\d\\n=IDLE +0 +0 +0 +0"/);
  for (const _ of ["once", "twice"]) await room.tap("post_report", { as: SCIENTIST, on: asked });
  const posted = room.cards().filter(({ text }) => text.includes("Report"));
  const [chart, csv, ...rest] = posted.flatMap(filesUnder).map(bytesOf);
  expect([posted.length, rest.length, chart.subarray(1, 4).toString()]).toEqual([1, 1, "PNG"]);
  expect(parse(csv, { columns: true, bom: true })).toMatchObject([
    { vehicle: "KESTREL-1", byHandMps: "0.25" },
    { vehicle: "'=IDLE", deltaVMps: "0" },
  ]);

  await room.restart({ edit: (_, vehicle) => Object.assign(vehicle, { name: "FALCON" }) });
  expect(await vehiclesIn()).toMatchObject([{ vehicle: "FALCON", messages: 3, byHandMps: 0.25 }, {}]);
});

test("somebody who cannot approve exports an incident from Home, and any other by its id", async () => {
  await room.begin();
  await room.http("POST", "/v1/alerts", { id: "1", vehicle: "KESTREL-1", summary: "Wheel *speed* <!here>" });
  await room.slash("resolve kestrel-1-1 A glitch");
  const green = await room.warn({ tca: T(4000), missM: 9000 });

  expect(await room.home(SCIENTIST)).toMatch(
    /Recently ended.*\/p\d+","text":"KESTREL-1-0001".*Wheel \*speed\* ‹!here›/,
  );
  await room.sandbox.slack.clickHome({ userId: SCIENTIST, actionId: "home_export" });
  await room.sandbox.settle();
  expect(JSON.stringify(room.sandbox.slack.homeOf(SCIENTIST))).toContain("The export is in");
  expect(await room.slash("export kestrel-1-0001", SCIENTIST)).toContain("in the thread of KESTREL-1-0001");
  expect(exportsUnder(room.card()).map(({ title }) => title)).toEqual(
    ["md", "json", "html"].map((ending) => `KESTREL-1-0001.${ending}`),
  );

  await room.slash(`export ${green}`, SCIENTIST);
  expect(bytesOf(exportsUnder(room.card(1))[0]).toString()).toMatch(/^# KESTREL-1-0002.*No burn was flown/s);
  for (const asked of ["export", "export kestrel-1"])
    expect((await room.slash(asked)).match(/KESTREL-1-\d+/g)).toEqual(["KESTREL-1-0001"]);
  expect(await room.slash("export KESTREL-1-0009")).toContain("no such incident");

  await room.restart({
    edit: (fleet) => Object.assign(fleet, { people: fleet.people.filter(({ id }) => id !== SCIENTIST) }),
  });
  expect(await room.slash("export", SCIENTIST)).toContain("Only the people listed");
  expect(await room.slash("export", ONCALL)).toContain("KESTREL-1-0001");
});
