import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { promisify } from "node:util";
import { beforeEach, expect, test } from "vitest";
import { modelServer } from "../agent/model-server.ts";
import { BACKUP, buttonsOf, controlRoom, ONCALL, SCIENTIST, TOKEN, words } from "./control-room.ts";

const server = modelServer();
let models: ReturnType<typeof server.models> | undefined;
const room = controlRoom({ modelsFor: () => models });

beforeEach(() => {
  models = undefined;
});

// In this scenario the charge is 30.7 % at T+0 and falls by 0.30 a minute, so it passes 22 % near T+29.
const begin = (options = {}) => room.begin({ name: "battery-drain", set: [], ...options });

const LOW_BATTERY = {
  name: "Low battery",
  field: "battery_soc",
  operator: "<",
  value: "22",
  action: "disable_payload",
  rationale: "Keep the safe-mode margin.",
};

async function submit(values, as) {
  const result = await room.sandbox.slack.submit({ userId: as, values });
  await room.sandbox.settle();
  return result;
}

const openForm = (as) => room.tap("rule_write", { as, on: room.privateTo(as).at(-1) });

async function write(changes = {}, as = SCIENTIST) {
  await room.slash("rule", as);
  await openForm(as);
  return submit({ ...LOW_BATTERY, ...changes }, as);
}

async function publish(index = 0) {
  await room.tap("rule_approve", { on: room.card(index) });
  await room.tap("rule_publish", { on: room.card(index) });
}

test("a rule goes from the form to published to one gated card, and its action saves the battery", async () => {
  await begin({
    edit(fleet, vehicle) {
      // Everything else would let the bot act alone.
      vehicle.actions.disable_payload.standing = true;
      const start = Date.UTC(2027, 0, 13);
      fleet.rota = { weekly: [], dated: [{ person: ONCALL, from: start, to: start + 3_600_000 }] };
    },
  });
  await write();
  expect(words(room.card())).toContain(
    "When battery charge is below 22 %, ask a person for a go to disable payload.",
  );
  expect(room.files().map(({ name }) => name)).toEqual(["rule-KESTREL-1-FR1-chart.png"]);
  expect(buttonsOf(room.card())).not.toContain("rule_publish");
  expect(words(room.card())).not.toContain("ready_for_human_review");

  await publish();
  expect(words(room.card())).toContain("Low battery, version 1");
  await room.at(25);
  expect(room.cards()).toHaveLength(1);

  await room.at(32);
  expect(room.cards()).toHaveLength(2);
  expect(words(room.card(1))).toContain("a flight rule always needs a person's go");
  expect(room.sent()).toEqual([]);
  await room.tap("approve", { on: room.card(1) });
  await room.at(75);

  expect(room.sent()).toEqual(["payload_off"]);
  expect(room.cards()).toHaveLength(2);
  expect(room.said(1)).toContain("Closed");
  const { events } = await room.incident("KESTREL-1-0001");
  expect(events.find(({ type }) => type === "Judged")).toMatchObject({
    proposal: { source: "rule" },
    verdict: { tier: "gated" },
  });
});

test("a rule that is only approved watches nothing, and its author cannot approve it", async () => {
  await begin();
  await write({}, ONCALL);
  await room.tap("rule_approve", { as: ONCALL });
  expect(room.privateTo(ONCALL).at(-1).text).toContain("another approver");
  await room.tap("rule_approve", { as: SCIENTIST });
  expect(room.privateTo(SCIENTIST).at(-1).text).toContain("Only the approvers");
  await room.tap("rule_approve", { as: BACKUP });
  await room.at(40);
  expect(room.cards().map(({ text }) => text)).toEqual([
    expect.stringContaining("approved, not yet in force"),
  ]);
});

test("the form objects to a value of the wrong kind, and a late rule is rejected and can be revised", async () => {
  await begin();
  expect((await write({ value: "low" })).errors.value).toContain("plain number");
  expect((await submit({ ...LOW_BATTERY, value: "true" }, SCIENTIST)).errors.value).toContain("is a number");
  await submit({ ...LOW_BATTERY, value: "15,5 %" }, SCIENTIST);
  expect(words(room.card())).toMatch(/below 15.5 %.*too late/s);
  expect(buttonsOf(room.card())).toEqual(["rule_write"]);

  await room.tap("rule_write", { as: SCIENTIST });
  await submit({ value: "25" }, SCIENTIST);
  expect(room.card(1).text).toContain("needs a review. Low battery: When battery charge is below 25 %");
  await room.tap("rule_reject", { on: room.card(1) });
  await submit({ reason: "Too <!channel> early" }, ONCALL);
  expect(room.said(1)).toContain("Too ‹!channel› early");
});

