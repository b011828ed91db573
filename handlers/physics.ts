import type { Burn, BurnOutcome, Manoeuvre } from "../physics/avoidance/burn.ts";
import type { BurnLimits, BurnOption } from "../physics/avoidance/planner.ts";
import type { SlotReturn } from "../physics/avoidance/return-to-slot.ts";
import type { ScreenedManoeuvre, ScreenedOption } from "../physics/avoidance/side-effects.ts";
import type { ManoeuvreProgress, TopUpPlan } from "../physics/avoidance/top-up.ts";
import type { PossibleBurn } from "../physics/avoidance/worst-case.ts";
import type { compareWithEphemeris, EphemerisOffset } from "../physics/ephemeris/compare.ts";
import type { EphemerisSummary } from "../physics/ephemeris/ephemeris.ts";
import type { CandidateFiles, CandidateRequest } from "../physics/formats/screenable.ts";
import type { Station } from "../physics/orbit/passes.ts";
import type { Conjunction } from "../physics/probability/conjunction.ts";
import type { Risk } from "../physics/probability/risk.ts";
import type { screenFleet } from "../physics/screening/fleet-screen.ts";
import type { rescreen } from "../physics/screening/rescreen.ts";
import type { Instant, Span } from "../physics/time.ts";
import type { Replay } from "../policy/flight-rules/simulation.ts";
import type { OemText } from "./ports/ephemerides.ts";
import type { ChannelChart } from "./views/charts/channel.ts";
import type { EncounterChart } from "./views/charts/encounter.ts";
import type { HistoryChart } from "./views/charts/history.ts";
import type { ReportChart } from "./views/charts/report.ts";
import type { TimingChart } from "./views/charts/timing.ts";
import type { TradeChart } from "./views/charts/trade.ts";

/** What else a burn must keep clear of. */
export interface Surroundings {
  /** The vehicle's other open approaches. */
  neighbours: { id: string; conjunction: Conjunction }[];
  redPc: number;
  /** Element set files. Each worker keeps them in memory. */
  catalogs: string[];
  screening: Omit<Parameters<typeof rescreen>[1], "ephemeris">;
  /** Our own ephemeris, if it is current. */
  oem?: OemText;
}

export type Chart =
  | {
      kind: "encounter";
      conjunction: Conjunction;
      burns?: Burn[];
      manoeuvre?: EncounterChart["manoeuvre"];
      ourName: string;
      otherName: string;
      caveat?: string;
    }
  | ({ kind: "channel" } & ChannelChart)
  | ({ kind: "timing" } & TimingChart)
  | ({ kind: "rule" } & Replay)
  | ({ kind: "report" } & ReportChart)
  | ({ kind: "history" } & HistoryChart)
  | ({ kind: "trade"; conjunction: Conjunction; limits: BurnLimits } & Pick<TradeChart, "options">);

/** The heavy computations, which run in worker threads. */
export interface Physics {
  assess(conjunction: Conjunction): Promise<Risk>;
  /** Burns that clear this approach and all the surroundings, and those that the surroundings ruled out. */
  plan(task: {
    conjunction: Conjunction;
    limits: BurnLimits;
    surroundings: Surroundings;
  }): Promise<{ options: ScreenedOption[]; dropped: ScreenedOption[] }>;
  /** One given option against new data. */
  review(task: {
    conjunction: Conjunction;
    option: BurnOption;
    surroundings: Surroundings;
  }): Promise<ScreenedOption>;
  /** Burns that avoid nothing, against their surroundings. */
  screenBurns(task: { burns: Manoeuvre; surroundings: Surroundings }): Promise<ScreenedManoeuvre>;
  /** What would make up for a manoeuvre under way that falls short. */
  planTopUp(task: {
    conjunction: Conjunction;
    progress: ManoeuvreProgress;
    limits: BurnLimits;
    surroundings: Surroundings;
  }): Promise<TopUpPlan>;
  planReturn(task: { conjunction: Conjunction; burns: Manoeuvre; limits: BurnLimits }): Promise<SlotReturn>;
  outcome(task: { conjunction: Conjunction; burns: Burn[] }): Promise<BurnOutcome>;
  /** For each planned manoeuvre, the outcome if the possible ones turn out as badly as they can. */
  worstOutcomes(task: {
    conjunction: Conjunction;
    planned: Burn[][];
    possible: PossibleBurn[];
  }): Promise<BurnOutcome[]>;
  /** From our ephemeris where it reaches, and else from `orbit`. Undefined if neither gives a fresh orbit. */
  passes(task: {
    stations: Station[];
    oem?: OemText;
    span: Span;
    orbit: Conjunction | { catalogs: string[]; catalogId: number; notBefore: Instant };
  }): Promise<Span[] | undefined>;
  /** From the same orbits as `passes`. */
  findSunlight(task: Omit<Parameters<Physics["passes"]>[0], "stations">): Promise<Span[] | undefined>;
  /** From the decay of an element set, if the catalogue has a fresh one. */
  inferDrag(task: { catalogs: string[]; catalogId: number; notBefore: Instant }): Promise<number | undefined>;
  summariseEphemeris(oem: OemText): Promise<EphemerisSummary | { refused: string }>;
  compareWithEphemeris(
    task: { oem: OemText } & Parameters<typeof compareWithEphemeris>[1],
  ): Promise<EphemerisOffset | undefined>;
  writeCandidate(task: { oem: OemText } & CandidateRequest): Promise<CandidateFiles>;
  /** `oems` holds the current ephemerides, by catalogue number. */
  screen(
    task: { catalogs: string[]; oems?: Record<number, OemText | undefined> } & Parameters<
      typeof screenFleet
    >[1],
  ): Promise<ReturnType<typeof screenFleet>>;
  /** Reads the catalogue ahead of the first plan that needs it. */
  preload(catalogs: string[]): Promise<void>;
  /** A PNG, unless there is nothing reliable to draw. */
  chart(chart: Chart): Promise<Uint8Array | undefined>;
}
