import type { App } from "@slack/bolt";
import type { Services } from "../../ports/services.ts";
import { ownBurnMessage, planBurnMessage } from "../../views/card/burn-forms.ts";
import { vehicleMessage } from "../../views/home/team.ts";
import { defuseText, type Message, messageOf } from "../../views/text.ts";
import { beginRule } from "../flight-rules/drafting.ts";
import { listenToPlannedBurns } from "../planned-burns.ts";
import type { Poster } from "../posting/poster.ts";
import { replyPrivately, unescapeSlackText } from "../private-replies.ts";
import { answerBurn } from "./burn.ts";
import { answerCard } from "./card.ts";
import { answerNote } from "./note.ts";
import { answerOnCall } from "./on-call.ts";
import { reconcile } from "./reconcile.ts";
import { requestRunbook } from "./run.ts";
import { findVehicleIn, type SlashCall, type Subcommand, whichVehicle } from "./subcommand.ts";
import { TEAM_SUBCOMMANDS } from "./team.ts";

async function vehicle({ services, text }: SlashCall): Promise<Message> {
  const found = findVehicleIn(services.fleet, text);
  if (!found) return whichVehicle(services.fleet);
  return vehicleMessage(found.vehicle, (await services.logs.state(found.vehicle.name)).ledger);
}

async function burn(call: SlashCall): Promise<Message> {
  const found = findVehicleIn(call.services.fleet, call.text);
  return found ? answerBurn({ ...call, text: found.rest }, found.vehicle) : whichVehicle(call.services.fleet);
}

async function plan({ services, text }: SlashCall): Promise<Message> {
  const found = findVehicleIn(services.fleet, text);
  if (found) return planBurnMessage(found.vehicle.name);
  const incident = (await services.logs.find(await services.logs.spellId(text)))?.incident;
  return incident?.kind === "conjunction"
    ? ownBurnMessage(incident.id, incident.vehicle)
    : whichVehicle(services.fleet);
}

async function rule({ services, text }: SlashCall): Promise<Message> {
  const named = findVehicleIn(services.fleet, text);
  const found = named ?? findVehicleIn(services.fleet, "");
  return found ? beginRule(services, found.vehicle, named?.rest ?? text) : whichVehicle(services.fleet);
}

const SUBCOMMANDS: Record<string, Subcommand> = {
  ...TEAM_SUBCOMMANDS,
  card: { usage: "card [ID]", does: "list the yellow approaches, or post the card of one", run: answerCard },
  oncall: {
    usage: "oncall [take [HOURS] | back]",
    does: "who is on call; take over, or hand back",
    run: answerOnCall,
  },
  note: {
    usage: "note [NAME [6h] WORDS | end NUMBER]",
    does: "list, add or end mission notes",
    run: answerNote,
  },
  vehicle: { usage: "vehicle NAME", does: "its accepted defects, and what each changes", run: vehicle },
  burn: {
    usage: "burn NAME [M/S [TIME]]",
    does: "list and correct its burns, or record one flown outside Gonogo",
    run: burn,
  },
  plan: {
    usage: "plan NAME|INCIDENT",
    does: "enter a planned burn, or your own avoidance burn for an approach",
    run: plan,
  },
  rule: { usage: "rule NAME [WORDS]", does: "its flight rules, or describe a new one", run: rule },
  run: {
    usage: "run RUNBOOK VEHICLE",
    does: "put one of the team's runbooks on a card",
    run: requestRunbook,
  },
  reconcile: { usage: "reconcile", does: "check a restored store, and unlock commanding", run: reconcile },
};

const ALIASES = new Map([
  ["on-call", "oncall"],
  ["notes", "note"],
  ["incident", "incidents"],
]);

const help = (lead = ""): Message =>
  messageOf([
    lead,
    ...Object.values(SUBCOMMANDS).flatMap(({ usage, does }) => [{ bold: `/gonogo ${usage}` }, `: ${does}\n`]),
  ]);

async function run({ text, ...call }: SlashCall): Promise<Message> {
  const [first = "", ...words] = text.split(/\s+/);
  const wanted = ALIASES.get(first.toLowerCase()) ?? first.toLowerCase();
  if (wanted === "" || wanted === "help") return help();
  const [, subcommand] = Object.entries(SUBCOMMANDS).find(([name]) => name === wanted) ?? [];
  if (subcommand) return subcommand.run({ ...call, text: words.join(" ") });
  return help(
    `Unknown command “${defuseText(first, 40)}”, so nothing was done. To approve, reject or abort, use the card's buttons.\n\n`,
  );
}

export function listenToSlash(app: App, services: Services, poster: Poster): void {
  listenToPlannedBurns(app, services);
  app.command("/gonogo", async ({ ack, command, client }) => {
    const asker = { user: command.user_id, channel: command.channel_id };
    // The answer is posted in the channel that it was asked in, and the bot may be in no other.
    if (asker.channel !== services.fleet.channel)
      return ack({ text: `Ask me in <#${services.fleet.channel}>.` });
    await ack();
    const call = { services, poster, user: asker.user, text: unescapeSlackText(command.text) };
    const reply = await run(call).catch((error: unknown) => {
      services.log.error({ err: error }, "a slash command failed");
      return messageOf([
        "That failed. If it was to change something, check whether it did before you try again.",
      ]);
    });
    await replyPrivately(client, asker, reply);
  });
}
