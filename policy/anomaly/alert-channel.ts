import { type Channel, channelsOf, fillVehicle, findChannel } from "../fleet/channels.ts";
import type { Vehicle } from "../fleet/vehicle.ts";
import type { Incident } from "../incident/incident.ts";
import { plainSpelling, subjectOf } from "../runbooks/runbook.ts";
import { detectorsFor } from "./detectors/run-detectors.ts";
import type { Alert } from "./fault.ts";

// Which telemetry channel a fault is about.

/** What an alert says that could point to a channel. */
interface Clues {
  channel?: string;
  /** The query of the monitor's rule. */
  query?: string;
  fault?: string;
  summary: string;
}

const onlyOne = (channels: Channel[]): Channel | undefined =>
  channels.length === 1 ? channels[0] : undefined;

/** A text's words between spaces, so that "WheelRpm_high" contains " wheel rpm ". */
const spaced = (text: string): string =>
  ` ${text
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join(" ")} `;

/** A channel's own names, and its source both whole and without its labels. */
function namesOf(vehicle: Vehicle, { name, aliases, source }: Channel): string[] {
  const filled = source && fillVehicle(source, vehicle);
  return [name, ...aliases, ...(filled ? [filled, filled.replace(/\{.*\}$/s, "")] : [])];
}

/**
 * The channel that an alert names, or that its rule reads. Failing that, the one that its words mention, which is a
 * guess. Clues that fit two channels equally give neither.
 */
export function findAlertChannel(vehicle: Vehicle, clues: Clues): Alert["channel"] {
  const channels = channelsOf(vehicle).map((one) => ({ ...one, names: namesOf(vehicle, one) }));
  const having = (fits: (name: string) => boolean) =>
    onlyOne(channels.filter(({ names }) => names.some(fits)));
  const named = (given?: string) =>
    given ? having((name) => plainSpelling(name) === plainSpelling(given)) : undefined;
  const metrics = new Set(clues.query?.replace(/\{[^}]*\}/g, " ").match(/[\w:]+/g));
  const certain = named(clues.channel) ?? named(clues.fault) ?? having((name) => metrics.has(name));
  if (certain) return { name: certain.name, isGuess: false };

  const text = spaced(`${clues.fault ?? ""} ${clues.summary}`);
  const lengths = channels.map(({ names, says }) =>
    Math.max(0, ...[...names, says].map(spaced).map((words) => (text.includes(words) ? words.length : 0))),
  );
  const longest = Math.max(1, ...lengths);
  const mentioned = onlyOne(channels.filter((_, index) => lengths[index] === longest));
  return mentioned && { name: mentioned.name, isGuess: true };
}

/** The channel of an incident: its runbook's condition, or else its alert's, or else the first that its detector needs. */
export function channelOfIncident(
  vehicle: Vehicle | undefined,
  { subject, fault }: Incident<"anomaly">,
): Channel | undefined {
  if (!vehicle) return undefined;
  const name =
    vehicle.runbooks?.find((one) => subjectOf(one) === subject)?.when.telemetry?.field ??
    (fault.renewed?.alert ?? fault.alerts[0])?.channel?.name ??
    detectorsFor(vehicle).find((one) => one.fault === fault.name)?.needs[0];
  return name === undefined ? undefined : findChannel(vehicle, name);
}
