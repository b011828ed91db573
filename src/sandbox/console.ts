import { EventEmitter } from "node:events";
import { join } from "node:path";
import { receiveCdms } from "../../handlers/receive-cdms.ts";
import { requestCards } from "../../handlers/submit.ts";
import { UNREADABLE } from "../../handlers/views/notice.ts";
import { riskPhrase } from "../../handlers/views/phrases.ts";
import { CdmError, claimsToBeCdm } from "../../physics/formats/cdm/cdm.ts";
import { DAY, type Instant, MINUTE } from "../../physics/time.ts";
import { approachOf, governingAssessment } from "../../policy/conjunction/approach.ts";
import { type Fleet, vehicleNamed } from "../../policy/fleet/fleet.ts";
import type { Vehicle } from "../../policy/fleet/vehicle.ts";
import type { Incident } from "../../policy/incident/incident.ts";
import { claimsToBeBurns } from "../../policy/planned-burn/read-requests.ts";
import type { Controls, SandboxStatus } from "./page/controls.ts";
import { replayOf } from "./replay.ts";
import type { Linking, Sandbox } from "./sandbox.ts";
import { Saved } from "./saved.ts";
import type { Scenario } from "./scenario.ts";
import { AS_RECORDED } from "./vehicle/truth.ts";

interface ConsoleOptions {
  /** The fleet that dropped messages are matched against. */
  fleet: Fleet;
  /** The vehicle that an adopted one is a copy of. */
  model: Vehicle;
  scenarios: Map<string, Scenario>;
  linking?: Linking;
  /** Where the run is kept across restarts. */
  dir?: string;
}

const TICK_MS = 500;
const IDLE_TITLE = "No scenario";
const MAX_OFFERS = 3;

const nameOtherFile = (text: string): string =>
  claimsToBeBurns(text)
    ? "this is a planned burn, not a CDM. Attach it in the channel with +."
    : "this is not a CDM (a conjunction data message): it has no CCSDS_CDM_VERS. Nothing was sent to Gonogo.";

/** Why a warning that came in has left the channel empty. */
function explainGreen(incident: Incident | undefined): string | undefined {
  const warning = incident && governingAssessment(incident);
  if (warning?.level !== "green") return undefined;
  return `${warning.messageId} is green for ${incident?.vehicle}: ${riskPhrase(warning.risk)}. Green needs no burn, so Gonogo records it and posts no card.`;
}

/** What the page's controls do to a sandbox: one thing at a time, with the clock running in between. */
export class SandboxConsole implements Controls {
  readonly #sandbox: Sandbox;
  readonly #options: ConsoleOptions;
  readonly #changes = new EventEmitter().setMaxListeners(0);
  readonly #paused: Saved<boolean>;
  #turn: Promise<unknown> = Promise.resolve();
  #ticker: NodeJS.Timeout | undefined;
  #hints: Pick<SandboxStatus, "offers" | "intro"> = { offers: [] };
  #speed: number;
  #waiting = 0;
  #stopped = false;

  constructor(sandbox: Sandbox, options: ConsoleOptions) {
    this.#sandbox = sandbox;
    this.#options = options;
    this.#paused = new Saved(options.dir && join(options.dir, "paused.json"));
    this.#speed = this.#paused.get() ? 0 : 1;
  }

