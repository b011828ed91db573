import { createHash } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { submitRule } from "../../handlers/flight-rules.ts";
import { exportedRules } from "../../src/cli/rule/export.ts";
import { createLog } from "../../src/log.ts";
import { SAMPLE_FLEET } from "../../src/sandbox/scenario.ts";
import { openRuleSets } from "../../src/store/logs/rule-sets.ts";
import { openDatabase } from "../../src/store/open.ts";
import { anomaly, fleet, lowBattery } from "../policy/flight-rules/kestrel.ts";

test("a rule's steps are chained in a log of their own, and can be exported once the bot has stopped", async () => {
  const data = await mkdtemp(join(tmpdir(), "gonogo-rules-"));
  onTestFinished(() => rm(data, { recursive: true }));
  const database = await openDatabase({ dir: data, mode: "real", log: createLog("silent", []) });
  const services = { fleet, now: () => 0, rules: openRuleSets(database, () => {}) };
  await submitRule(services, "KESTREL-1", {
    type: "draft",
    draft: lowBattery(),
    origin: { by: "U0PAYLOAD" },
    anomaly,
  });
  for (const type of ["approve", "publish", "publish"])
    await submitRule(services, "KESTREL-1", { type, ruleId: "KESTREL-1-FR1", by: "U0ONCALL" });
  const events = await database.query("select body from events order by version");
  const logs = await database.query("select id, version, head from logs");
  await expect(exportedRules({ data, fleet: SAMPLE_FLEET })).rejects.toThrow(
    "Another Gonogo is using the store",
  );
  await database.close();

  const head = events.reduce(
    (hash, { body }) =>
      createHash("sha256")
        .update(hash + body)
        .digest("hex"),
    "0".repeat(64),
  );
  expect(logs).toEqual([{ id: "rule:KESTREL-1", version: 6, head }]);
  expect(await exportedRules({ data, fleet: SAMPLE_FLEET })).toMatchObject({
    revision: 1,
    vehicles: [{ rules: [{ name: "Low battery", version: 1 }] }],
  });
});
