import type { RescreenGaps, ScreenedApproach } from "../screening/rescreen.ts";
import { HOUR } from "../time.ts";
import type { BurnOutcome, Manoeuvre } from "./burn.ts";
import type { BurnOption } from "./planner.ts";
import type { SlotReturn } from "./return-to-slot.ts";

/** What a burn does to another approach of the same vehicle, one that has messages of its own. */
export interface SideEffect {
  id: string;
  pcBefore: number;
  outcome: BurnOutcome;
}

/** A burn, with what it does besides avoiding the approach that it was planned for. */
export interface ScreenedOption extends BurnOption {
  rescreen:
    | ({ status: "screened"; approaches: ScreenedApproach[] } & RescreenGaps)
    | { status: "not_screened"; reason: string };
  knockOns: SideEffect[];
  /** Why an engineer's own burn cannot be flown, or does not help. */
  flaw?: string;
  /** For a manoeuvre of several burns, what stopping after each of them but the last would leave. */
  ifStopped?: BurnOutcome[];
  /** A manoeuvre that reaches the target, and can still be approved and loaded if the first of these burns fails. */
  reserve?: Manoeuvre;
  returnToSlot?: SlotReturn;
  /** How it fares against what its own message leaves out. */
  checked?: {
    /** The names of the vehicle's earlier burns that were allowed for. */
    burns: string[];
    /** The outcome if those that are in doubt turn out as badly as they can. */
    worst?: BurnOutcome;
    /** The outcome by each other series of messages about the same approach. */
    series: Pick<SideEffect, "id" | "outcome">[];
  };
}

export const KP_UNKNOWN = "Kp is unknown, so an assumed Pc holds only for quiet space weather";

/** What must be said wherever a burn is called re-screened. Kp bears only on the Pc of an approach that was found. */
export function listRescreenGaps(rescreen: ScreenedOption["rescreen"]): string[] {
  if (rescreen.status !== "screened") return [];
  const { damagedEntries, kpUnknown, approaches } = rescreen;
  const entries = damagedEntries === 1 ? "entry was" : "entries were";
  return [
    ...(damagedEntries ? [`${damagedEntries} damaged catalogue ${entries} not screened`] : []),
    ...(kpUnknown && approaches.length > 0 ? [KP_UNKNOWN] : []),
  ];
}

/** Any burns, with what they do to the vehicle's approaches. */
export type ScreenedManoeuvre = Pick<ScreenedOption, "burns" | "rescreen" | "knockOns">;

/** An approach later than this after a burn leaves time for another warning and another burn. */
const NEAR = 48 * HOUR;

/** The approach that rules a burn out: red, worse than the one avoided, and too soon to be dealt with by itself. */
export function worseApproach(
  { burns, rescreen }: ScreenedManoeuvre,
  avoidedPc: number,
  redPc: number,
): ScreenedApproach | undefined {
  const approaches = rescreen.status === "screened" ? rescreen.approaches : [];
  const lastIgnitionAt = Math.max(...burns.map(({ startAt }) => startAt));
  return approaches.find(({ tca, pc }) => tca <= lastIgnitionAt + NEAR && pc >= redPc && pc > avoidedPc);
}

/** Another open approach that the burn would turn red, or make worse while it is red. */
export const harmedApproach = ({ knockOns }: ScreenedManoeuvre, redPc: number): SideEffect | undefined =>
  knockOns.find(({ pcBefore, outcome }) => outcome.pc >= redPc && outcome.pc > pcBefore);
