import { cpSync, linkSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fastify } from "fastify";
import { onTestFailed, onTestFinished } from "vitest";
import { MINUTE } from "../../physics/time.ts";
import { assetPath } from "../../src/assets.ts";
import { readFleet, withVersion } from "../../src/fleet/read.ts";
import { simulatedLink } from "../../src/links/simulated.ts";
import { SAMPLE_FLEET } from "../../src/sandbox/scenario.ts";
import { SlackStandIn } from "../../src/sandbox/slack/stand-in.ts";
import { departures } from "../../src/sandbox/vehicle/truth.ts";
import { cdmText, SCENARIO_START } from "../cdm-builder.ts";
import { launch } from "./servers.ts";

export const TOKEN = "a-token-for-the-tests";
export const ONCALL = "U0ONCALL";

/** Copies of the sample vehicle, named SAT-0 and on, with a heater and nothing else that needs watching. */
export async function fleetOf(count: number, sky = {}) {
  const sample = await readFleet(SAMPLE_FLEET);
  const { tank, battery, tracker, ...model } = sample.vehicles[0];
  const vehicles = Array.from({ length: count }, (_, index) => ({
    ...model,
    name: `SAT-${index}`,
    catalogId: 90_000 + index,
  }));
  return withVersion({ ...sample, vehicles, sky: { ...sample.sky, ...sky } });
}

