import type { Instant } from "../../../physics/time.ts";

/** What the page shows around the chat. */
export interface SandboxStatus {
  title: string;
  /** What an empty channel says: what to do in this run, or why the bot is quiet. */
  intro?: string;
  now: Instant;
  /** A scenario's T+0. */
  startedAt?: Instant;
  /** Mission seconds in each wall second. The page runs its clock on from `now` at this rate. */
  speed: number;
  busy: boolean;
  channelName: string;
  scenarios: { name: string; title: string; summary: string }[];
  /** The page starts as the first of these. */
  people: { id: string; name: string; role: string }[];
  /** Ways to begin a fresh run from an incident of this one, shown outside the chat. */
  offers: { id: string; label: string }[];
}

/** What the page can ask of the sandbox. The message of a thrown error is shown to the user. */
export interface Controls {
  status(): SandboxStatus;
  startScenario(name: string): Promise<void>;
  dropCdm(text: string): Promise<{ ok: boolean; message: string }>;
  takeOffer(id: string): Promise<void>;
  /** 0, 1 or 60. */
  setSpeed(speed: number): void;
  advance(minutes: number): Promise<void>;
  /** Jumps to the next thing that happens. */
  skipToNext(): Promise<void>;
  /** Calls the listener when the status changes, other than by the clock running. Returns its undoing. */
  onChange(listener: () => void): () => void;
}
