import { cp, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import { assetPath } from "../../src/assets.ts";
import { drillCommand } from "../../src/cli/drill/command.ts";
import { rotaCommand } from "../../src/cli/rota.ts";
import { loopback } from "../loopback.ts";
import { calendar, event } from "../rota/calendars.ts";

const [FIRST, SECOND] = ["First engineer", "Second engineer"];
const NIGHT = "2027-01-12T03:00Z";

let dir: string;
const inFleet = (file) => join(dir, "fleet", file);
const sample = (name) => readFile(new URL(`../cases/${name}.ics`, import.meta.url), "utf8");

beforeAll(async () => {
  dir = await mkdtemp(join(tmpdir(), "gonogo-rota-"));
  await cp(assetPath("fixtures/scenarios/conjunction"), dir, { recursive: true });
  await cp(assetPath("fixtures/fleet"), inFleet(""), { recursive: true });
  const team = await readFile(inFleet("fleet.yaml"), "utf8");
  await writeFile(
    inFleet("fleet.yaml"),
    team.replace("On-call engineer", FIRST).replace("Backup engineer", SECOND),
  );
  const scenario = await readFile(join(dir, "scenario.yaml"), "utf8");
  await writeFile(
    join(dir, "scenario.yaml"),
    scenario.replace(/^untilMin:.*\nshifts:\n( .*\n)+/m, "untilMin: 3\nfleet: fleet\n"),
  );
});
afterAll(() => rm(dir, { recursive: true }));
afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  process.exitCode = undefined;
});

async function run(command, ...args) {
  const printed = [];
  vi.spyOn(console, "log").mockImplementation((text) => printed.push(text));
  vi.spyOn(console, "error").mockImplementation(() => {});
  await command.exitOverride().parseAsync(args, { from: "user" });
  return printed.join("\n");
}

async function useCalendar(text, zone = "UTC") {
  await writeFile(inFleet("rota.yaml"), `timeZone: ${zone}\ncalendar: oncall.ics\n`);
  await writeFile(inFleet("oncall.ics"), text);
}

const rota = (at, ...more) => run(rotaCommand(), "--fleet", inFleet(""), "--at", at, ...more);

async function onCall(text, at = NIGHT, zone = "UTC") {
  await useCalendar(text, zone);
  return JSON.parse(await rota(at, "--json"));
}

const sure = (name) => ({ onCall: name, backup: null, doubt: null });
const inDoubt = (name, cause) => ({ onCall: name, backup: null, doubt: expect.stringContaining(cause) });

const days = (from, to) => [`DTSTART;VALUE=DATE:${from}`, `DTEND;VALUE=DATE:${to}`];
const shift = (who, ...lines) => event("UID:a", `SUMMARY:${who}`, ...lines);
const weekly = (...lines) => shift(FIRST, ...days("20261207", "20261214"), "RRULE:FREQ=WEEKLY", ...lines);
const THIS_WEEK = days("20270111", "20270118");
/** Keeps a calendar from having run out. */
const LATER = event("UID:later", `SUMMARY:${SECOND}`, ...days("20270120", "20270121"));
const WINDOWS = "TZID=W. Europe Standard Time";

describe("calendars that were misread", () => {
  test.each(["count-minus-one", "swap-repeats", "old-event-no-end"])(
    "%s has the first engineer",
    async (name) => {
      expect(await onCall(await sample(name))).toEqual(sure(FIRST));
    },
  );

  test("the swapped week itself is the second engineer's", async () => {
    expect(await onCall(await sample("swap-repeats"), "2026-12-15T03:00Z")).toEqual(sure(SECOND));
  });

  test("Outlook's last week counts, and is in doubt unless the rota is in Outlook's zone", async () => {
    const text = await sample("outlook-until");
    expect(await onCall(text)).toEqual(inDoubt(FIRST, "end of its series"));
    expect(await onCall(text, NIGHT, "Europe/Berlin")).toEqual(sure(FIRST));
    expect(await onCall(text, "2027-01-26T03:00Z")).toEqual(sure(null));
  });
});

