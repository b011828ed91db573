import { logIdOf, type Vehicle } from "../../../policy/fleet/vehicle.ts";
import { plainSpelling } from "../../../policy/runbooks/runbook.ts";
import { passesAround } from "../../jobs/monitoring/detectors.ts";
import { submit } from "../../submit.ts";
import { firstFew, type Message, messageOf } from "../../views/text.ts";
import { refusalMessage } from "../private-replies.ts";
import type { SlashCall } from "./subcommand.ts";

const RUNBOOKS_SHOWN = 20;

function listRunbooks(vehicles: Vehicle[]): Message {
  const all = new Map(vehicles.flatMap(({ runbooks = [] }) => runbooks.map((one) => [one.name, one.title])));
  if (all.size === 0)
    return messageOf(["No vehicle has a runbook. Each is a file in the fleet's runbooks folder."]);
  const lines = [...all].map(([name, title]) => {
    const having = vehicles.filter(({ runbooks }) => runbooks?.some((one) => one.name === name));
    return `\n${name}: ${title} (${firstFew(
      having.map((one) => one.name),
      12,
    ).join(", ")})`;
  });
  return messageOf(["Say “run RUNBOOK VEHICLE”, with one of these:", ...firstFew(lines, RUNBOOKS_SHOWN)]);
}

/** Puts a runbook on a card. Nothing is sent until it is approved there. */
export async function requestRunbook({ services, user, text }: SlashCall): Promise<Message> {
  const { vehicles } = services.fleet;
  // Both names can hold spaces, so the words are compared with every pair that there is. A fleet of one needs no vehicle.
  const pairs = vehicles.flatMap((vehicle) =>
    (vehicle.runbooks ?? []).map((runbook) => ({ vehicle, runbook })),
  );
  const matching = (spell: (words: string) => string) =>
    pairs.filter(({ vehicle, runbook }) =>
      [
        `${runbook.name} ${vehicle.name}`,
        `${vehicle.name} ${runbook.name}`,
        ...(vehicles.length === 1 ? [runbook.name] : []),
      ].some((words) => spell(words) === spell(text)),
    );
  const [found] =
    [matching((words) => words.toLowerCase()), matching(plainSpelling)].find(({ length }) => length === 1) ??
    [];
  if (!found) return listRunbooks(vehicles);

  const { vehicle, runbook } = found;
  const passes = await passesAround(services, vehicle, services.now());
  const input = { type: "requestRunbook", by: user, runbook: runbook.name, passes } as const;
  const { refusal, incidentId } = await submit(services, logIdOf(vehicle), input);
  return refusal
    ? refusalMessage(refusal)
    : messageOf([
        `“${runbook.title}” for ${vehicle.name} is on the card of ${incidentId}. Nothing is sent until it is approved.`,
      ]);
}
