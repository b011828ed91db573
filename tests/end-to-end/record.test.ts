import { parse } from "csv-parse/sync";
import { parseHTML } from "linkedom";
import { describe, expect, test } from "vitest";
import { BACKUP, controlRoom, ONCALL, SCIENTIST, T, TOKEN } from "./control-room.ts";

const room = controlRoom();

const download = async (path) =>
  (
    await fetch(room.sandbox.server.listeningOrigin + path, { headers: { authorization: `Bearer ${TOKEN}` } })
  ).text();

describe("a finished incident", () => {
  test("its summary says who authorised what and why, its exports say the same, and the report measures it", async () => {
    await room.begin({ set: [] });
    const id = await room.warn({ otherName: "=1+1 <script>x</script> [a](b) DEB" });
    await room.at(5);
    await room.tap("on_it");
    await room.at(9);
    await room.tap("approve", { as: BACKUP });
    await room.at(121);

    const summary = room.thread().at(-1);
    const { events } = await room.incident(id);
    expect(summary.text).toMatch(
      /03:09 UTC: <@U0BACKUP> authorised a burn of 0\.16 m\/s prograde at 12 Jan 04:15 UTC\.\nWhy: CDM-0412 gave miss 180 m, Pc 2\.1e-4, .*\nGated: an engineer can answer before the deadline \(A4\)/,
    );
    expect(summary.text).toMatch(
      /Planned: miss 1\.2 km.*No later tracking came to measure it.*Cost\n0\.16 m\/s/s,
    );
    expect(summary.text).toContain(events.at(-1).hash);

    await room.tap("export", { as: SCIENTIST, on: summary });
    await room.tap("export", { on: summary });
    const exported = room.files().filter(({ name }) => name.includes("record"));
    const [markdown, json, html] = exported.map((file) => room.sandbox.slack.fileBytes(file.id).toString());
    expect(exported).toHaveLength(3);
    expect(markdown).toMatch(/Backup engineer authorised a burn/);
    expect(markdown).not.toMatch(/[^\\]<script|[^\\]\[a\]/);
    expect(JSON.parse(json).events).toEqual(events);
    const { document } = parseHTML(html);
    expect([...document.querySelectorAll("img")].map(({ src }) => src.slice(0, 27))).toEqual(
      Array(2).fill("data:image/png;base64,iVBOR"),
    );
    expect(document.querySelectorAll("script")).toHaveLength(1);
    expect(await download(`/v1/incidents/${id}/export?format=html`)).toBe(html);

    expect(await room.slash("report")).toMatch(
      /conjunction 1.*gated 1.*acknowledge: median 3 min.*decide: median 7 min.*spent: 0\.16 m\/s.*NCR-002 1/s,
    );
    const [row] = parse(await download("/v1/report?format=csv"), { columns: true, bom: true });
    expect(row).toMatchObject({ id, decideMin: "7", expired: "0", topic: expect.stringMatching(/^'=1\+1/) });
    expect((await room.http("GET", "/v1/report?to=2027-01-12")).json.rows).toEqual([]);

    const audit = (await room.http("GET", `/v1/audit?head=${events.at(-1).hash}`)).json;
    expect(audit).toMatchObject({ events: events.length, recomputed: 1, problems: [] });
  });

  test("a red approach that is resolved by hand leaves the lists, and still gets its last call", async () => {
    await room.begin();
    const id = await room.warn();
    expect(await room.slash(`resolve ${id} They move`, SCIENTIST)).toContain("Only the approvers");
    await room.slash(`resolve ${id} They move`);
    expect(room.said()).toMatch(/Resolved by <@U0ONCALL>: They move.*No burn was flown/s);
    expect(await room.slash("incidents")).toContain("None.");
    await room.at(119);
    expect(room.said()).toContain("last call");
    expect(room.sent()).toEqual([]);
  });
});

describe("the fleet at a glance", () => {
  const { home } = room;

  test("Home puts what needs its reader first, and the nearest deadline before later ones", async () => {
    await room.begin();
    await room.warn({ messageId: "later", otherId: 7, tca: T(4000), missM: 400 });
    await room.warn();
    expect(await home(ONCALL)).toMatch(
      /Needs you now.*-0002.*decide by 03:43 UTC.*Other open incidents.*None.*Yellow approaches.*-0001.*U0ONCALL.*131\.0 m\/s left; telemetry/,
    );
    await room.slash("card KESTREL-1-0001");
    expect(await home(ONCALL)).toMatch(/Needs you now.*-0002.*Other open incidents.*-0001.*Watching/);
    expect(await home(ONCALL)).toContain(`/p${room.card().ts.replace(".", "")}","text":"KESTREL-1-0002"`);
    expect(await home(SCIENTIST)).toMatch(/Needs you now.{0,80}Nothing/);
    expect(await room.slash("status", SCIENTIST)).toContain("2 open, 1 waiting for a person");
  });

  test("a decision stays on the on-call engineer's Home after the backup is paged", async () => {
    const edit = (fleet) => {
      fleet.rota.dated.push({ person: ONCALL, backup: BACKUP, from: T(0), to: T(100) });
    };
    await room.begin({ edit });
    await room.warn();
    await room.at(25);
    expect(room.thread().at(-1).text).toMatch(/^<@U0BACKUP> KESTREL-1: nobody has answered/);
    expect(await home(ONCALL)).toMatch(/Needs you now.*-0001.*Other open incidents/);
  });

  test("a handover is posted once when the person on call changes, with the notes in force", async () => {
    const edit = (fleet) => {
      fleet.rota.dated.push({ person: BACKUP, from: T(10), to: T(100) });
      fleet.notes.push({ vehicle: "KESTREL-1", from: T(0), to: T(500), text: "No slews before noon" });
    };
    await room.begin({ edit });
    await room.at(11);
    await room.restart();
    expect(room.cards().map(({ text }) => text)).toEqual([
      expect.stringMatching(/Handover, 12 Jan 03:10 UTC.*No slews before noon/s),
    ]);
  });

  test("the weekly report comes on Monday morning, for the week before", async () => {
    await room.begin({ edit: (fleet) => Object.assign(fleet, { weeklyReport: true, vehicles: [] }) });
    await room.http("POST", "/v1/alerts", { id: "1", vehicle: "KESTREL-1", summary: "Wheel speed high" });
    await room.restart({ at: 6 * 1440 + 290 });
    const reports = () =>
      room.cards().filter(({ text }) => text.includes("Report, 11 Jan 00:00 UTC to 18 Jan 00:00 UTC"));
    expect(reports()).toEqual([]);
    await room.at(6 * 1440 + 300);
    expect(reports().map(({ text }) => text)).toEqual([
      expect.stringMatching(/alert 1.*1 paged with no answer/s),
    ]);
  });
});