export function temporaryFolder() {
  const dir = mkdtempSync(join(tmpdir(), "gonogo-test-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  return dir;
}

/** Copies a data folder as a disk snapshot does, which keeps each file's identity. A hard link stands in for that. */
function cloneFolder(from, to) {
  rmSync(to, { recursive: true, force: true });
  cpSync(from, to, { recursive: true, preserveTimestamps: true });
  for (const name of readdirSync(join(from, "witness"))) {
    rmSync(join(to, "witness", name));
    linkSync(join(from, "witness", name), join(to, "witness", name));
  }
}

/** Takes a snapshot of a data folder that nothing is writing to, and gives the function that puts it back. */
export function takeSnapshot(dir) {
  const snapshot = join(temporaryFolder(), "snapshot");
  cloneFolder(dir, snapshot);
  return () => cloneFolder(snapshot, dir);
}

/** Tries until the call resolves to something, as a sender does while the bot is away. */
export async function persistently(call) {
  const giveUpAt = Date.now() + 10 * MINUTE;
  for (let cause: unknown; ; await setTimeout(50)) {
    const result = await (async () => call())().catch((error) => {
      cause = error;
    });
    if (result) return result;
    if (Date.now() > giveUpAt) throw new Error(`Gave up on ${call}`, { cause });
  }
}

export async function http(address, path, body) {
  const response = await fetch(address + path, {
    method: body ? "POST" : "GET",
    body: typeof body === "object" ? JSON.stringify(body) : body,
    headers: { authorization: `Bearer ${TOKEN}` },
  });
  if (!response.ok) throw new Error(`${response.status} ${await response.text()}`);
  return response.json();
}

/** All that outlives the bot's processes: the mission clock, Slack, and a ground system with its vehicles. */
export async function openWorld(fleet, startsAt = SCENARIO_START, truth = {}) {
  const dir = temporaryFolder();
  const [clockFile, fleetFile] = [join(dir, "clock.json"), join(dir, "fleet.json")];
  writeFileSync(fleetFile, JSON.stringify(fleet));
  let clock: { at: number; runningSince?: number };
  let turn = 0;
  const now = () => (clock.runningSince ? clock.at + Date.now() - clock.runningSince : clock.at);
  const uplinked = [];
  const everStarted = [];
  const link = simulatedLink({
    fleet,
    startsAt,
    departures: departures.parse(truth),
    now,
    uplinked: () => uplinked,
    uplink: (command) => uplinked.push(command),
  });
  const slack = new SlackStandIn({ now });
  slack.reset({ channelId: fleet.channel, people: fleet.people });
  const server = fastify({ forceCloseConnections: true });

  const world = {
    dir,
    slack,
    server,
    now,
    uplinked,
    /** Every command that the ground system was handed, with the time. It never drops a repeat. */
    handed: [],
    /** What the pager was asked to ring, by a bot that was started with one. */
    pages: [],
    /** The processes that are up. */
    bots: [],
    /** Stands between a send and the ground system. `take` hands the command over; throwing drops the connection. */
    onSend: ({ take }) => take(),

    setClock(at, { running = false } = {}) {
      clock = { at, runningSince: running ? Date.now() : undefined };
      writeFileSync(`${clockFile}.new`, JSON.stringify(clock));
      renameSync(`${clockFile}.new`, clockFile);
    },

    async startBot(settings, nodeOptions = []) {
      const origin = server.listeningOrigin;
      const tokens = {
        botToken: slack.tokens.bot,
        appToken: slack.tokens.app,
        apiUrl: `${origin}/slack/api/`,
      };
      const all = JSON.stringify({ origin, clockFile, fleetFile, token: TOKEN, slack: tokens, ...settings });
      const args = [...nodeOptions, assetPath("tests/services/bot-process.mjs"), all];
      const started = await launch(process.execPath, args, /listening at/, {
        stdio: ["ignore", "pipe", "pipe", "ipc"],
      });
      const bot = { ...started, settings, address: /listening at (\S+)/.exec(started.output())[1] };
      world.bots.push(bot);
      everStarted.push(bot);
      bot.child.once("exit", () => world.bots.splice(world.bots.indexOf(bot), 1));
      return bot;
    },

    /** A request to each process in turn, until one answers. */
    ask: (path, body) => persistently(() => http(world.bots[turn++ % world.bots.length].address, path, body)),
    settle: () => world.ask("/test/settle"),

    /** Moves the clock on a minute at a time, so that nothing is late. */
    async advance(minutes) {
      for (let minute = 0; minute < minutes; minute++) {
        world.setClock(now() + MINUTE);
        await world.settle();
      }
    },

    /** A red approach of one vehicle, two hours ahead, unless the overrides say otherwise. */
    cdm(index, overrides = {}) {
      const { name: ourName, catalogId: ourId } = fleet.vehicles[index];
      return cdmText({ ourName, ourId, createdAt: now(), tca: now() + 120 * MINUTE, ...overrides });
    },
    warn: async (index, overrides) =>
      (await world.ask("/v1/cdms", world.cdm(index, overrides))).incidentIds[0],

    card: (incidentId) => slack.messages().find(({ metadata }) => metadata?.event_payload.key === incidentId),
    said(incidentId) {
      const ts = world.card(incidentId)?.ts;
      const thread = slack.messages().filter(({ threadTs, onlyFor }) => ts && threadTs === ts && !onlyFor);
      return thread.map(({ text }) => text).join("\n");
    },

    /** Taps Approve until the thread confirms it. */
    async approve(incidentId) {
      const message = await persistently(() => world.card(incidentId));
      await persistently(async () => {
        await slack.clickStale({ userId: ONCALL, message, actionId: "approve" });
        await world.settle();
        return world.said(incidentId).includes("Authorised by");
      });
    },

    async abort(incidentId) {
      await persistently(async () => {
        await slack.clickStale({ userId: ONCALL, message: world.card(incidentId), actionId: "abort" });
        await world.settle();
        return world.said(incidentId).includes("Aborted");
      });
    },

    async slash(text) {
      await slack.command({ userId: ONCALL, text });
      await world.settle();
      return slack.messages().findLast(({ onlyFor }) => onlyFor === ONCALL).text;
    },

    /** All that the bot has said in the channel, outside threads. */
    channel: () =>
      slack
        .messages()
        .flatMap(({ text, threadTs, onlyFor }) => (threadTs || onlyFor ? [] : text))
        .join("\n"),
  };

  world.setClock(startsAt);
  server.register(slack.routes);
  server.post("/ground/:method", async ({ params: { method }, body: { pid, args }, socket }) => {
    if (method === "page") {
      world.pages.push({ ...args[0], at: now() });
      return { answer: {} };
    }
    if (method !== "send") return { answer: await link[method](...args) };
    const take = () => {
      world.handed.push({ ...args[1], vehicle: args[0], at: now() });
      return link.send(...args);
    };
    try {
      return {
        answer: await world.onSend({ take, sender: world.bots.find(({ child }) => child.pid === pid) }),
      };
    } catch {
      socket.destroy();
      return {};
    }
  });
  onTestFailed(() => {
    const logs = everStarted.map((bot) =>
      bot
        .output()
        .replace(/"stack":"(\\.|[^"])*"/g, "")
        .slice(-2000),
    );
    console.error(
      [
        ...logs,
        ...slack
          .messages()
          .slice(-15)
          .map(({ text }) => text),
      ].join("\n"),
    );
  });
  onTestFinished(async () => {
    await Promise.all(world.bots.map((bot) => bot.stop("SIGKILL")));
    await server.close();
  });
  return world;
}

/** The world, listening. Use `openWorld` to add hooks to its server first. */
export async function startWorld(...args) {
  const world = await openWorld(...args);
  await world.server.listen({ host: "127.0.0.1", port: 0 });
  return world;
}
