import { pino } from "pino";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { Database } from "../../src/store/database.ts";
import { migrate } from "../../src/store/migrate.ts";
import { MIGRATIONS } from "../../src/store/migrations.ts";
import { openDatabase, wipe } from "../../src/store/open.ts";
import { openNotices } from "../../src/store/tables/notices.ts";

const log = pino({ level: "silent" });
const PASSES = {
  name: "passes",
  sql: "create table pass (station text); insert into pass values ('Svalbard')",
};
const WITH_PASSES = [...MIGRATIONS, PASSES];

describe("a simulated store", () => {
  let database: Database;
  const stations = () => database.query("select station from pass");
  beforeAll(async () => {
    database = await openDatabase({ mode: "simulated", log });
    await migrate(database, "simulated", WITH_PASSES);
  });
  afterAll(() => database.close());

  test("runs each migration once and records it by position", async () => {
    await migrate(database, "simulated", WITH_PASSES);
    expect(await stations()).toEqual([{ station: "Svalbard" }]);
    expect(await database.query("select version from store_migration where name = 'passes'")).toEqual([
      { version: MIGRATIONS.length + 1 },
    ]);
  });

  test("keeps nothing of a migration that fails", async () => {
    const broken = { name: "broken", sql: "delete from pass; select 1 / 0" };
    await expect(migrate(database, "simulated", [...WITH_PASSES, broken])).rejects.toThrow(
      "division by zero",
    );
    expect(await stations()).toHaveLength(1);
    expect(await database.query("select from store_migration where name = 'broken'")).toEqual([]);
  });

  test("is refused by an older Gonogo", async () => {
    await expect(migrate(database, "simulated", MIGRATIONS)).rejects.toThrow(/newer Gonogo.*Upgrade/);
  });

  test("is refused for real operations", async () => {
    await expect(migrate(database, "real", WITH_PASSES)).rejects.toThrow("holds a simulation");
  });

  test("rolls back a transaction that throws, and not a query sent meanwhile", async () => {
    let outside: Promise<unknown> | undefined;
    const failing = database.transaction(async (sql) => {
      await sql.query("delete from pass");
      outside = database.query("insert into pass values ($1)", ["Troll"]);
      await sql.query("select 1");
      throw new Error("changed my mind");
    });
    await expect(failing).rejects.toThrow("changed my mind");
    await outside;
    expect(await stations()).toEqual([{ station: "Svalbard" }, { station: "Troll" }]);
  });

  test("gives a bigint as a string, as pg does", async () => {
    expect(await database.query("select 7::bigint as n")).toEqual([{ n: "7" }]);
  });

  test("has no table that hides one of BullMQ's", async () => {
    const shared = await database.query(`
      select tablename from pg_tables where schemaname = 'public'
      intersect select tablename from pg_tables where schemaname = 'bullmq'`);
    expect(shared).toEqual([]);
  });

  test("keeps one notice of what two processes both find, and another when it happens again", async () => {
    const processes = [0, 1].map(() => openNotices(database, () => {}));
    const news = [
      ["invalid", 0],
      ["edited", 1],
      ["invalid", 2],
      ["invalid", 30],
    ];
    for (const [topic, minute] of news)
      for (const notices of processes) await notices.addOnce("files", topic, "fleet.yaml", minute * 60_000);
    expect(await database.query("select topic, count from notices order by id")).toEqual(
      news.map(([topic]) => ({ topic, count: 1 })),
    );
  });

  test("is emptied by a wipe, but keeps its stamp and its version", async () => {
    await wipe(database);
    await expect(migrate(database, "real", WITH_PASSES)).rejects.toThrow("holds a simulation");
    await migrate(database, "simulated", WITH_PASSES);
    expect(await stations()).toEqual([]);
  });
});

describe("a real store", () => {
  let database: Database;
  beforeAll(async () => {
    database = await openDatabase({ mode: "real", log });
    await migrate(database, "real", WITH_PASSES);
  });
  afterAll(() => database.close());

  test("is refused for a simulation", async () => {
    await expect(migrate(database, "simulated", WITH_PASSES)).rejects.toThrow("holds real operations");
  });

  test("cannot be wiped", async () => {
    await expect(wipe(database)).rejects.toThrow("cannot be wiped");
    expect(await database.query("select from pass")).toHaveLength(1);
  });
});
