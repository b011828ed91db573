import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, it } from "vitest";
import { loadRecord } from "../../handlers/archive.ts";
import { renderCard } from "../../handlers/views/card/card.ts";
import { EXPORT_FORMATS } from "../../handlers/views/record/export.ts";
import { renderReplies, replayTransitions } from "../../handlers/views/thread/thread.ts";
import { DAY } from "../../physics/time.ts";
import { judge } from "../../policy/authority/judge.ts";
import { decide, incidentContext } from "../../policy/engine/decide.ts";
import { openOffer } from "../../policy/incident/incident.ts";
import { releasableCommands } from "../../policy/procedure/commands.ts";
import { createLog } from "../../src/log.ts";
import { restore } from "../../src/store/backup/restore.ts";
import { auditStore } from "../../src/store/logs/audit.ts";
import { openLogs } from "../../src/store/logs/vehicle-logs.ts";
import { connect } from "../../src/store/open.ts";
import { openDocumentStores } from "../../src/store/tables/documents.ts";
import { openSentEphemerides } from "../../src/store/tables/ephemerides.ts";
import { notesAfter } from "../../src/store/tables/mission-notes.ts";

// Each .gz file is a released version's backup of a drill, stamped as real so that it restores. None is ever changed.
const FOLDER = join(import.meta.dirname, "released");

const log = createLog("silent");
const database = await connect({ log });
afterAll(() => database.close());

async function restoreArchive(name) {
  await database.query("drop schema public cascade; create schema public");
  await restore(database, join(FOLDER, name), log);
  return { logs: openLogs(database, () => {}), ...openDocumentStores(database) };
}

it.each(readdirSync(FOLDER).filter((name) => name.endsWith(".gz")))(
  "%s restores whole, and its incidents can be read and carried on",
  async (name) => {
    const archive = await restoreArchive(name);
    const decisions = await database.query("select from events where body::json->>'type' = 'Judged'");
    expect(decisions).not.toEqual([]);
    expect(await auditStore(database)).toMatchObject({
      problems: [],
      recomputed: decisions.length,
      underOtherRules: 0,
    });

    const { incidents } = await archive.logs.list({ limit: 200 });
    expect(incidents).not.toEqual([]);
    for (const saved of incidents) {
      const record = await loadRecord(archive, saved.id);
      expect(record.incident).toEqual(saved);
      for (const { write } of Object.values(EXPORT_FORMATS)) expect(write(record)).toContain(saved.id);

      const statuses = ({ checks }) => checks.map(({ rule, status }) => `${rule} ${status}`);
      for (const { proposal, ruleInputs, verdict } of record.events.filter(({ type }) => type === "Judged"))
        expect(statuses(judge(proposal, ruleInputs))).toEqual(statuses(verdict));

      const { fleetVersion } = record.events.find(({ type }) => type === "Judged").ruleInputs;
      const fleet = await archive.fleets.find(fleetVersion);
      const context = { fleet, now: record.events.at(-1).at, manualLink: false };
      const { state } = await archive.logs.find(saved.id);
      expect(renderCard(incidentContext(state, saved, context)).text).toContain(saved.vehicle);
      const now = context.now + 7 * DAY;
      const later = decide(state, { type: "tick" }, { ...context, now }).state.incidents;
      expect(later.filter((one) => openOffer(one)?.proposal.plan?.deadline < now)).toEqual([]);
      expect(
        later.flatMap((one) => releasableCommands(one, now)).filter(({ notAfter }) => notAfter < now),
      ).toEqual([]);
    }
  },
);

it("an ephemeris, a mission note and a compressed CDM of 0.2.0 are read back", async () => {
  const archive = await restoreArchive("0.2.0-ephemeris-and-note.gz");
  const { events } = await loadRecord(archive, "KESTREL-1-0001");
  const { vehicle } = events.find(({ type }) => type === "Judged").ruleInputs;
  const { warning } = events.find(({ type }) => type === "CdmReceived");
  const ephemeris = await openSentEphemerides(database).find(vehicle);
  expect(ephemeris.oem.text.match(/^2027-/gm)).toHaveLength(361);
  expect(await notesAfter(database, 0)).toMatchObject([{ text: "The payload is imaging" }]);
  expect(await archive.cdms.find(warning.id)).toContain(warning.messageId);
});

it("a model's texts of 0.1.0 read as they were posted, in the thread and in each export", async () => {
  const posted = JSON.parse(readFileSync(join(FOLDER, "0.1.0-advice-replies.json"), "utf8"));
  const record = await loadRecord(await restoreArchive("0.1.0-advice.gz"), "KESTREL-1-0001");
  const wordsOf = ({ text, blocks }) => [
    text,
    ...blocks
      .flatMap(({ type, text, elements }) => ({ section: [text], context: elements })[type] ?? [])
      .map(({ text }) => text),
  ];
  const replies = renderReplies(replayTransitions(record.events)).map(({ message }) => wordsOf(message));
  expect(replies.filter(([text]) => text.startsWith("Model's"))).toEqual(posted);
  for (const { write } of Object.values(EXPORT_FORMATS))
    expect(write(record).split("The miss is 180 m.").length - 1).toBeGreaterThanOrEqual(4);
});
