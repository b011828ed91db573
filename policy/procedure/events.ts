import type { Burn } from "../../physics/avoidance/burn.ts";
import type { Instant, Span } from "../../physics/time.ts";
import type { Command, CommandStatus, ReportedBurn, StopCause } from "./sequence.ts";

export interface CommandTiming {
  commandId: string;
  sendAt: Instant;
  notAfter: Instant;
}

/** What is sent and asked once a plan is authorised, and what comes of it. */
export type ProcedureEvent =
  | { type: "StepReached"; step: string; until: Instant }
  | { type: "CheckUnreadable"; step: string }
  | { type: "StepAnswered"; step: string; holds: boolean; by?: string; value?: number }
  | { type: "CommandMoved"; commandId: string; status: CommandStatus; by?: string; reason?: string }
  | { type: "CommandHeld"; commandId: string; reason: string }
  | { type: "CommandFaulted"; commandId: string; reason: string }
  | ({ type: "CommandDeferred"; reason?: string; isLastPass: boolean } & CommandTiming)
  | { type: "PassesChanged"; passes: Span[]; timings: CommandTiming[]; bookBy?: Instant }
  | { type: "CommandLoaded"; commandId: string }
  | { type: "CommandOverdue"; commandId: string }
  | {
      type: "BurnMismatched";
      commandId: string;
      reported: ReportedBurn;
      /** Present if it goes into the ledger as a burn of its own. */
      endedAt?: Instant;
    }
  | {
      type: "BurnFlown";
      /** Absent from the events of 0.1.0, which flew one burn for each approval. */
      commandId?: string;
      burn: Burn;
      by?: string;
      /** It has left the queue on board and a later burn has flown, so it is charged as commanded. */
      unseen?: boolean;
    }
  | { type: "AbortWindowClosed" }
  | { type: "Stopped"; cause: StopCause; reason: string; by?: string; undos: Command[] }
  | { type: "Ended" };

export const changeStatus = (
  { id }: Command,
  status: CommandStatus,
  detail: { by?: string; reason?: string; page?: string[] } = {},
): ProcedureEvent => ({ type: "CommandMoved", commandId: id, status, ...detail });
