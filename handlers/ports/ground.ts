import type { Series } from "../../physics/telemetry/series.ts";
import type { Instant, Span } from "../../physics/time.ts";
import type { Delivery, TelemetrySample } from "../../policy/incident/inputs.ts";
import type { Command } from "../../policy/procedure/sequence.ts";

/** A command, with what a ground system should know of it. */
export interface OutgoingCommand extends Command {
  /** The same in every request about this command, and in none about another. */
  key: string;
  vehicle: string;
  incidentId: string;
  authorisedAt: Instant;
  /** Empty on standing authority. */
  approvers: { id: string; name: string }[];
}

export interface IncomingAlert {
  id: string;
  vehicle: string;
  summary: string;
  fault?: string | null;
  severity?: string | null;
  at?: Instant | null;
  series?: string;
  /** A channel's name, or its name in the telemetry source. */
  channel?: string | null;
  /** The query of the monitor's rule. */
  query?: string;
  /** Addresses as they came, by our word for each. */
  links?: Record<string, string | undefined>;
}

/** A ground system's alarm. Its `series` is the same for every alarm on one parameter. */
export interface GroundAlarm extends IncomingAlert {
  series: string;
  /** Its cause has gone, though the ground system still lists it. */
  isOver?: boolean;
  /** An operator has acknowledged or shelved it. */
  isSilenced?: boolean;
}

/** A way to command a vehicle that needs no person. */
export interface CommandLink {
  /** Called at most once for a command, which must leave within 30 s or never. If it throws, the outcome is unknown. */
  send(vehicle: string, command: OutgoingCommand): Promise<Delivery>;
  /** What has become of a command. It is `not_sent` only if it can no longer be sent, so one that is still waiting is `unknown`. */
  lookUp(vehicle: string, command: OutgoingCommand): Promise<Delivery>;
  /** A look-up can bring news of a command that has left, such as that it failed. */
  acknowledges?: boolean;
  /** Takes back a command if the ground system still holds it, and says what has become of it. */
  withdraw?(vehicle: string, command: OutgoingCommand): Promise<Delivery>;
}

/** Where a vehicle's telemetry is read. Each sample has the time at which it was generated on board. */
export interface TelemetrySource {
  /** The newest good readings of these channels, dated by the oldest of them. */
  latest(vehicle: string, channels: string[]): Promise<TelemetrySample | undefined>;
  history(vehicle: string, channel: string, span: Span): Promise<Series>;
  /** The alarms that the ground system lists now. One that is left out is over. */
  alarms?(): Promise<GroundAlarm[]>;
}
