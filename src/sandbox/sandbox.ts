import { join } from "node:path";
import type { FastifyInstance } from "fastify";
import type { Logger } from "pino";
import { receiveAlert } from "../../handlers/alerts.ts";
import { receivePlannedBurns } from "../../handlers/planned-burns.ts";
import type { TelemetrySource } from "../../handlers/ports/ground.ts";
import type { Feeds, Services } from "../../handlers/ports/services.ts";
import { receiveCdms } from "../../handlers/receive-cdms.ts";
import { submit } from "../../handlers/submit.ts";
import type { Instant } from "../../physics/time.ts";
import { type Bot, startBot } from "../bot.ts";
import type { GroundLink } from "../links/real-link.ts";
import { simulatedLink } from "../links/simulated.ts";
import type { Models } from "../models.ts";
import { createServer } from "../server.ts";
import type { Database } from "../store/database.ts";
import { openDatabase, wipe } from "../store/open.ts";
import { startWorkers } from "../workers/pool.ts";
import { Saved } from "./saved.ts";
import type { Cue, Scenario } from "./scenario.ts";
import { SlackStandIn } from "./slack/stand-in.ts";
import type { Uplinked } from "./vehicle/simulator.ts";

interface SandboxOptions {
  /** Where the run is kept across restarts. Without it, everything is in memory. */
  dir?: string;
  /** A PostgreSQL server to hold the store. The run's other files stay in `dir`. */
  url?: string;
  token: string;
  log: Logger;
  /** The models for a run, if any. */
  modelsFor?(scenario: Scenario): Models | undefined;
  /** The clock runs on while a model works, as it does in life. Otherwise it waits, so that a run is repeatable. */
  live?: boolean;
}

/** How far a run has come. */
interface Progress {
  now: Instant;
  cuesPlayed: number;
  uplinked: Uplinked[];
}

/** Chooses the ground link, given the simulated one. A telemetry source alone, or nothing, is the manual link. */
export type Linking = (simulated: GroundLink) => GroundLink | TelemetrySource | undefined;

/** The unmodified bot in a world of our own: a stand-in for Slack, simulated vehicles, and a clock that we move. */
export class Sandbox {
  readonly slack: SlackStandIn;
  readonly server: FastifyInstance;
  readonly #database: Database;
  readonly #log: Logger;
  readonly #consulting: Pick<SandboxOptions, "modelsFor" | "live">;
  readonly #physics = startWorkers();
  readonly #scenario: Saved<Scenario>;
  readonly #progress: Saved<Progress>;
  #bot: Bot | undefined;

  /** Opens the sandbox. Add any further routes to `server`, have it listen, then `start` or `resume` a run. */
  static async open(options: SandboxOptions): Promise<Sandbox> {
    return new Sandbox(await openDatabase({ ...options, mode: "simulated" }), options);
  }

