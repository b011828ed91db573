import type { EphemerisSummary } from "../../physics/ephemeris/ephemeris.ts";
import type { Vehicle } from "../../policy/fleet/vehicle.ts";

/** An OEM as it was given. A worker thread reads it, and keeps what it read by the digest. */
export interface OemText {
  digest: string;
  text: string;
}

export interface HeldEphemeris {
  oem: OemText;
  summary: EphemerisSummary;
  source: "file" | "http";
}

/** Each vehicle's own ephemeris. */
export interface Ephemerides {
  /** The newer of the fleet folder's and the one last sent. `fileProblem` says why the folder's cannot be used as it is now. */
  find(vehicle: Vehicle): Promise<{ held?: HeldEphemeris; fileProblem?: string }>;
  /** Replaces the one last sent, or says why it cannot be used and changes nothing. */
  save(vehicle: Vehicle, text: string): Promise<HeldEphemeris | { refused: string }>;
}