  /** Resumes the saved run, or begins an empty one at the present time. */
  async start(): Promise<void> {
    const { fleet, linking } = this.#options;
    const saved = this.#sandbox.scenario;
    const startsAt = Date.now();
    const idle = {
      title: IDLE_TITLE,
      summary: "",
      startsAt,
      endsAt: startsAt,
      fleet,
      cues: [],
      departures: AS_RECORDED,
    };
    // A run of the team's own fleet takes up their edits. A scenario or a replay keeps the fleet that it began with.
    await (saved
      ? this.#sandbox.resume(saved.title === IDLE_TITLE ? { ...saved, fleet } : saved, linking)
      : this.#sandbox.start(idle, linking));
    this.#tick();
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    clearTimeout(this.#ticker);
    await this.#turn;
  }

  status(): SandboxStatus {
    const { scenario, now } = this.#sandbox;
    const { people } = scenario?.fleet ?? this.#options.fleet;
    return {
      title: scenario?.title ?? IDLE_TITLE,
      now,
      startedAt: scenario?.title === IDLE_TITLE ? undefined : scenario?.startsAt,
      speed: this.#speed,
      busy: this.#waiting > 0,
      channelName: "flight-ops",
      scenarios: [...this.#options.scenarios]
        .sort(([, a], [, b]) => b.cues.length - a.cues.length || a.title.localeCompare(b.title))
        .map(([name, { title, summary }]) => ({ name, title, summary })),
      people: people
        .toSorted((a, b) => Number(b.approver) - Number(a.approver))
        .map(({ id, name, approver }) => ({ id, name, role: approver ? "approver" : "not an approver" })),
      ...this.#hints,
    };
  }

  onChange(listener: () => void): () => void {
    this.#changes.on("change", listener);
    return () => this.#changes.off("change", listener);
  }

  setSpeed(speed: number): void {
    this.#speed = speed;
    this.#paused.set(speed === 0);
    this.#changes.emit("change");
  }

  startScenario(name: string): Promise<void> {
    return this.#act(async () => {
      const scenario = this.#options.scenarios.get(name);
      if (!scenario) throw new Error("There is no such scenario.");
      await this.#begin(scenario);
    });
  }

  dropCdm(text: string): Promise<{ ok: boolean; message: string }> {
    return this.#act(async () => {
      const { services, now } = this.#sandbox;
      try {
        const received = await receiveCdms(services, text);
        await requestCards(services, received);
        const warnings = received.map(({ warning }) => warning);
        const said = warnings.map((one) => `${one.messageId}: ${one.level}, ${riskPhrase(one.risk)}.`);
        const quiet = warnings.some(({ notable }) => notable) ? "" : " Green gets no card.";
        return {
          ok: true,
          message: (said.length > 3 ? `${said.length} messages taken in.` : said.join(" ")) + quiet,
        };
      } catch (error) {
        if (!(error instanceof CdmError)) throw error;
        if (!claimsToBeCdm(text)) return { ok: false, message: nameOtherFile(text) };
        await services.notices.add(UNREADABLE, error.message, now);
        return { ok: false, message: error.message };
      } finally {
        await this.#sandbox.settle();
      }
    });
  }

  takeOffer(incidentId: string): Promise<void> {
    return this.#act(async () => {
      const { logs, cdms } = this.#sandbox.services;
      const warnings =
        approachOf((await logs.find(incidentId))?.incident)?.warnings.filter(({ risk }) => !risk.assumed) ??
        [];
      const texts = await Promise.all(warnings.map(async ({ id }) => (await cdms.find(id)) ?? ""));
      await this.#begin(
        replayOf(texts, warnings[0]?.ourIndex ?? 0, this.#options.fleet, this.#options.model),
      );
      await this.#showYellows();
    });
  }

  advance(minutes: number): Promise<void> {
    return this.#act(() => this.#sandbox.advanceTo(this.#sandbox.now + minutes * MINUTE));
  }

  skipToNext(): Promise<void> {
    return this.#act(async () => {
      const giveUpAt = this.#sandbox.now + DAY;
      if (!(await this.#skipToMessage(giveUpAt)) && this.#sandbox.now < giveUpAt)
        throw new Error("Nothing more is due to happen.");
    });
  }

  async #begin(scenario: Scenario): Promise<void> {
    await this.#sandbox.start(scenario, this.#options.linking);
    // At 60x the first deadline would pass while the card is read.
    this.#speed = Math.min(this.#speed, 1);
    // A message is only to be expected from a cue. Without one, the person has things to do from the first minute.
    const lastCueAt = scenario.cues.at(-1)?.at ?? scenario.startsAt;
    await this.#skipToMessage(Math.min(lastCueAt, scenario.startsAt + DAY));
  }

  /** A yellow waits for the digest, but whoever replays one wants to see it. */
  async #showYellows(): Promise<void> {
    const { services } = this.#sandbox;
    const { incidents } = await services.logs.list({ limit: MAX_OFFERS });
    const received = incidents.flatMap((incident) => {
      const warning = governingAssessment(incident);
      return warning ? [{ incidentId: incident.id, warning }] : [];
    });
    await requestCards(services, received);
    await this.#sandbox.settle();
  }

  /** Steps until Slack has a new message, and says whether it has. Looks at telemetry that change nothing are passed over. */
  async #skipToMessage(giveUpAt: Instant): Promise<boolean> {
    const sandbox = this.#sandbox;
    const said = () => sandbox.slack.messages().length;
    const before = said();
    await sandbox.settle();
    while (said() === before && sandbox.now < giveUpAt && (await sandbox.step(Number.POSITIVE_INFINITY)));
    return said() !== before;
  }

  #offerFor(incident: Incident): SandboxStatus["offers"] {
    const { id, vehicle, openedAt } = incident;
    const tca = governingAssessment(incident)?.tca;
    const known = vehicleNamed(this.#sandbox.services.fleet, vehicle) && !incident.id.startsWith("unknown-");
    if (tca === undefined || (known && openedAt < tca)) return [];
    const adopt = `Adopt ${vehicle} as a simulated copy of ${this.#options.model.name}`;
    return [{ id, label: known ? `Replay ${id} from when it was issued` : adopt }];
  }

  async #refreshHints(): Promise<void> {
    const { incidents } = await this.#sandbox.services.logs.list({ limit: MAX_OFFERS });
    const hints = {
      offers: incidents.flatMap((incident) => this.#offerFor(incident)),
      intro: explainGreen(incidents[0]) ?? this.#sandbox.scenario?.summary,
    };
    if (JSON.stringify(hints) === JSON.stringify(this.#hints)) return;
    this.#hints = hints;
    this.#changes.emit("change");
  }

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#turn.then(work).finally(() => this.#refreshHints());
    this.#turn = result.catch(() => {});
    return result;
  }

  #act<Result>(work: () => Promise<Result>): Promise<Result> {
    const count = (change: number) => {
      this.#waiting += change;
      this.#changes.emit("change");
    };
    count(1);
    return this.#inTurn(work).finally(() => count(-1));
  }

  #tick(): void {
    const since = Date.now();
    const move = () =>
      this.#sandbox.advanceTo(this.#sandbox.now + Math.min(Date.now() - since, 4 * TICK_MS) * this.#speed);
    this.#ticker = setTimeout(async () => {
      const next = this.#inTurn(move);
      await next.catch((error) => this.#sandbox.server.log.error({ err: error }, "the clock could not move"));
      if (!this.#stopped) this.#tick();
    }, TICK_MS);
  }
}
