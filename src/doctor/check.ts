import type { WebClient } from "@slack/web-api";
import type { Logger } from "pino";
import type { Fleet } from "../../policy/fleet/fleet.ts";

export interface DoctorOptions {
  data: string;
  fleet: string;
  ring?: boolean;
}

export interface CheckResult {
  name: string;
  ok: boolean;
  detail: string;
  fix?: string;
  /** For a check that is made of each vehicle. `name` then begins with it. */
  vehicle?: string;
}

/** What a check may look at. What is absent has been reported, and the checks that need it pass over it. */
export interface Installation {
  options: DoctorOptions;
  fleet?: Fleet;
  slack?: { bot?: WebClient; app?: WebClient };
  log: Logger;
}

/** A check may throw, which counts as a problem. */
export type DoctorCheck = (installation: Installation) => Promise<CheckResult[]> | CheckResult[];

export const checkPassed = (name: string, detail: string): CheckResult => ({ name, ok: true, detail });

export const checkFailed = (name: string, detail: string, fix: string): CheckResult => ({
  name,
  ok: false,
  detail,
  fix,
});