test.each([
  [
    "the highest SEQUENCE wins, wherever it is in the file",
    [shift(SECOND, ...THIS_WEEK, "SEQUENCE:10"), shift(FIRST, ...THIS_WEEK, "SEQUENCE:9")],
    sure(SECOND),
  ],
  [
    "at one SEQUENCE, the last modified wins",
    [
      shift(SECOND, ...THIS_WEEK, "LAST-MODIFIED:20270102T000000Z"),
      shift(FIRST, ...THIS_WEEK, "LAST-MODIFIED:20270101T000000Z"),
    ],
    sure(SECOND),
  ],
  [
    "a revision's EXDATE holds",
    [weekly("SEQUENCE:1"), weekly("SEQUENCE:2", "EXDATE;VALUE=DATE:20270111")],
    sure(null),
  ],
  ["a revision cancels a series", [weekly(), shift(FIRST, "SEQUENCE:1", "STATUS:CANCELLED")], sure(null)],
  [
    "a shift that shares its UID with a newer one elsewhere may still stand",
    [shift(FIRST, ...THIS_WEEK), shift(SECOND, ...days("20270301", "20270308"), "SEQUENCE:1")],
    inDoubt(null, "UID"),
  ],
  [
    "a swap that was swapped back",
    [
      weekly(),
      shift(FIRST, ...THIS_WEEK, "RECURRENCE-ID;VALUE=DATE:20270111", "SEQUENCE:2"),
      shift(SECOND, ...THIS_WEEK, "RECURRENCE-ID;VALUE=DATE:20270111", "SEQUENCE:1"),
    ],
    sure(FIRST),
  ],
  [
    "a cancelled occurrence",
    [weekly(), shift(FIRST, "RECURRENCE-ID;VALUE=DATE:20270111", "STATUS:CANCELLED")],
    sure(null),
  ],
  [
    "Exchange names a whole day by its midnight in a Windows zone",
    [shift(SECOND, ...THIS_WEEK, `RECURRENCE-ID;${WINDOWS}:20270111T000000`), weekly()],
    sure(SECOND),
  ],
  [
    "Outlook names it by that midnight in UTC",
    [shift(SECOND, ...THIS_WEEK, "RECURRENCE-ID:20270110T230000Z"), weekly()],
    sure(SECOND),
  ],
  [
    "a week left out by its midnight in a Windows zone",
    [weekly(`EXDATE;${WINDOWS}:20270111T000000`)],
    sure(null),
  ],
  [
    "a week left out by a midnight in no known zone",
    [weekly("EXDATE:20270110T230000Z")],
    inDoubt(null, "left out"),
  ],
  [
    "a swap that its series has lost",
    [weekly(), shift(SECOND, ...days("20270112", "20270113"), "RECURRENCE-ID;VALUE=DATE:20270112")],
    inDoubt(SECOND, "does not have"),
  ],
  [
    "a Windows zone that the file does not define",
    [shift(FIRST, "DTSTART;TZID=Pacific Standard Time:20270111T180000", "DURATION:PT2H")],
    sure(FIRST),
  ],
  [
    "an unknown zone",
    [shift(FIRST, "DTSTART;TZID=Olympus:20270111T180000", "DURATION:PT2H")],
    inDoubt(null, "Olympus"),
  ],
  [
    "a whole day that ends on the day it starts",
    [shift(FIRST, ...days("20270112", "20270112"))],
    sure(FIRST),
  ],
  ["days not marked as days", [shift(FIRST, "DTSTART:20270111", "DTEND:20270118")], sure(FIRST)],
  [
    "empty properties, and a rule with spaces and a last semicolon",
    [shift(FIRST, ...days("20270104", "20270105"), "EXDATE;VALUE=DATE:", "RRULE:FREQ=WEEKLY;BYDAY=MO, TU;")],
    sure(FIRST),
  ],
  [
    "a count and an end date that disagree",
    [shift(FIRST, ...days("20270104", "20270111"), "RRULE:FREQ=WEEKLY;COUNT=1;UNTIL=20270301")],
    inDoubt(FIRST, "end of its series"),
  ],
  [
    "a meeting cancelled only in its title",
    [shift(`Canceled: ${FIRST}`, ...THIS_WEEK)],
    inDoubt(null, "title"),
  ],
  ["a recent event with no end", [shift(FIRST, "DTSTART:20270111T080000Z")], inDoubt(null, "no end")],
  [
    "a broken event of long ago",
    [weekly(), event("UID:b", "DTSTART:20210230T090000Z", "DURATION:P1D", "a line that lost its fold")],
    sure(FIRST),
  ],
  [
    "a broken event today, beside a good one",
    [weekly(), event("UID:b", `SUMMARY:${SECOND}`, ...THIS_WEEK, "a line that lost its fold")],
    inDoubt(FIRST, SECOND),
  ],
  [
    "a swap that a newer revision of its series has deleted",
    [
      weekly("SEQUENCE:2", "EXDATE;VALUE=DATE:20270111"),
      shift(SECOND, ...THIS_WEEK, "RECURRENCE-ID;VALUE=DATE:20270111", "SEQUENCE:1"),
    ],
    sure(null),
  ],
  [
    "a swap whose week is also left out of the series",
    [weekly("EXDATE;VALUE=DATE:20270111"), shift(SECOND, ...THIS_WEEK, "RECURRENCE-ID;VALUE=DATE:20270111")],
    sure(SECOND),
  ],
  [
    "a series that ends before it starts",
    [shift(FIRST, ...THIS_WEEK, "RRULE:FREQ=WEEKLY;UNTIL=20270110")],
    inDoubt(null, "ends before it starts"),
  ],
])("%s", async (_, events, expected) => {
  expect(await onCall(calendar(...events, LATER))).toEqual(expected);
});

