import type { App } from "@slack/bolt";
import { HOUR } from "../../../physics/time.ts";
import { NOT_APPROVER } from "../../../policy/engine/decide.ts";
import { formatUtc } from "../../../policy/figures.ts";
import { isApprover, nameOf } from "../../../policy/fleet/fleet.ts";
import type { Vehicle } from "../../../policy/fleet/vehicle.ts";
import { shiftFor } from "../../../policy/rota/cover.ts";
import type { Services } from "../../ports/services.ts";
import { ownBurnMessage, planBurnMessage } from "../../views/card/burn-forms.ts";
import { rotaMessage, vehicleMessage } from "../../views/home/team.ts";
import { TAKEOVER } from "../../views/notice.ts";
import { type Message, messageOf } from "../../views/text.ts";
import { beginRule } from "../flight-rules/drafting.ts";
import { listenToPlannedBurns } from "../planned-burns.ts";
import type { Poster } from "../posting/poster.ts";
import { refusalMessage, replyPrivately, unescapeSlackText } from "../private-replies.ts";
import { answerBurn } from "./burn.ts";
import { answerCard } from "./card.ts";
import { reconcile } from "./reconcile.ts";
import { requestRunbook } from "./run.ts";
import type { SlashCall, Subcommand } from "./subcommand.ts";
import { TEAM_SUBCOMMANDS } from "./team.ts";

const MAX_TAKEOVER_H = 168;
const DEFAULT_TAKEOVER_H = 8;

/** The vehicle whose name a text begins with, and the rest of the text. A fleet of one needs no name. */
function vehicleIn({ fleet }: Services, text: string): { vehicle: Vehicle; rest: string } | undefined {
  const named = fleet.vehicles
    .filter(({ name }) => `${text} `.toLowerCase().startsWith(`${name.toLowerCase()} `))
    .sort((a, b) => b.name.length - a.name.length)[0];
  if (named) return { vehicle: named, rest: text.slice(named.name.length).trim() };
  const [only] = fleet.vehicles;
  return only && fleet.vehicles.length === 1 && text === "" ? { vehicle: only, rest: "" } : undefined;
}

const whichVehicle = ({ fleet }: Services): Message =>
  messageOf([`Name a vehicle: ${fleet.vehicles.map(({ name }) => name).join(", ")}.`]);

async function oncall({ services, user, text }: SlashCall): Promise<Message> {
  const now = services.now();
  if (text === "") return rotaMessage(services.fleet, now);
  const asked = /^take(?: over)?(?: (?:for )?(\d+(?:\.\d+)?) ?(?:h|hours?)?)?$/i.exec(text);
  const hours = asked?.[1] === undefined ? undefined : Number(asked[1]);
  if (!asked || hours === 0 || (hours ?? 0) > MAX_TAKEOVER_H) {
    return messageOf([
      `Say “oncall”, “oncall take”, or “oncall take 4h” with up to ${MAX_TAKEOVER_H} hours.`,
    ]);
  }
  if (!isApprover(services.fleet, user)) return refusalMessage(NOT_APPROVER);
  const shift = shiftFor(services.fleet, { from: now, to: now });
  const to = hours === undefined ? (shift?.to ?? now + DEFAULT_TAKEOVER_H * HOUR) : now + hours * HOUR;
  await services.takeOver({
    person: user,
    backup: shift?.backup === user ? shift.person : shift?.backup,
    from: now,
    to,
  });
  await services.notices.add(
    TAKEOVER,
    `${nameOf(services.fleet, user)} is on call until ${formatUtc(to)}.`,
    now,
  );
  return rotaMessage(services.fleet, now);
}

async function vehicle({ services, text }: SlashCall): Promise<Message> {
  const found = vehicleIn(services, text);
  if (!found) return whichVehicle(services);
  return vehicleMessage(found.vehicle, (await services.logs.state(found.vehicle.name)).ledger);
}

async function burn(call: SlashCall): Promise<Message> {
  const found = vehicleIn(call.services, call.text);
  return found ? answerBurn({ ...call, text: found.rest }, found.vehicle) : whichVehicle(call.services);
}

async function plan({ services, text }: SlashCall): Promise<Message> {
  const found = vehicleIn(services, text);
  if (found) return planBurnMessage(found.vehicle.name);
  const incident = (await services.logs.find(text.toUpperCase()))?.incident;
  return incident?.kind === "conjunction"
    ? ownBurnMessage(incident.id, incident.vehicle)
    : whichVehicle(services);
}

async function rule({ services, text }: SlashCall): Promise<Message> {
  const named = vehicleIn(services, text);
  const found = named ?? vehicleIn(services, "");
  return found ? beginRule(services, found.vehicle, named?.rest ?? text) : whichVehicle(services);
}

const SUBCOMMANDS: Record<string, Subcommand> = {
  ...TEAM_SUBCOMMANDS,
  card: { usage: "card [ID]", does: "list the yellow approaches, or post the card of one", run: answerCard },
  oncall: { usage: "oncall [take [HOURS]]", does: "who is on call, or take over", run: oncall },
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

const help = (): Message =>
  messageOf(
    Object.values(SUBCOMMANDS).flatMap(({ usage, does }) => [{ bold: `/gonogo ${usage}` }, `: ${does}\n`]),
  );

async function run({ text, ...call }: SlashCall): Promise<Message> {
  const [first = "", ...words] = text.split(/\s+/);
  const [, subcommand] = Object.entries(SUBCOMMANDS).find(([name]) => name === first.toLowerCase()) ?? [];
  return subcommand ? subcommand.run({ ...call, text: words.join(" ") }) : help();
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
