import { slackClient } from "../../handlers/slack/app.ts";
import { readFleet } from "../fleet/read.ts";
import { checkLinks } from "../links/check.ts";
import { createLog } from "../log.ts";
import { settingsProblems } from "../preflight.ts";
import { serveSettings, settingsIfValid } from "../settings.ts";
import { checkTelemetry } from "../telemetry/check.ts";
import { checkCatalog } from "./catalog.ts";
import {
  type CheckResult,
  checkFailed,
  checkPassed,
  type DoctorCheck,
  type DoctorOptions,
  type Installation,
} from "./check.ts";
import { checkContacts } from "./contacts.ts";
import { checkEphemerisFiles } from "./ephemerides.ts";
import { checkUnreadFiles } from "./files.ts";
import { checkModels } from "./models.ts";
import { checkPaging } from "./paging.ts";
import { checkPropulsion } from "./propulsion.ts";
import { checkSlack } from "./slack.ts";
import { checkStore } from "./store.ts";
import { checkPlaceholders, checkRota } from "./team.ts";

const checkSettings: DoctorCheck = ({ fleet }) => {
  const fix = "Settings come from the environment or .env. docs/operations.md lists them.";
  const problems = settingsProblems(fleet).map((problem) => checkFailed("settings", problem, fix));
  return problems.length > 0 ? problems : [checkPassed("settings", "complete")];
};

const CHECKS: Record<string, DoctorCheck> = {
  files: checkUnreadFiles,
  placeholders: checkPlaceholders,
  propulsion: checkPropulsion,
  settings: checkSettings,
  Slack: checkSlack,
  rota: checkRota,
  contacts: checkContacts,
  catalogue: checkCatalog,
  ephemeris: checkEphemerisFiles,
  pager: checkPaging,
  store: checkStore,
  models: checkModels,
  links: ({ fleet }) => (fleet ? checkLinks(fleet, process.env) : []),
  telemetry: ({ fleet }) => (fleet ? checkTelemetry(fleet, process.env) : []),
};

/** Each token is tried even if other settings are wrong, but never at an address that is unsafe. */
function slackClients(log: Installation["log"]): Installation["slack"] {
  const address = settingsIfValid(serveSettings.pick({ SLACK_API_URL: true }));
  const clientFor = (token: string | undefined) =>
    address && token
      ? slackClient({ botToken: token, appToken: "", apiUrl: address.SLACK_API_URL }, log)
      : undefined;
  return {
    bot: clientFor(settingsIfValid(serveSettings.pick({ SLACK_BOT_TOKEN: true }))?.SLACK_BOT_TOKEN),
    app: clientFor(settingsIfValid(serveSettings.pick({ SLACK_APP_TOKEN: true }))?.SLACK_APP_TOKEN),
  };
}

async function checkFleet(dir: string): Promise<{ fleet?: Installation["fleet"]; findings: CheckResult[] }> {
  try {
    const fleet = await readFleet(dir);
    const names = fleet.vehicles.map(({ name }) => name).join(", ");
    return { fleet, findings: [checkPassed("fleet", `${names}; version ${fleet.version}`)] };
  } catch (error) {
    const fix = "docs/fleet.md describes each file. The checks that need the fleet were not run.";
    return { findings: (error as Error).message.split("\n").map((line) => checkFailed("fleet", line, fix)) };
  }
}

/** Runs every check. None sends a command, posts in Slack or runs the bot's work. */
export async function runChecks(options: DoctorOptions): Promise<CheckResult[]> {
  const log = createLog("silent");
  const { fleet, findings } = await checkFleet(options.fleet);
  const patient = { options, fleet, slack: slackClients(log), log };
  for (const [name, check] of Object.entries(CHECKS)) {
    try {
      findings.push(...(await check(patient)));
    } catch (error) {
      findings.push(
        checkFailed(name, `not checked: ${(error as Error).message}`, "Mend that, and run this again."),
      );
    }
  }
  return findings;
}
