import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { parse } from "csv-parse/sync";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";
import { readElementSets } from "../../physics/formats/element-file.ts";
import { DAY, HOUR } from "../../physics/time.ts";
import { download, Refused } from "./download.ts";
import { type Feed, Setback } from "./feed.ts";
import { openSavedValue } from "./json.ts";

const PROVIDER = "CelesTrak";
const MAX_MB = 50;
const ROWS_AT_ONCE = 500;
/** A few element sets in a healthy list are unusable. More than this share means that the reply is damaged. */
const MAX_UNUSABLE = 0.02;
/** No list loses a third of its length between two fetches, unless it was cut short. */
const LEAST_SHARE_OF_LAST = 2 / 3;

/** CelesTrak has no list of everything. These leave out dead payloads and objects not yet named. */
const LISTS = { active: "GROUP=active", debris: "NAME=DEB", "rocket-bodies": "NAME=R%2FB" };

const TYPES = new Map<string, "payload" | "rocket body" | "debris">([
  ["PAY", "payload"],
  ["R/B", "rocket body"],
  ["DEB", "debris"],
]);
/** Operational, partly so, backup, spare, and on an extended mission. */
const WORKING = ["+", "P", "B", "S", "X"];
/** Not operational, and decayed. */
const DEAD = ["-", "D"];

const satcatRow = z.object({
  NORAD_CAT_ID: z.string().regex(/^\d{1,9}$/),
  OBJECT_TYPE: z.string(),
  OPS_STATUS_CODE: z.string(),
});

/** Element sets, as OMM in CSV, since objects numbered from 100000 have no TLE. */
export function celestrakGp(dir: string) {
  const lists = Object.entries(LISTS).map(([name, query]) => ({ query, path: join(dir, `gp-${name}.csv`) }));
  const feed: Feed = {
    name: "CelesTrak element sets",
    provider: PROVIDER,
    everyMs: 6 * HOUR,
    staleAfterMs: DAY,
    async fetch(now) {
      for (const { query, path } of lists) {
        const text = await get(`NORAD/elements/gp.php?${query}&FORMAT=csv`);
        await checkElementSets(text);
        refuseShrunk(Buffer.byteLength(text), statSync(path, { throwIfNoEntry: false })?.size);
        await writeFileAtomic(path, text);
      }
      return now;
    },
  };
  /** All the lists or none, so that a screening without the debris lists is never taken for a clear one. */
  const files = () => (lists.every(({ path }) => existsSync(path)) ? lists.map(({ path }) => path) : []);
  return { feed, files };
}

/** What each catalogued object is, and whether it still works. */
export function celestrakSatcat(dir: string) {
  const kept = openSavedValue(
    join(dir, "satcat.json"),
    z.record(z.string(), z.tuple([z.string(), z.string()])),
  );
  const feed: Feed = {
    name: "CelesTrak SATCAT",
    provider: PROVIDER,
    everyMs: DAY,
    staleAfterMs: 7 * DAY,
    async fetch(now) {
      const objects = await readSatcat(await get("pub/satcat.csv"));
      refuseShrunk(Object.keys(objects).length, Object.keys(kept.get() ?? {}).length);
      kept.set(objects);
      return now;
    },
  };
  const typeOf = (id: number) => TYPES.get(kept.get()?.[id]?.[0] ?? "");
  function operational(id: number): boolean | undefined {
    const status = kept.get()?.[id]?.[1] ?? "";
    if (WORKING.includes(status)) return true;
    return DEAD.includes(status) || (typeOf(id) ?? "payload") !== "payload" ? false : undefined;
  }
  return { feed, typeOf, operational };
}

/** CelesTrak's usage policy is to stop at any answer but 200 and tell a person, or be firewalled. */
async function get(path: string): Promise<string> {
  try {
    return (await download(`https://celestrak.org/${path}`, MAX_MB)).text;
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    throw new Setback(`${error.message}, so nothing more is asked of it for a day`, DAY);
  }
}

async function checkElementSets(text: string): Promise<void> {
  let [usable, unusable] = [0, 0];
  for await (const part of partsOf(text)) {
    const { sets, leftOut } = readElementSets(part);
    usable += sets.length;
    unusable += leftOut.length;
  }
  if (unusable > MAX_UNUSABLE * (usable + unusable)) {
    throw new Error(`${unusable} of the reply's ${usable + unusable} element sets are damaged`);
  }
}

async function readSatcat(text: string): Promise<Record<number, [type: string, status: string]>> {
  const objects: Record<number, [string, string]> = {};
  for await (const part of partsOf(text)) {
    const rows = z.array(satcatRow).safeParse(parse(part, { columns: true, relax_quotes: true })).data;
    if (!rows) throw new Error("the reply has a row with no catalogue number, type or status");
    for (const row of rows) objects[Number(row.NORAD_CAT_ID)] = [row.OBJECT_TYPE, row.OPS_STATUS_CODE];
  }
  return objects;
}

/** A table as smaller ones with the same header. Read whole, it would hold up a click in Slack for a second. */
async function* partsOf(csv: string): AsyncGenerator<string> {
  const [header = "", ...rows] = csv.trim().split(/\r?\n/);
  if (!header.includes("NORAD_CAT_ID") || rows.length === 0) throw new Error("the reply lists no objects");
  for (let first = 0; first < rows.length; first += ROWS_AT_ONCE) {
    yield [header, ...rows.slice(first, first + ROWS_AT_ONCE)].join("\n");
    await setImmediate();
  }
}

function refuseShrunk(size: number, lastSize = 0): void {
  if (size < LEAST_SHARE_OF_LAST * lastSize) {
    throw new Error(`the reply is ${Math.round((100 * size) / lastSize)} % as long as the last good copy`);
  }
}
