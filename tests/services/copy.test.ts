import { cpSync } from "node:fs";
import { join } from "node:path";
import { pino } from "pino";
import { expect, test } from "vitest";
import { MINUTE } from "../../physics/time.ts";
import { openDatabase } from "../../src/store/open.ts";
import { fleetOf, ONCALL, persistently, startWorld } from "./world.ts";

test("an old copy of the data folder, put back, repeats no command, post or number", async () => {
  // Quarantine goes by the real clock, so the mission clock ends there.
  const world = await startWorld(await fleetOf(2), Date.now() - 200 * MINUTE);
  const [dir, copy] = [join(world.dir, "data"), join(world.dir, "copy")];
  const start = () => world.startBot({ store: { dir } });
  const alert = async (id) =>
    (await world.ask("/v1/alerts", { id, vehicle: "SAT-1", summary: id })).incidentIds[0];

  let bot = await start();
  const id = await world.warn(0);
  await world.approve(id);
  world.slack.down = true;
  const unposted = await alert("owed when the copy was made");
  await world.settle();
  await bot.stop();
  cpSync(dir, copy, { recursive: true, preserveTimestamps: true });

  world.slack.down = false;
  bot = await start();
  const lost = await alert("lost with the history");
  await world.advance(28);
  await persistently(() => world.card(unposted));
  expect(world.handed.map(({ name }) => name)).toEqual(["preheat"]);
  await bot.stop();

  cpSync(copy, dir, { recursive: true, preserveTimestamps: true });
  bot = await start();
  world.setClock(Date.now());
  expect(await alert("new")).not.toBe(lost);
  await world.advance(2);
  await world.slack.clickStale({ userId: ONCALL, message: world.card(lost), actionId: "on_it" });
  await expect.poll(() => world.slack.messages().at(-1).text).toBe("There is no such incident.");
  expect(world.said(id)).toContain("restored from a backup");
  expect(world.handed.filter(({ undoes }) => !undoes)).toHaveLength(1);
  expect(
    world.slack.messages().filter(({ metadata }) => metadata?.event_payload.key === unposted),
  ).toHaveLength(1);
  await bot.stop();

  const database = await openDatabase({ dir, mode: "real", log: pino({ level: "silent" }) });
  expect(await database.query("select cause from commanding_locks")).toEqual([{ cause: "restored" }]);
  await database.close();
}, 300_000);
