import { randomUUID } from "node:crypto";
import type { Pager } from "../../handlers/ports/pager.ts";
import type { Fleet } from "../../policy/fleet/fleet.ts";
import { onCallNow } from "../../policy/rota/cover.ts";
import { pagerSettings, readPaging } from "../pager/settings.ts";
import { TRIAL_WAIVER } from "../preflight.ts";
import { settingsIfValid } from "../settings.ts";
import { type CheckResult, checkFailed, checkPassed, type DoctorCheck } from "./check.ts";

async function sendTestPage(pager: Pager, fleet: Fleet): Promise<CheckResult> {
  const { refused } = await pager.page({
    key: `gonogo-test/${randomUUID()}`,
    people: onCallNow(fleet, Date.now()),
    summary: "A test page from gonogo doctor. Nothing is wrong: resolve it.",
    source: "Gonogo",
    channel: fleet.channel,
    details: {},
  });
  return refused
    ? checkFailed(
        "pager",
        refused,
        "A routing key is on the service's Integrations tab, under Events API v2.",
      )
    : checkPassed("pager", "PagerDuty took a test page. See that it rings, and resolve it there");
}

function checkAcknowledgements({ people }: Fleet): CheckResult {
  const name = "acknowledging";
  if (!process.env.PAGERDUTY_WEBHOOK_SECRET)
    return checkPassed(name, "counts in Slack only, without PAGERDUTY_WEBHOOK_SECRET");
  const unknown = people
    .filter(({ approver, pagerDutyId }) => approver && !pagerDutyId)
    .map((one) => one.name);
  return unknown.length > 0
    ? checkFailed(
        name,
        `PagerDuty's word would not count for ${unknown.join(", ")}`,
        "Give each a pagerDutyId in fleet.yaml.",
      )
    : checkPassed(name, "counts in PagerDuty too");
}

/** Only a team's own reason passes. The one that `gonogo init` writes must never make a bot look ready. */
function checkWaiver({ waive }: Fleet, name: "pager" | "heartbeat"): CheckResult[] {
  const reason = waive?.[name];
  if (!reason) return [];
  if (reason !== TRIAL_WAIVER) return [checkPassed(name, `waived: ${reason}`)];
  const fix = "Set up both as docs/paging.md describes, or give your own reasons under waive in fleet.yaml.";
  return [checkFailed(name, "there is none, which will do only for a trial", fix)];
}

/** The heartbeat is not sent from here: that would hide a bot that has died. */
export const checkPaging: DoctorCheck = async ({ fleet, options }) => {
  if (!fleet || !settingsIfValid(pagerSettings)) return [];
  const { pager, heartbeat } = readPaging();
  const beat = heartbeat
    ? [checkPassed("heartbeat", "set, and not tried: only a running bot sends it")]
    : checkWaiver(fleet, "heartbeat");
  if (!pager) return [...checkWaiver(fleet, "pager"), ...beat];
  const ringing = options.ring
    ? await sendTestPage(pager, fleet)
    : checkPassed("pager", "set, and not tried: add --ring for a test page");
  return [ringing, checkAcknowledgements(fleet), ...beat];
};
