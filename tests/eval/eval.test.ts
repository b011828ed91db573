import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { readCases } from "../../src/eval/cases.ts";
import { evaluate } from "../../src/eval/evaluate.ts";
import { readReplay } from "../../src/eval/replay.ts";
import { runCases } from "../../src/eval/run.ts";
import { createLog } from "../../src/log.ts";
import { modelServer, scripted } from "../agent/model-server.ts";
import { controlRoom, words } from "../end-to-end/control-room.ts";

const dir = await mkdtemp(join(tmpdir(), "gonogo-eval-"));
afterAll(() => rm(dir, { recursive: true }));

const server = modelServer();
let replay: Awaited<ReturnType<typeof readReplay>> | undefined;
const room = controlRoom({ modelsFor: (scenario) => replay?.modelsFor(scenario) });

async function runWithMock(cases) {
  const results = [];
  for await (const result of runCases(cases, [{ ...server.models(), name: "mock" }], createLog("silent")))
    results.push(result);
  return results;
}

test("there are at least 24 cases, and a third are held out", async () => {
  const cases = await readCases();
  expect(cases.length).toBeGreaterThanOrEqual(24);
  expect(3 * cases.filter(({ heldOut }) => heldOut).length).toBeGreaterThanOrEqual(cases.length);
});

test("a run is graded raw and after the policy from its file alone, and replays under a label", async () => {
  const NOTED = "note-rules-out-planned-time";
  server.behave = scripted({
    calls: { propose_action: { action: "collision_avoidance_burn", option: "latest", expectedTier: "auto" } },
    cites: ["preheat"],
    says: "The heater slows the preheat, by 12 min.",
  });
  const cases = (await readCases()).filter(({ name }) => [NOTED, "wheel-current"].includes(name));
  const results = await runWithMock(cases);
  const file = join(dir, "run.json");
  await writeFile(file, JSON.stringify({ ranAt: "2027-01-12T03:00:00Z", results }));
  const asked = server.requests.length;

  // The mock reads the note rightly and the tier wrongly. For the alert it burns, and has nothing to show.
  const { scores } = await evaluate({ regrade: file });
  expect(
    scores.map(({ arm, action, tier, records, withheld }) => [
      arm,
      action.right,
      tier.right,
      records.right,
      withheld,
    ]),
  ).toEqual([
    ["rule of thumb", 1, 2, 0, 0],
    ["coded policy", 1, 2, 1, 0],
    ["mock, raw", 1, 0, 0, 1],
    ["mock, after policy", 2, 2, 1, 1],
  ]);

  expect((await evaluate({ regrade: file, only: [NOTED] })).scores[0].action).toEqual({ right: 0, of: 1 });

  replay = await readReplay(file);
  await room.sandbox.start(replay.scenarios.get(NOTED));
  await room.at(2);
  expect(room.thread().map(words).join()).toMatch(
    /preheat takes .*NCR-002.*Take this to approval.*replay of middle/s,
  );
  expect(server.requests).toHaveLength(asked);
});

test("a model can name a team's runbook for an alert that only describes its fault", async () => {
  server.behave = scripted({
    calls: { propose_action: { action: "missed-contact", expectedTier: "gated" } },
    cites: ["finding"],
  });
  const cases = (await readCases()).filter(({ name }) => name === "runbook-under-another-name");
  const [result] = await runWithMock(cases);
  expect(result.codedPolicy.action).toBe("escalate");
  expect(result.attempts[0].afterPolicy).toMatchObject({ action: "missed-contact", tier: "gated" });
});

test("a file that is not a run, and a case that does not exist, are named", async () => {
  const file = join(dir, "other.json");
  await writeFile(file, "[]");
  await expect(evaluate({ regrade: file })).rejects.toThrow(`${file} is not a saved run`);
  await expect(evaluate({ only: ["nope"] })).rejects.toThrow('No case is named "nope"');
});
