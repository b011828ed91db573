import { expect, test } from "vitest";
import { parse } from "yaml";
import { readingTools } from "../../agent/tools/reading.ts";
import { buildToolContext } from "../../handlers/jobs/advice/tool-context.ts";
import { loadIncidentContext } from "../../handlers/submit.ts";
import { formatFact } from "../../policy/advice/advice.ts";
import { findRunbookForAlert } from "../../policy/runbooks/runbook.ts";
import { attachRunbooks } from "../../src/fleet/runbooks.ts";
import type { Models } from "../../src/models.ts";
import { readScenario } from "../../src/sandbox/scenario.ts";
import { BOT_USER_ID } from "../../src/sandbox/slack/identity.ts";
import { modelServer, scripted } from "../agent/model-server.ts";
import { writeRunbookFleet } from "../fleet/runbook-fleet.ts";
import { buttonsOf, controlRoom, ONCALL, words } from "./control-room.ts";

const server = modelServer();
let models: Models | undefined;
const room = controlRoom({ modelsFor: () => models });

async function callTool(incidentId, name, given = {}) {
  const { services } = room.sandbox;
  const tools = readingTools(buildToolContext(services, await loadIncidentContext(services, incidentId)));
  const result = await tools.find((tool) => tool.name === name).call(JSON.stringify(given));
  return result.rejected ?? result.map(formatFact).join("\n");
}

const alert = async (id, vehicle, summary) =>
  (await room.http("POST", "/v1/alerts", { id, vehicle, summary })).json.incidentIds[0];

const tapOnReply = (actionId) =>
  room.tap(actionId, { on: room.thread().find((one) => buttonsOf(one).includes(actionId)) });

test("the tools read runbooks, a team's own channels, what is unusual, contacts and earlier incidents", async () => {
  const scenario = await readScenario("wheel-overspeed");
  const { startsAt } = scenario;
  const fleet = structuredClone(scenario.fleet);
  fleet.vehicles.find(({ name }) => name === "EP-1").contacts = [
    { station: "Troll", from: startsAt - 3_600_000, to: startsAt + 600_000 },
    { station: "Svalbard", from: startsAt + 6_000_000, to: startsAt + 6_600_000 },
  ];
  await room.sandbox.start({ ...scenario, fleet, cues: [] });
  await room.slash(`resolve ${await alert("a", "EP-2", "Pointing is jittery")} Retuned the filter`);
  await room.at(1);
  const id = await alert("b", "EP-1", "Pointing is jittery");

  expect(await callTool(id, "read_runbook", { runbook: "Wheel overspeed" })).toMatch(
    /opens when the alert WheelOverspeed.*send MTQ/s,
  );
  expect(await callTool(id, "read_runbook", { runbook: "Juggling" })).toContain("safe-mode");
  expect(await callTool(id, "read_telemetry", { field: "busVoltageV", window: "last_hours" })).toContain(
    "16.2 V",
  );
  expect(await callTool(id, "read_what_is_unusual")).toMatch(/Change in .*wheel.*: from 02:\d\d UTC/i);
  expect(await callTool(id, "read_contacts")).toContain("04:40 UTC to 04:50 UTC, Svalbard");
  expect(await callTool(id, "read_earlier_incidents")).toMatch(/most recently on EP-2.*Retuned the filter/s);

  await room.sandbox.slack.say({
    userId: ONCALL,
    text: `<@${BOT_USER_ID}> Has EP-2 had jittery pointing before?`,
  });
  await room.sandbox.settle();
  expect(room.sandbox.slack.messages().at(-1).text).toMatch(/^Yes, most recently on EP-2/);
});

test("a model ranks causes with their records, and what was done becomes a runbook that loads and does nothing by itself", async () => {
  const causes = [
    { cause: "The wheel's bearing is dragging.", facts: ["related_1"] },
    { cause: "A hunch with nothing behind it.", facts: [] },
    { cause: "It draws 777 mA.", facts: ["related_1"] },
  ];
  server.behave = scripted({
    calls: { propose_action: { action: "disable_payload", expectedTier: "gated" } },
    cites: ["related_1"],
    json: { causes, instructions: ["Let the wheel cool down."] },
  });
  models = server.models();
  await room.begin();
  const summary = 'Reaction wheel current: "high" # see {wiki}';
  const id = await alert("a", "KESTREL-1", summary);
  const assessment = words(room.thread().find(({ text }) => text.startsWith("Model's assessment")));
  expect(assessment).toMatch(
    /Possible cause 1, unchecked: The wheel's bearing is dragging\.\\n• [^"]*NCR-006/,
  );
  expect(assessment).not.toMatch(/Possible cause 2|hunch|777/);

  await room.sandbox.slack.say({
    userId: ONCALL,
    text: `<@${BOT_USER_ID}> draft a runbook`,
    threadTs: room.card().ts,
  });
  await room.sandbox.settle();
  expect(room.privateTo(ONCALL).at(-1).text).toContain("Resolve the incident first");

  await tapOnReply("adopt");
  await room.tap("approve");
  await room.at(6);
  await room.slash(`resolve ${id} Waited 20 min for it to cool`);
  await tapOnReply("draft_runbook");
  await tapOnReply("draft_runbook");
  const drafts = room.files().filter(({ name }) => name.endsWith(".yaml"));
  expect(drafts).toHaveLength(1);
  const text = room.sandbox.slack.fileBytes(drafts[0].id).toString();
  expect(parse(text)).toMatchObject({
    standing: false,
    approvers: 1,
    steps: [
      { command: "PAYLOAD_OFF", doneWhen: { field: "payloadDisabled", equals: 1 } },
      { ask: "Let the wheel cool down." },
      { ask: expect.stringContaining("Waited 20 min for it to cool") },
    ],
  });

  const [vehicle] = structuredClone(room.sandbox.services.fleet.vehicles);
  expect(vehicle.runbooks).toBeUndefined();
  await attachRunbooks(`${writeRunbookFleet({ [`drafts/${drafts[0].name}`]: text })}/drafts`, [vehicle]);
  expect(findRunbookForAlert(vehicle, summary).steps).toHaveLength(3);
});
