import { WebAPIPlatformError, type WebClient } from "@slack/web-api";
import type { Fleet } from "../../policy/fleet/fleet.ts";
import { install } from "../sandbox/slack/manifest.ts";
import { type CheckResult, checkFailed, checkPassed, type DoctorCheck } from "./check.ts";

const REINSTALL = "Paste manifest.yml into the app's App Manifest page, and reinstall the app.";

/** Makes a call, and words its failure. `fixes` goes by Slack's error code. */
async function askSlack(
  name: string,
  call: () => Promise<CheckResult[]>,
  fix: string,
  fixes: Record<string, string> = {},
): Promise<CheckResult[]> {
  try {
    return await call();
  } catch (error) {
    if (!(error instanceof WebAPIPlatformError))
      return [
        checkFailed(
          name,
          `Slack cannot be reached: ${(error as Error).message}`,
          "Allow outgoing HTTPS to slack.com, and check SLACK_API_URL.",
        ),
      ];
    const code = error.data.error;
    return [
      checkFailed(name, `Slack says ${code}`, code === "missing_scope" ? REINSTALL : (fixes[code] ?? fix)),
    ];
  }
}

const checkBotToken = (bot: WebClient) =>
  askSlack(
    "bot token",
    async () => {
      const { team, response_metadata } = await bot.auth.test();
      const missing = install().scopes.filter((scope) => !response_metadata?.scopes?.includes(scope));
      return [
        checkPassed("bot token", `in the workspace ${team}`),
        missing.length > 0
          ? checkFailed("scopes", `the app lacks ${missing.join(", ")}`, REINSTALL)
          : checkPassed("scopes", "as in manifest.yml"),
      ];
    },
    "Copy the Bot User OAuth Token from the app's OAuth & Permissions page into SLACK_BOT_TOKEN.",
  );

/** This asks for a socket's address and opens none, so no click is taken from a running bot. */
const checkAppToken = (app: WebClient) =>
  askSlack(
    "app token",
    () => app.apps.connections.open().then(() => [checkPassed("app token", "opens Socket Mode")]),
    "On the app's Basic Information page, make an app-level token with connections:write for SLACK_APP_TOKEN.",
  );

const checkChannel = (bot: WebClient, { channel }: Fleet) =>
  askSlack(
    "channel",
    () =>
      bot.conversations
        .history({ channel, limit: 1 })
        .then(() => [checkPassed("channel", `the bot is in ${channel}`)]),
    "Check `channel` in fleet.yaml. If the channel is private, type /invite @gonogo in it.",
    { not_in_channel: "Type /invite @gonogo in the channel." },
  );

const checkGroup = (bot: WebClient, usergroup: string) =>
  askSlack(
    "approver group",
    async () => [
      checkPassed(
        "approver group",
        `members: ${(await bot.usergroups.users.list({ usergroup })).users?.length}`,
      ),
    ],
    "Check approverGroup in fleet.yaml. It is the group's ID, which begins with S.",
  );

export const checkSlack: DoctorCheck = async ({ slack: { bot, app } = {}, fleet }) => {
  const tokens = [...(app ? await checkAppToken(app) : []), ...(bot ? await checkBotToken(bot) : [])];
  if (!bot || !fleet || tokens.some(({ name, ok }) => name === "bot token" && !ok)) return tokens;
  const { approverGroup } = fleet;
  return [
    ...tokens,
    ...(await checkChannel(bot, fleet)),
    ...(approverGroup ? await checkGroup(bot, approverGroup) : []),
  ];
};
