import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { MINUTE } from "../../physics/time.ts";
import { withVersion } from "../../src/fleet/read.ts";
import { createLog } from "../../src/log.ts";
import { Sandbox } from "../../src/sandbox/sandbox.ts";
import { readScenario } from "../../src/sandbox/scenario.ts";
import { withChanges } from "../../src/sandbox/what-if.ts";
import { cdmText, SCENARIO_START } from "../cdm-builder.ts";

export const ONCALL = "U0ONCALL";
export const BACKUP = "U0BACKUP";
export const SCIENTIST = "U0PAYLOAD";
export const TOKEN = "a-token-for-the-tests";

/** Minutes from the start of a run. */
export const T = (minutes) => SCENARIO_START + minutes * MINUTE;

/** All the words of a message, as one string to search. */
export const words = (message) => `${message.text}\n${JSON.stringify(message.blocks ?? [])}`;

export const buttonsOf = (message) =>
  message.blocks
    .filter(({ type }) => type === "actions")
    .flatMap(({ elements }) => elements.map((one) => one.action_id));

/** Most tests begin with the same warning. Planning and drawing are pure, so each distinct task is worked out once. */
function remember(physics) {
  for (const name of ["plan", "chart"]) {
    const [work, results] = [physics[name], new Map()];
    physics[name] = async (task) => {
      const key = JSON.stringify(task);
      if (!results.has(key)) results.set(key, await work(task));
      return structuredClone(results.get(key));
    };
  }
}

/** The whole bot in a sandbox, for the tests of one file. Each test begins a run of its own. */
export function controlRoom(options = {}) {
  const errors = [];
  const room = {
    sandbox: undefined,
    /** What the bot logged as errors. A test that causes some on purpose empties this. */
    errors,

    /** KESTREL-1 with a heater that is in spec and somebody on call throughout, unless `edit` says otherwise. */
    async begin({
      edit,
      linking,
      truth,
      watched = false,
      name = "conjunction",
      set = [["heater.resistanceOhm", 46]],
    } = {}) {
      const scenario = structuredClone(withChanges(await readScenario(name), set));
      const { fleet } = scenario;
      if (name === "conjunction") {
        fleet.rota = { weekly: [], dated: [{ person: ONCALL, backup: BACKUP, from: T(-60), to: T(20_000) }] };
      }
      // The detectors look every ten minutes, which is most of the work in a test that is not about them.
      if (name === "conjunction" && !watched)
        Object.assign(fleet.vehicles[0], { tank: undefined, battery: undefined, tracker: undefined });
      edit?.(fleet, fleet.vehicles[0]);
      Object.assign(scenario.departures, truth);
      await room.sandbox.start({ ...scenario, cues: [], fleet: withVersion(fleet) }, linking);

      await room.at(name === "conjunction" ? 2 : 0);
    },

    /** Restarts the bot at a later time, perhaps with an edited fleet. */
    async restart({ at, edit, linking } = {}) {
      const scenario = structuredClone(room.sandbox.scenario);
      edit?.(scenario.fleet, scenario.fleet.vehicles[0]);
      await room.sandbox.downUntil(at === undefined ? 0 : T(at));
      await room.sandbox.resume({ ...scenario, fleet: withVersion(scenario.fleet) }, linking);
      await room.sandbox.settle();
    },

    at: (minutes) => room.sandbox.advanceTo(T(minutes)),

    async http(method, path, body, headers = {}) {
      const response = await fetch(room.sandbox.server.listeningOrigin + path, {
        method,
        body: typeof body === "object" && !Buffer.isBuffer(body) ? JSON.stringify(body) : body,
        headers: { authorization: `Bearer ${TOKEN}`, ...headers },
      });
      const json = await response.json();
      await room.sandbox.settle();
      return { status: response.status, type: response.headers.get("content-type"), json };
    },

    /** Posts a CDM, and gives its incident's id. */
    async warn(overrides = {}) {
      const { status, json } = await room.http("POST", "/v1/cdms", cdmText(overrides));
      expect(status, json.detail).toBe(202);
      return json.incidentIds[0];
    },

    incident: async (id) => (await room.http("GET", `/v1/incidents/${id}`)).json,

    cards: () =>
      room.sandbox.slack.messages().filter(({ threadTs, onlyFor, user }) => !threadTs && !onlyFor && !user),
    card: (index = 0) => room.cards()[index],
    thread: (index = 0) =>
      room.sandbox.slack
        .messages()
        .filter(({ threadTs, onlyFor }) => threadTs === room.card(index).ts && !onlyFor),
    said: (index = 0) =>
      room
        .thread(index)
        .map(({ text }) => text)
        .join("\n"),
    files: (index = 0) => room.thread(index).flatMap(({ files }) => files ?? []),
    privateTo: (userId) => room.sandbox.slack.messages().filter(({ onlyFor }) => onlyFor === userId),
    sent: () => room.sandbox.uplinked.map(({ step }) => step),

    /** Presses a button on a copy of a message, which may be an old one. */
    async tap(actionId, { as = ONCALL, on = room.card() } = {}) {
      expect(await room.sandbox.slack.clickStale({ userId: as, message: on, actionId })).toMatchObject({
        acked: true,
      });
      await room.sandbox.settle();
    },

    /** Presses a button that a card has put under Other options. */
    async tapOther(actionId, { as = ONCALL, on = room.card() } = {}) {
      await room.tap("options", { as, on });
      expect(await room.sandbox.slack.clickModal({ userId: as, actionId })).toMatchObject({ acked: true });
      await room.sandbox.settle();
    },

    async fill(value, as = ONCALL) {
      const result = await room.sandbox.slack.submit({ userId: as, values: { answer: value } });
      await room.sandbox.settle();
      return result;
    },

    /** Opens a person's Home tab, and gives it as one string to search. */
    async home(user = ONCALL) {
      await room.sandbox.slack.openHome(user);
      await room.sandbox.settle();
      return JSON.stringify(room.sandbox.slack.homeOf(user));
    },

    async slash(text, as = ONCALL) {
      await room.sandbox.slack.command({ userId: as, text });
      await room.sandbox.settle();
      return room.privateTo(as).at(-1)?.text;
    },
  };

  beforeAll(async () => {
    const log = createLog("error", [], { write: (line) => errors.push(line) });
    room.sandbox = await Sandbox.open({ token: TOKEN, log, ...options });
    await room.sandbox.server.listen({ host: "127.0.0.1", port: 0 });
    await room.begin();
    remember(room.sandbox.services.physics);
  });
  afterEach(() => {
    expect(room.sandbox.slack.refusals.splice(0)).toEqual([]);
    expect(errors.splice(0)).toEqual([]);
  });
  afterAll(() => room.sandbox.close());
  return room;
}
