import { cp, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { DAY, HOUR, MINUTE } from "../../physics/time.ts";
import { approvers } from "../../policy/fleet/fleet.ts";
import { availabilityDuring, shiftsFrom } from "../../policy/rota/cover.ts";
import { LiveFleet } from "../../src/fleet/live.ts";
import { readFleet } from "../../src/fleet/read.ts";
import { createLog } from "../../src/log.ts";
import { SAMPLE_FLEET } from "../../src/sandbox/scenario.ts";
import { loopback } from "../loopback.ts";
import { calendar, event } from "../rota/calendars.ts";
import { serve } from "../sandbox/slack/serve.ts";

const START = Date.parse("2027-03-22T00:00Z");

/** A copy of the sample fleet, and a bot that only remembers what it is told. */
async function team(files: Record<string, (text: string) => string> = {}, problemsOf = (_) => []) {
  const root = await mkdtemp(join(tmpdir(), "gonogo-live-"));
  onTestFinished(() => rm(root, { recursive: true }));
  const dir = join(root, "fleet");
  await cp(SAMPLE_FLEET, dir, { recursive: true });
  const edit = async (file, change) =>
    writeFile(join(dir, file), change(await readFile(join(dir, file), "utf8").catch(() => "")));
  for (const [file, change] of Object.entries(files)) await edit(file, change);

  const { slack, client } = await serve();
  const feed = await loopback();
  const told = [];
  let now = START;
  const open = async () =>
    new LiveFleet({
      dir,
      written: await readFleet(dir),
      dataDir: root,
      slack: client,
      feedUrl: feed.url,
      problemsOf,
      now: () => now,
    });
  const live = await open();
  const bot = {
    fleet: live.fleet,
    services: {
      log: createLog("silent"),
      notices: { addOnce: async (_, topic, line) => void told.push(`${topic}: ${line}`) },
    },
    async adopt(fleet) {
      bot.fleet = fleet;
    },
  };
  async function look(afterMs = 0) {
    now += afterMs;
    await live.lookAtFiles(bot);
    await live.lookAtFiles(bot);
    await live.lookAtGroup(bot);
    await live.lookAtCalendar();
    await live.publish(bot);
    return told.splice(0);
  }
  return { bot, edit, look, open, slack, feed, live };
}

describe("editing the fleet", () => {
  test("a file that is put in a record's folder and not read is named in the channel, once", async () => {
    const { edit, look } = await team();
    await edit("records/kestrel-1/report.pdf", () => "");
    expect(await look()).toEqual([]);
    await edit("records/kestrel-1/heater.txt", () => "It reads 58 ohm.");
    expect(await look()).toEqual([expect.stringMatching(/not read.*: records.kestrel-1.heater.txt\n/)]);
    expect(await look()).toEqual([]);
  });

  test("an invalid edit keeps the last good version and is told once, and its repair takes effect", async () => {
    const { bot, edit, look } = await team();
    expect(await look()).toEqual([]);
    await edit("fleet.yaml", (text) => text.replace("C0FLIGHTOPS", "flight-ops"));
    expect(await look()).toEqual([expect.stringMatching(/last good version.*fleet\.yaml:2: channel/)]);
    await edit("fleet.yaml", (text) => `${text}\n`);
    expect([await look(HOUR), bot.fleet.channel]).toEqual([[], "C0FLIGHTOPS"]);
    await edit("fleet.yaml", (text) => text.replace("flight-ops", "C0OTHER"));
    expect([await look(), bot.fleet.channel]).toEqual([[expect.stringContaining("now in force")], "C0OTHER"]);
  });

  test("files that are still changing are left alone, and a changed record is noticed", async () => {
    const { bot, edit, look, live } = await team();
    await look();
    const { version } = bot.fleet;
    await edit("records/kestrel-1/nonconformances.csv", () => "half a fi");
    await live.lookAtFiles(bot);
    await edit("records/kestrel-1/nonconformances.csv", () => "half a file");
    expect([await look(), bot.fleet.version]).toEqual([
      [expect.stringContaining("nonconformances.csv")],
      version,
    ]);
  });

  test.each([
    ["records/kestrel-1/more parts.tsv", "id\tname\nPAY-900\tCamera\n"],
    ["telemetry/kestrel-1/healthy-2.csv", "minute,battery_soc\n0,90\n"],
  ])("a new %s is noticed too", async (file, text) => {
    const { edit, look } = await team();
    await look();
    await edit(file, () => text);
    expect(await look()).toEqual([expect.stringContaining("now in force")]);
  });

  test("an edit that the settings cannot serve is not put in force", async () => {
    const { bot, edit, look } = await team({}, ({ sky }) => (sky.spaceTrack ? ["no password"] : []));
    await edit("fleet.yaml", (text) => `${text}sky: { spaceTrack: true }\n`);
    expect([await look(), bot.fleet.sky.spaceTrack]).toEqual([
      [expect.stringContaining("no password")],
      false,
    ]);
  });
});

describe("a rota from a calendar", () => {
  const NOONS = calendar(
    event("SUMMARY:Backup engineer", "DTSTART:20270320T120000Z", "DURATION:PT4H", "RRULE:FREQ=DAILY;COUNT=4"),
  );
  const atNight = ({ fleet }) => availabilityDuring(fleet, { from: START + HOUR, to: START + 2 * HOUR }).kind;

  test("a gap counts as nobody only while the feed is read, and the channel hears of each change once", async () => {
    const { bot, look, feed, open } = await team({ "rota.yaml": () => "timeZone: UTC\ncalendar: feed\n" });
    expect(atNight(bot)).toBe("unknown");
    feed.body = NOONS;
    expect([await look(), atNight(bot)]).toEqual([[], "nobody"]);

    feed.status = 403;
    expect([await look(5 * MINUTE), atNight(bot)]).toEqual([
      [expect.stringContaining("answered 403")],
      "unknown",
    ]);
    expect(await look(5 * MINUTE)).toEqual([]);
    for (const fleet of [bot.fleet, (await open()).fleet])
      expect(shiftsFrom(fleet, START)[0].person).toBe("U0BACKUP");

    feed.status = 200;
    expect([await look(5 * MINUTE), atNight(bot)]).toEqual([
      [expect.stringContaining("in use again")],
      "nobody",
    ]);
    expect(await look(2 * DAY)).toEqual([expect.stringContaining("no shift ahead")]);
  });

  test("a file is read again when it is saved, and a dated shift in rota.yaml goes on top", async () => {
    const shifts = "shifts: [{ person: On-call engineer, from: 2027-03-22 12:00, to: 2027-03-22 13:00 }]";
    const { bot, edit, look } = await team({
      "rota.yaml": () => `timeZone: UTC\ncalendar: oncall.ics\n${shifts}`,
    });
    expect(await look()).toEqual([expect.stringMatching(/cannot be relied on.*oncall\.ics/)]);
    await edit("oncall.ics", () => `\uFEFF${NOONS}`);
    await look();
    expect(shiftsFrom(bot.fleet, START).map(({ person }) => person)).toEqual([
      "U0ONCALL",
      "U0BACKUP",
      "U0BACKUP",
    ]);
  });
});

describe("approvers from a user group", () => {
  const LISTED = ["U0ONCALL", "U0BACKUP"];
  const grouped = { "fleet.yaml": (text) => `${text}approverGroup: S0FLIGHT\n` };

  test("members stand through an outage and a restart, and not once Slack refuses", async () => {
    const { bot, look, slack, open } = await team(grouped);
    slack.userGroups.set("S0FLIGHT", ["U0PAYLOAD", "U0NEW"]);
    await look();
    slack.down = true;
    expect(await look(MINUTE)).toEqual([]);
    for (const fleet of [bot.fleet, (await open()).fleet])
      expect(approvers(fleet)).toEqual([...LISTED, "U0PAYLOAD", "U0NEW"]);
    slack.down = false;
    slack.userGroups.clear();
    expect([await look(MINUTE), approvers(bot.fleet)]).toEqual([
      [expect.stringContaining("no_such_subteam")],
      LISTED,
    ]);
  });

  test("the shift of somebody who has left the group is not theirs, and is not empty either", async () => {
    const rota = (text) => text.replace("person: On-call engineer", "person: Payload scientist");
    const { bot, look, slack } = await team({ ...grouped, "rota.yaml": rota });
    slack.userGroups.set("S0FLIGHT", ["U0PAYLOAD"]);
    await look();
    expect(shiftsFrom(bot.fleet, START)[0].person).toBe("U0PAYLOAD");
    slack.userGroups.set("S0FLIGHT", []);
    await look(MINUTE);
    expect([shiftsFrom(bot.fleet, START), bot.fleet.rota.partial]).toEqual([[], true]);
  });
});
