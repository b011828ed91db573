import { expect, test } from "vitest";
import { withVersion } from "../../src/fleet/read.ts";
import { controlRoom, T, words } from "./control-room.ts";

const room = controlRoom();

const rename = (changes) => (_, vehicle) => {
  // The simulated spacecraft is the same one, whatever it is called.
  for (const command of room.sandbox.uplinked) command.vehicle = changes.name ?? command.vehicle;
  Object.assign(vehicle, changes);
};
const channel = () => room.cards().map(words).join("\n");

test.each([{ name: "Kestrel-1" }, { name: "OSPREY" }])(
  "with %j, a burn under way is flown once, and the budget remembers it",
  async (changes) => {
    await room.begin({ edit: (fleet) => (fleet.rota.dated[0].from = T(500)) });
    await room.slash("burn KESTREL-1 0.5 2027-01-02 03:00");
    const id = await room.warn();
    await room.at(65);
    expect(room.sent()).toEqual(["preheat"]);

    await room.restart({ edit: rename(changes) });
    expect(await room.warn({ messageId: "CDM-0413", createdAt: T(64) })).toBe(id);
    await room.at(119);
    expect(room.sent()).toEqual(["preheat", "burn"]);
    expect(channel()).toContain(`KESTREL-1 (99001) is now ${changes.name} (99001).`);
    expect(await room.slash(`burn ${changes.name} 0.34`)).toContain(`${changes.name} has 130.0 m/s left`);
    expect((await room.sandbox.services.audit()).problems).toEqual([]);
  },
);

test("a vehicle keeps its alerts and its count through a new name, a new catalogue id and its first name again", async () => {
  await room.begin();
  const alert = async (id, vehicle, summary = "Wheel is hot") =>
    (await room.http("POST", "/v1/alerts", { id, vehicle, summary })).json.incidentIds[0];
  const first = await alert("a", "KESTREL-1");
  await room.restart({ edit: rename({ name: "OSPREY" }) });
  await room.restart({ edit: rename({ catalogId: 61234 }) });
  expect(await alert("b", "OSPREY")).toBe(first);
  expect(await alert("c", "kestrel 1")).toBe(first);
  expect(await alert("d", "61234", "Radio is cold")).toBe("OSPREY-0002");
  await room.restart({ edit: rename({ name: "KESTREL-1" }) });
  expect(await alert("e", "KESTREL-1", "Clock is slow")).toBe("KESTREL-1-0003");
});

test("an edit that leaves it open which vehicle is which is refused", async () => {
  const pair = (fleet, vehicle) => fleet.vehicles.push({ ...vehicle, name: "KESTREL-2", catalogId: 99002 });
  await room.begin({ edit: pair });
  for (const name of ["KESTREL-1", "KESTREL-2"]) await room.slash(`burn ${name} 0.1`);
  const { scenario } = room.sandbox;
  const start = (...identities) => {
    const vehicles = identities.map(([name, catalogId]) => ({
      ...scenario.fleet.vehicles[0],
      name,
      catalogId,
    }));
    return room.sandbox.resume({ ...scenario, fleet: withVersion({ ...scenario.fleet, vehicles }) });
  };
  await expect(start(["KESTREL-1", 99002], ["KESTREL-2", 99001])).rejects.toThrow(
    "KESTREL-1 (99002) could be KESTREL-1 (99001) or KESTREL-2 (99002)",
  );
  await expect(start(["OSPREY", 61234], ["KESTREL-2", 99002])).rejects.toThrow(
    "KESTREL-1 (99001) is gone and OSPREY (61234) is new",
  );
  await expect(start(["OSPREY", 99001], ["KESTREL-1", 61234], ["KESTREL-2", 99002])).rejects.toThrow(
    "could each be KESTREL-1 (99001)",
  );

  await start(["KESTREL-1", 1], ["KESTREL-2", 99002]);
  await start(["KESTREL-1", 1], ["KESTREL-2", 99001]);
  await start(["KESTREL-1", 99002], ["KESTREL-2", 99001]);
  expect(await room.slash("burn KESTREL-2 0.9")).toContain("130.0 m/s left");
});
