import { randomUUID } from "node:crypto";
import { HOUR, type Instant } from "../../../physics/time.ts";
import { NOT_APPROVER } from "../../../policy/engine/decide.ts";
import { formatUtc } from "../../../policy/figures.ts";
import { type Fleet, isApprover, nameOf } from "../../../policy/fleet/fleet.ts";
import { onCallUntil, shiftFor, shiftsFrom } from "../../../policy/rota/cover.ts";
import { rotaMessage } from "../../views/home/team.ts";
import { TAKEOVER } from "../../views/notice.ts";
import { type Message, messageOf, type TextPart } from "../../views/text.ts";
import { refusalMessage } from "../private-replies.ts";
import type { SlashCall } from "./subcommand.ts";

// `/gonogo oncall`: shows the rota, takes a shift over, and hands it back.

const TAKE = /^take(?: ?over)?(?: (?:for )?(\d+(?:\.\d+)?) ?(?:h|hours?)?)?$/i;
const HAND_BACK = /^(?:hand|give)?[ -]?back$/i;

const MAX_TAKEOVER_H = 168;
const DEFAULT_TAKEOVER_H = 8;

async function takeOver({ services, user }: SlashCall, hours: number | undefined): Promise<Message> {
  const now = services.now();
  const shift = shiftFor(services.fleet, { from: now, to: now });
  const before = onCallUntil(services.fleet, user, now);
  const to = hours === undefined ? (shift?.to ?? now + DEFAULT_TAKEOVER_H * HOUR) : now + hours * HOUR;
  const backup = shift?.backup === user ? shift.person : shift?.backup;
  await services.takeOver({ person: user, backup, from: now, to });

  // Their own shift may follow, so the end that is announced is read from the rota.
  const until = onCallUntil(services.fleet, user, now) ?? to;
  if (until !== before) {
    const line = `${nameOf(services.fleet, user)} is on call until ${formatUtc(until)}.`;
    await services.notices.add(TAKEOVER, line, now);
  }
  const lead = `The rota has you on call until ${formatUtc(until, now)}. To stop sooner, somebody else must take over.\n`;
  return rotaMessage(services.fleet, now, hours !== undefined && until > to ? lead : "");
}

function describeCover(fleet: Fleet, now: Instant): TextPart[] {
  const [next] = shiftsFrom(fleet, now);
  if (next && next.from <= now)
    return [{ user: next.person }, ` is on call until ${formatUtc(next.to, now)}.`];
  return [`Nobody is on call${next ? ` until ${formatUtc(next.from, now)}` : ""}.`];
}

async function handBack({ services, poster, user }: SlashCall): Promise<Message> {
  const now = services.now();
  const wasOnCall = onCallUntil(services.fleet, user, now) !== undefined;
  const hadTakeover = await services.handBack(user);
  const { fleet } = services;
  if (onCallUntil(fleet, user, now) !== undefined)
    return rotaMessage(fleet, now, "This shift is yours by the rota, so somebody else must take it over.\n");
  if (!hadTakeover) return rotaMessage(fleet, now, "You have taken over no shift, so nothing has changed.\n");
  // Whoever gets the shift back may think that they are off, so this mentions them, as no notice can.
  if (wasOnCall) {
    const news = [
      { bold: `📟 ${nameOf(fleet, user)} has handed the shift back. ` },
      ...describeCover(fleet, now),
    ];
    await poster.show(`hand-back/${randomUUID()}`, messageOf(news), { edit: false });
  }
  return rotaMessage(fleet, now, "Your takeover has ended.\n");
}

export async function answerOnCall(call: SlashCall): Promise<Message> {
  const { services, user, text } = call;
  if (text === "") return rotaMessage(services.fleet, services.now());
  const taking = TAKE.exec(text);
  const hours = taking?.[1] === undefined ? undefined : Number(taking[1]);
  if (!(taking || HAND_BACK.test(text)) || hours === 0 || (hours ?? 0) > MAX_TAKEOVER_H) {
    return messageOf([
      `Say “oncall”, “oncall take”, “oncall take 4h” with up to ${MAX_TAKEOVER_H} hours, or “oncall back”.`,
    ]);
  }
  if (!isApprover(services.fleet, user)) return refusalMessage(NOT_APPROVER);
  return taking ? takeOver(call, hours) : handBack(call);
}
