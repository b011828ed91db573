import { DAY, type Instant, MINUTE } from "../../../physics/time.ts";
import { formatSpeed, formatUtc } from "../../../policy/figures.ts";
import { nameOf } from "../../../policy/fleet/fleet.ts";
import { readTime } from "../../../policy/fleet/read-time.ts";
import type { Vehicle } from "../../../policy/fleet/vehicle.ts";
import { findBurn, type Ledger, type LedgerBurn, listBurns } from "../../../policy/ledger/ledger.ts";
import type { Services } from "../../ports/services.ts";
import { type DecisionServices, submit } from "../../submit.ts";
import { BURN_CORRECTED, BURN_RECORDED } from "../../views/notice.ts";
import { type Message, messageOf } from "../../views/text.ts";
import { refusalMessage } from "../private-replies.ts";
import type { SlashCall } from "./subcommand.ts";

// `/gonogo burn`: lists a vehicle's burns, and records, corrects or withdraws one that was flown outside Gonogo.

type Needs = DecisionServices & Pick<Services, "notices">;

const WITHDRAW = /^withdraw #?(\d+)$/i;
const RECORD =
  /^(?:correct #?(\d+) (?:to )?)?(\d*[.,]?\d+) ?(?:m\/s)?(?: (?!confirm$)(?:at )?(.+?))?( confirm)?$/i;

const LISTED = 10;
/** The cap is for avoidance, so other burns can be over it. One this many times over has probably lost its decimal point. */
const UNLIKELY_CAPS = 5;
const UNLIKELY_AGE_DAYS = 30;

type Entry = Pick<LedgerBurn, "deltaVMps" | "endedAt">;

const describeBurn = ({ deltaVMps, endedAt }: Entry, now: Instant): string =>
  `${formatSpeed(deltaVMps)} ending ${formatUtc(endedAt, now)}`;

const describeBudget = ({ name, propulsion }: Vehicle, { spentMps }: Ledger): string =>
  `${name} has ${formatSpeed((propulsion?.budgetMps ?? 0) - spentMps)} left.`;

const describeUsage = ({ name }: Vehicle): string =>
  `Give m/s and, unless it has just ended, the time: “burn ${name} 0.25 2027-01-12 03:00”. To mend burn 3, say “burn ${name} correct 3 0.25” or “burn ${name} withdraw 3”.`;

function listMessage(vehicle: Vehicle, ledger: Ledger, now: Instant): Message {
  const lines = listBurns(ledger)
    .filter(({ flown }) => !flown?.burn.isDrag)
    .slice(-LISTED)
    .map(
      (one) =>
        `Burn ${one.number}: ${describeBurn(one, now)}${one.flown ? ` (${one.flown.incidentId})` : ""}`,
    );
  return messageOf([[describeBudget(vehicle, ledger), ...lines, describeUsage(vehicle)].join("\n")]);
}

/** Why a burn that could be true is more likely a slip. */
function findDoubt(
  { name, propulsion }: Vehicle,
  others: LedgerBurn[],
  burn: Entry,
  now: Instant,
): string | undefined {
  if (propulsion && burn.deltaVMps > UNLIKELY_CAPS * propulsion.capMps)
    return `${formatSpeed(burn.deltaVMps)} is far over ${name}'s cap of ${formatSpeed(propulsion.capMps)}`;
  if (burn.endedAt < now - UNLIKELY_AGE_DAYS * DAY) return `That is over ${UNLIKELY_AGE_DAYS} days ago`;
  const twin = others.find(
    ({ deltaVMps, endedAt }) =>
      Math.abs(endedAt - burn.endedAt) <= MINUTE && formatSpeed(deltaVMps) === formatSpeed(burn.deltaVMps),
  );
  return twin && `Burn ${twin.number} ended within a minute of that, and is the same size`;
}

async function withdraw(
  { services, user }: SlashCall<Needs>,
  vehicle: Vehicle,
  ledger: Ledger,
  number: number,
): Promise<Message> {
  const now = services.now();
  const burn = findBurn(ledger, number);
  const { refusal, state } = await submit(services, vehicle.name, { type: "withdrawBurn", by: user, number });
  if (refusal) return refusalMessage(refusal);
  const what = `burn ${number}${burn ? `, ${describeBurn(burn, now)}` : ""}`;
  await services.notices.add(
    BURN_CORRECTED,
    `${vehicle.name}: ${nameOf(services.fleet, user)} withdrew ${what}.`,
    now,
  );
  return messageOf([`Withdrawn: ${what}. ${describeBudget(vehicle, state.ledger)}`]);
}

async function record(
  { services, user, text }: SlashCall<Needs>,
  vehicle: Vehicle,
  ledger: Ledger,
): Promise<Message> {
  const now = services.now();
  const [, number, size, when, confirmed] = RECORD.exec(text) ?? [];
  const replaces = number === undefined ? undefined : Number(number);
  const old = replaces === undefined ? undefined : findBurn(ledger, replaces);
  const deltaVMps = Number(size?.replace(",", "."));
  const endedAt = when === undefined ? (old?.endedAt ?? now) : readTime(when, "utc")?.toMillis();
  if (!(deltaVMps > 0) || endedAt === undefined) return messageOf([describeUsage(vehicle)]);
  if (endedAt > now + MINUTE)
    return messageOf(["That time is in the future. Record a burn once it has been flown."]);

  const burn = { deltaVMps, endedAt };
  const others = listBurns(ledger).filter((one) => one.number !== replaces);
  const doubt = !confirmed && findDoubt(vehicle, others, burn, now);
  if (doubt)
    return messageOf([
      `${doubt}, so nothing was recorded. If it is right, say it again with “confirm” at the end.`,
    ]);

  const { refusal, state } = await submit(services, vehicle.name, {
    type: "recordBurn",
    by: user,
    ...burn,
    replaces,
  });
  if (refusal) return refusalMessage(refusal);
  const instead = old ? `, in place of ${describeBurn(old, now)}` : "";
  const line = `${vehicle.name}: ${formatSpeed(deltaVMps)} ending ${formatUtc(endedAt)}${instead}, by ${nameOf(services.fleet, user)}.`;
  await services.notices.add(old ? BURN_CORRECTED : BURN_RECORDED, line, now);
  return messageOf([
    `Recorded: ${formatSpeed(deltaVMps)}, as burn ${state.ledger.lastBurnNumber}${instead}. ${describeBudget(vehicle, state.ledger)}`,
  ]);
}

/** The call's text is what follows the vehicle's name. */
export async function answerBurn(call: SlashCall<Needs>, vehicle: Vehicle): Promise<Message> {
  const { services, text } = call;
  const { ledger } = await services.logs.state(vehicle.name);
  if (text === "") return listMessage(vehicle, ledger, services.now());
  const [, number] = WITHDRAW.exec(text) ?? [];
  return number ? withdraw(call, vehicle, ledger, Number(number)) : record(call, vehicle, ledger);
}