test("shifts in rota.yaml are listed with their backup and the gaps between them", async () => {
  const night = `{ person: ${FIRST}, backup: ${SECOND}, days: [tue], from: "02:00", to: "06:00" }`;
  await writeFile(inFleet("rota.yaml"), `timeZone: UTC\nshifts: [${night}]\n`);
  expect(JSON.parse(await rota(NIGHT, "--json"))).toEqual({ onCall: FIRST, backup: SECOND, doubt: null });
  expect(await rota(NIGHT)).toMatch(/First engineer is on call.*06:00 UTC +19 Jan 02:00 UTC +\(nobody\)/s);
  await rm(inFleet("rota.yaml"));
  expect(JSON.parse(await rota(NIGHT, "--json"))).toEqual(inDoubt(null, "no rota"));
});

test("a feed is fetched, and one that cannot be is a doubt and a failure", async () => {
  const feed = await loopback(200);
  feed.body = calendar(weekly());
  vi.stubEnv("GONOGO_ROTA_URL", feed.url);
  await writeFile(inFleet("rota.yaml"), "timeZone: UTC\ncalendar: feed\n");
  expect([JSON.parse(await rota(NIGHT, "--json")), process.exitCode]).toEqual([sure(FIRST), undefined]);
  feed.status = 403;
  expect([JSON.parse(await rota(NIGHT, "--json")), process.exitCode]).toEqual([inDoubt(null, "403"), 1]);
});

test("in a drill, the bot burns alone in a true gap of the calendar, and in none that it had to guess at", async () => {
  const tierWith = async (text) => {
    await useCalendar(text);
    return JSON.parse(await run(drillCommand(), join(dir, "scenario.yaml"), "--json")).decisions[0].tier;
  };
  expect(await tierWith(calendar(weekly("EXDATE;VALUE=DATE:20270111")))).toBe("auto");
  expect(await tierWith(calendar(weekly("EXDATE:20270110T230000Z")))).toBe("gated");
  expect(await tierWith(await sample("count-minus-one"))).toBe("gated");
});
