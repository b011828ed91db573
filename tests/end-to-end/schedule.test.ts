import { beforeEach, expect, test } from "vitest";
import { modelServer, scripted } from "../agent/model-server.ts";
import { controlRoom, T } from "./control-room.ts";

const server = modelServer();
let models: ReturnType<typeof server.models> | undefined;
const room = controlRoom({ modelsFor: () => models });

const moves = [];
const noteMoves = (link) => ({
  ...link,
  send(vehicle, command) {
    if (command.arguments.WAS) moves.push([command.arguments.WAS, command.arguments.START].map(Date.parse));
    return link.send(vehicle, command);
  },
});

const burn = (name, fromMin) => ({
  name,
  from: T(fromMin),
  to: T(fromMin + 2),
  deltaVMps: 0.15,
  powerW: 0,
  sheddable: false,
});

beforeEach(() => {
  models = undefined;
  moves.length = 0;
});

test("two burns in one star-tracker outage are moved to slots of their own", async () => {
  await room.begin({
    name: "blinded-tracker",
    set: [],
    linking: noteMoves,
    edit: (_, vehicle) => (vehicle.schedule = [burn("trim", 52), burn("raise", 66)]),
  });
  await room.at(68);
  expect(moves).toEqual([
    [T(52), T(84)],
    [T(66), T(86)],
  ]);
});

/** Raises an alert, for which the model proposes to move an activity by one orbit. Gives what the policy said. */
async function proposeMove(action, activity, id) {
  server.behave = scripted({
    steps: ["read_rota_and_link"],
    calls: { propose_action: { action, activity, delayMin: 95, expectedTier: "gated" } },
  });
  const { json } = await room.http("POST", "/v1/alerts", { id, vehicle: "KESTREL-1", summary: id });
  const { events } = await room.incident(json.incidentIds[0]);
  const { verdict } = events.find(({ type }) => type === "Investigated").suggestion;
  return verdict.checks.find(({ rule }) => rule === "R6");
}

test.each(["burn_retime", "defer_operation"])(
  "a model's %s is remembered, and no burn is moved onto another or into a blackout",
  async (action) => {
    models = server.models();
    await room.begin({
      linking: noteMoves,
      edit(_, vehicle) {
        vehicle.schedule = [burn("first", 110), burn("second", 205), burn("third", 300), burn("fourth", 400)];
        vehicle.blackouts = [{ from: T(490), to: T(500), reason: "imaging" }];
      },
    });
    const move = async (card) => {
      await room.tap("adopt", { on: room.thread(card).find(({ text }) => text.startsWith("Model's")) });
      await room.tap("approve", { on: room.card(card) });
    };
    expect(await proposeMove(action, "third", "Odd current")).toMatchObject({ status: "passed" });
    await move(0);
    await room.at(10);
    expect(await proposeMove(action, "third", "Odd voltage")).toMatchObject({
      status: "failed",
      reason: "it would move the third into a blackout: imaging",
    });
    expect(await proposeMove(action, "first", "Odd rate")).toMatchObject({
      status: "failed",
      reason: expect.stringContaining("clashes with the scheduled second"),
    });
    expect(await proposeMove(action, "second", "Odd heat")).toMatchObject({ status: "passed" });
    await move(3);
    expect(moves).toEqual([
      [T(300), T(395)],
      [T(205), T(300)],
    ]);
  },
);

test("an avoidance burn keeps clear of a burn that was deferred into its slot", async () => {
  models = server.models();
  await room.begin({ edit: (_, vehicle) => (vehicle.schedule = [burn("trim", 40)]) });
  await proposeMove("defer_operation", "trim", "Odd current");
  await room.tap("adopt", { on: room.thread().find(({ text }) => text.startsWith("Model's")) });
  await room.tap("approve");
  await room.at(10);
  const { events } = await room.incident(await room.warn({ tca: T(180) }));
  const { proposals } = events.find(({ type }) => type === "Planned").planning;
  const starts = proposals.map(({ option }) => Date.parse(option.burns[0].startAt));
  expect(starts).not.toEqual([]);
  expect(starts.filter((at) => T(135) <= at && at < T(137))).toEqual([]);
});
