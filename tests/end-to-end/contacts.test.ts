import { expect, test } from "vitest";
import { controlRoom, T, words } from "./control-room.ts";

const room = controlRoom();
const ROUTE = "/v1/vehicles/kestrel-1/contacts";

const iso = (minute) => new Date(T(minute)).toISOString();
const csv = (...starts) =>
  ["station,from,to", ...starts.map((at) => `Polar,${iso(at)},${iso(at + 10)}`)].join("\n");

test("a late contact gets a time to book by, and a burn then goes in booked contacts only, through a restart and a missed one", async () => {
  await room.begin({ truth: { missedPasses: [{ fromMin: 100, toMin: 110 }] } });
  expect((await room.http("PUT", ROUTE, csv(1000))).json.contacts).toEqual([
    { station: "Polar", from: iso(1000), to: iso(1010) },
  ]);
  expect((await room.http("PUT", ROUTE, "station,from\nPolar,soon")).status).toBe(400);
  expect((await room.http("PUT", "/v1/vehicles/nobody/contacts", csv())).status).toBe(404);
  await room.restart();
  expect((await room.http("GET", ROUTE)).json.contacts).toMatchObject([{ to: iso(1010) }]);

  await room.warn({ tca: T(900) });
  expect(words(room.card())).toMatch(/Book one that begins by \d\d:\d\d UTC/);

  await room.http("PUT", ROUTE, csv(100, 200, 1000));
  await room.tap("approve");
  await room.at(1100);
  expect(room.sandbox.uplinked.map(({ step, sentAt }) => [step, sentAt])).toEqual([
    ["preheat", T(200)],
    ["burn", T(200)],
  ]);
  expect(room.said()).toMatch(/Pass missed.*The approval stands.*Loaded on board.*Burn flown/s);
  expect((await room.http("GET", "/v1/audit")).json.problems).toEqual([]);
});