  private constructor(database: Database, { dir, token, log, ...consulting }: SandboxOptions) {
    const file = (name: string) => dir && join(dir, name);
    this.#database = database;
    this.#log = log;
    this.#consulting = consulting;
    this.#scenario = new Saved(file("scenario.json"));
    this.#progress = new Saved(file("progress.json"));
    this.slack = new SlackStandIn({ now: () => this.now, file: file("slack.json") });
    this.server = createServer(log, token, () => this.#bot?.services);
    this.server.register(this.slack.routes);
  }

  /** The scenario of the present run, which may be one saved before a restart. */
  get scenario(): Scenario | undefined {
    return this.#scenario.get();
  }

  get now(): Instant {
    return this.#progress.get()?.now ?? 0;
  }

  /** Everything that the simulated vehicles were sent. */
  get uplinked(): Uplinked[] {
    return this.#progress.get()?.uplinked ?? [];
  }

  get services(): Services {
    return this.#running().services;
  }

  /** Begins a fresh run. The scenario is saved last, so that a run cut short here is not resumed. */
  async start(scenario: Scenario, linking?: Linking): Promise<void> {
    await this.#stopBot();
    this.#scenario.set(undefined);
    await wipe(this.#database);
    this.#progress.set({ now: scenario.startsAt, cuesPlayed: 0, uplinked: [] });
    this.slack.reset({
      channelId: scenario.fleet.channel,
      people: scenario.fleet.people.map(({ id, name }) => ({ id, name })),
    });
    await this.resume(scenario, linking);
  }

  /** Restarts the bot on the run as it stands. */
  async resume(scenario: Scenario, linking: Linking = (link) => link): Promise<void> {
    await this.#stopBot();
    this.#scenario.set(scenario);
    const now = () => this.now;
    const uplink = (command: Uplinked) => this.#advance({ uplinked: [...this.uplinked, command] });
    const { bot: botToken, app: appToken } = this.slack.tokens;
    const link = linking(simulatedLink({ ...scenario, now, uplink, uplinked: () => this.uplinked }));
    const bot = await startBot({
      database: this.#database,
      slack: { botToken, appToken, apiUrl: `${this.server.listeningOrigin}/slack/api/` },
      // The link that a vehicle's file names is never opened here.
      linkTo: () => (link && "send" in link ? link : undefined),
      telemetryOf: () => link,
      fleet: scenario.fleet,
      feeds: scenario.kp === undefined ? undefined : steadyKp(scenario.kp),
      models: this.#consulting.modelsFor?.(scenario),
      background: this.#consulting.live ? "model" : undefined,
      physics: this.#physics,
      log: this.#log,
      now,
    });
    await bot.connected;
    this.#bot = bot;
  }

  /** Plays the cues that are due, and waits until the bot has nothing left to do at this time. */
  async settle(): Promise<void> {
    for (let cue = this.#nextCue(); cue && cue.at <= this.now; cue = this.#nextCue()) {
      await this.#play(cue);
      this.#advance({ cuesPlayed: (this.#progress.get()?.cuesPlayed ?? 0) + 1 });
    }
    await this.#running().settle();
  }

  /** Moves the clock to the next time at which anything is due, but not past `limit`. False if it cannot move. */
  async step(limit: Instant): Promise<boolean> {
    await this.settle();
    const next = Math.min(limit, this.#nextCue()?.at ?? limit, (await this.#running().nextDueAt()) ?? limit);
    if (next <= this.now || !Number.isFinite(next)) return false;
    this.#advance({ now: next });
    await this.settle();
    return true;
  }

  /** Moves the clock on, stopping wherever something is due, so that a jump makes nothing late. */
  async advanceTo(time: Instant): Promise<void> {
    while (await this.step(time));
  }

  /** Lets time pass with the bot down. `resume` brings it back. */
  async downUntil(time: Instant): Promise<void> {
    await this.#stopBot();
    this.#advance({ now: Math.max(time, this.now) });
  }

  async close(): Promise<void> {
    await this.#stopBot();
    await this.server.close();
    await this.#physics.close();
    await this.#database.close();
  }

  #play(cue: Cue): Promise<unknown> {
    if ("cdm" in cue) return receiveCdms(this.services, cue.cdm);
    if ("burns" in cue) return receivePlannedBurns(this.services, cue.burns, { source: "from the scenario" });
    if ("alert" in cue) return receiveAlert(this.services, cue.alert);
    const { vehicle, contacts } = cue.booking;
    return submit(this.services, vehicle, { type: "bookContacts", contacts });
  }

  #running(): Bot {
    if (!this.#bot) throw new Error("No run has started.");
    return this.#bot;
  }

  async #stopBot(): Promise<void> {
    const bot = this.#bot;
    this.#bot = undefined;
    await bot?.stop();
  }

  #nextCue(): Cue | undefined {
    return this.scenario?.cues[this.#progress.get()?.cuesPlayed ?? 0];
  }

  #advance(change: Partial<Progress>): void {
    const progress = this.#progress.get();
    this.#progress.set(progress && { ...progress, ...change });
  }
}

/** Feeds that fetch nothing, and know only one Kp. */
const steadyKp = (kp: number): Feeds => ({
  refresh: async () => ({ stale: [] }),
  catalogFiles: () => [],
  health: () => [],
  kp: () => kp,
  typeOf: () => undefined,
  operational: () => undefined,
});
