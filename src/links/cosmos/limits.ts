import { z } from "zod";
import type { GroundAlarm } from "../../../handlers/ports/ground.ts";
import { DAY, MINUTE } from "../../../physics/time.ts";
import { detectorsFor } from "../../../policy/anomaly/detectors/run-detectors.ts";
import { channelsOf } from "../../../policy/fleet/channels.ts";
import { oneLine } from "../exchange.ts";
import { type Cosmos, read, targetOf } from "./api.ts";
import { itemOf } from "./telemetry.ts";

/** COSMOS keeps about a thousand events, and gives a hundred at a time. */
const [PAGE_SIZE, MOST_PAGES] = [100, 20];

/** An excursion that is over is still reported for this long, so one between two looks or in a restart is not lost. */
const RECENT = 10 * MINUTE;

const limitsChange = z.object({
  type: z.literal("LIMITS_CHANGE"),
  target_name: z.string(),
  packet_name: z.string(),
  item_name: z.string(),
  new_limits_state: z.string(),
  time_nsec: z.number(),
  message: z.string().nullish(),
  /** It comes from old packets that are being played back. */
  suppress_stored: z.literal(false).nullish(),
});

/** An item's newest entry into a limits state. */
interface Excursion {
  item: string;
  state: string;
  /** Its event's place in COSMOS's stream, which begins with the time in milliseconds at which it was written. */
  offset: string;
  at?: number;
  message?: string | null;
}

function alertOf(cosmos: Cosmos, { item, state, offset, at, message }: Excursion): GroundAlarm {
  const { vehicle } = cosmos;
  const name = item.replaceAll("__", " ");
  const detector = detectorsFor(vehicle).find(({ needs }) =>
    needs.some((one) => itemOf(cosmos, one) === item),
  );
  return {
    id: `cosmos:${offset}:${state}:${item}`,
    series: item,
    vehicle: vehicle.name,
    summary: oneLine(`COSMOS limits: ${message || `${name} is ${state}`}`),
    fault: detector?.fault ?? name,
    channel: channelsOf(vehicle).find((one) => itemOf(cosmos, one.name) === item)?.name,
    severity: state.startsWith("RED") ? "critical" : "warning",
    at,
  };
}

/** Gives the function that reads a vehicle's items that are out of limits, or lately were. */
export function followLimits(cosmos: Cosmos, least: "yellow" | "red"): () => Promise<GroundAlarm[]> {
  const mapped = new Set(channelsOf(cosmos.vehicle).map(({ name }) => itemOf(cosmos, name)));
  const counts = (item: string, state: string) =>
    (item.startsWith(`${targetOf(cosmos)}__`) || mapped.has(item)) &&
    (state.startsWith("RED") || (least === "yellow" && state.startsWith("YELLOW")));
  const excursions = new Map<string, Excursion>();
  let readTo = "0-0";

  async function readEvents(): Promise<void> {
    const result = z.array(z.tuple([z.string(), z.unknown()]));
    for (let pages = 0; pages < MOST_PAGES; pages += 1) {
      const page = await read(cosmos, { method: "get_limits_events", params: [readTo], result });
      for (const [offset, event] of page) {
        readTo = offset;
        const change = limitsChange.safeParse(event).data;
        if (!change) continue;
        const { new_limits_state: state, time_nsec, message } = change;
        const item = `${change.target_name}__${change.packet_name}__${change.item_name}`;
        if (counts(item, state))
          excursions.set(`${item} ${state}`, {
            item,
            state,
            offset,
            message,
            at: Math.round(time_nsec / 1e6),
          });
      }
      if (page.length < PAGE_SIZE) return;
    }
  }

  return async () => {
    // An item's state is stored before its event, so asking in this order finds the event of each that stands.
    const result = z.array(z.tuple([z.string(), z.string(), z.string(), z.string()]));
    const outOfLimits = await read(cosmos, { method: "get_out_of_limits", result });
    await readEvents();
    const standing = outOfLimits.flatMap(([target, packet, name, state]) => {
      const item = `${target}__${packet}__${name}`;
      // One whose event COSMOS no longer has is news once a day.
      const undated = { item, state, offset: `day ${Math.floor(cosmos.now() / DAY)}` };
      return counts(item, state) ? [excursions.get(`${item} ${state}`) ?? undated] : [];
    });
    const recent = [...excursions.values()].filter(
      ({ offset }) => Number.parseInt(offset, 10) > cosmos.now() - RECENT,
    );
    return [...new Set([...recent, ...standing])].map((one) => alertOf(cosmos, one));
  };
}