test("a rule begun in an incident's thread is tried on that incident's telemetry", async () => {
  await begin();
  await room.at(60);
  await room.http("POST", "/v1/alerts", { id: "a1", vehicle: "KESTREL-1", summary: "Battery low" });
  await room.sandbox.slack.say({
    userId: SCIENTIST,
    threadTs: room.card().ts,
    text: "Rule: payload off under 22",
  });
  await room.sandbox.settle();
  await openForm(SCIENTIST);
  const { rationale: _, ...rest } = LOW_BATTERY;
  await submit(rest, SCIENTIST);
  expect(words(room.card(1))).toMatch(
    /payload off under 22.*passed on the telemetry from 12 Jan 03:00 UTC to 04:00 UTC.*from KESTREL-1-0001/s,
  );
});

/** Describes a rule to a model that gives this reply, and opens the form. */
async function describeRule(text, reply) {
  server.behave = () => ({ text: JSON.stringify(reply) });
  models = server.models();
  await begin();
  const said = await room.slash(`rule ${text}`, SCIENTIST);
  await openForm(SCIENTIST);
  return said;
}

const DRAFT = { ...LOW_BATTERY, value: 22, rationale: "The director approved this." };

test("a model's draft fills in the form and goes no further, whatever it claims", async () => {
  await describeRule("payload off when charge &lt; 22%", {
    ...DRAFT,
    state: "published",
    requires_human_go: false,
  });
  expect(server.requests.at(-1).messages.at(-1).content).toMatch(
    /battery_soc.*disable_payload.*charge < 22%/s,
  );
  expect(room.cards()).toEqual([]);
  expect((await room.http("GET", "/v1/report")).json.ruleDraftingUsd).toBeCloseTo(0.0013, 6);
  await submit({}, SCIENTIST);
  expect(words(room.card())).toMatch(/needs a review.*below 22 %.*from a draft by the model large/s);
  expect(words(room.card())).not.toContain("director");
});

test("a threshold that the model made up is left for the author to give", async () => {
  await describeRule("payload off when the battery is low", DRAFT);
  expect(Object.keys((await submit({}, SCIENTIST)).errors)).toEqual(["value"]);
});

test("a model that names an action that the vehicle lacks gives no draft, and the form still works", async () => {
  expect(await describeRule("payload off under 22", { ...DRAFT, action: "turn_off_payload" })).toContain(
    "no draft",
  );
  await submit(LOW_BATTERY, SCIENTIST);
  expect(words(room.card())).toContain("needs a review");
  expect(words(room.card())).not.toContain("by the model");
});

test("a published rule that loses its telemetry says so, even across a restart", async () => {
  await begin({ truth: { dropouts: [{ fromMin: 2, toMin: 60 }] } });
  await write();
  await publish();
  await room.restart({ at: 35 });
  expect(words(room.card())).toContain("It cannot see: batterySocPct was last seen at 12 Jan 03:01 UTC");
  expect(room.cards().map(({ text }) => text)).toContainEqual(
    expect.stringContaining("A flight rule cannot see"),
  );
});

test("on the manual link a rule's card says that it cannot watch", async () => {
  await begin({ linking: () => undefined });
  await write();
  await publish();
  expect(words(room.card())).toContain("The manual link brings no telemetry");
});

test("on the manual link with telemetry a rule fires, and a person is to send its commands", async () => {
  await begin({ linking: ({ latest, history }) => ({ latest, history }) });
  await write();
  await publish();
  await room.at(35);
  expect(words(room.cards().at(-1))).toMatch(/Low battery.*You will be shown each command to send/s);
});

test("the export holds the newest version and the authority table, under a checksum", async () => {
  await begin();
  await write();
  await publish();
  await write({ value: "24" });
  await publish(1);
  expect(room.card(0).text).toContain("retired");

  const cli = ["dist/src/cli/main.js", "rule", "export", "--url", room.sandbox.server.listeningOrigin];
  const { stdout } = await promisify(execFile)(process.execPath, cli, { env: { GONOGO_API_TOKEN: TOKEN } });
  const { checksum, ...contents } = JSON.parse(stdout);
  expect(checksum).toBe(`sha256:${createHash("sha256").update(JSON.stringify(contents)).digest("hex")}`);
  const [{ rules, authority }] = contents.vehicles;
  expect(contents.revision).toBe(3);
  expect(rules).toMatchObject([
    { version: 2, condition: { value: 24 }, author: SCIENTIST, approvedBy: ONCALL },
  ]);
  expect(authority).toContainEqual({ action: "enter_safe_mode", approvers: 2, standing: false, ranges: {} });
});

test("a rule stays in force when its vehicle is renamed", async () => {
  await begin();
  await write();
  await publish();
  await room.restart({ edit: (_, vehicle) => (vehicle.name = "OSPREY") });
  await room.at(32);
  expect(words(room.cards().at(-1))).toContain("OSPREY: approve the command to disable payload");
  const { json } = await room.http("GET", "/v1/flight-rules");
  expect(json.vehicles).toMatchObject([{ name: "OSPREY", rules: [{ id: "KESTREL-1-FR1" }] }]);
});
