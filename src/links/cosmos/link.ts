import { z } from "zod";
import { cacheHistory, unsettledOnLink } from "../../telemetry/history-cache.ts";
import { exchange } from "../exchange.ts";
import { attempt, checkClock, type RealLink } from "../real-link.ts";
import type { Cosmos } from "./api.ts";
import { check } from "./check.ts";
import { lookUp, send } from "./commands.ts";
import { followLimits } from "./limits.ts";
import { latest, readHistory } from "./telemetry.ts";

/** A vehicle's link through the JSON-RPC API of an OpenC3 COSMOS server. */
export function cosmosLink(cosmos: Cosmos): RealLink {
  const { vehicle, choice, settings, now } = cosmos;
  const history = cacheHistory(
    (channel, span) => readHistory(cosmos, channel, span),
    unsettledOnLink(vehicle),
    now,
  );
  const alarms = choice.alarms === "none" ? undefined : followLimits(cosmos, choice.alarms);
  const clock = {
    name: `the clock behind ${settings.prefix}_URL`,
    async read() {
      const reply = z.object({ now_nsec: z.number() });
      const time = await exchange({
        peer: "COSMOS",
        url: `${settings.url}/openc3-api/time`,
        headers: {},
        reply,
      });
      return time.now_nsec / 1e6;
    },
  };
  const checkLimits = (read: NonNullable<typeof alarms>) =>
    attempt(
      "limits",
      async () => `${(await read()).length} out of limits now or lately`,
      "Give the account the tlm permission, or set link.alarms to none.",
    );
  return {
    clock,
    send: (_, command) => send(cosmos, command),
    lookUp,
    latest: (_, channels) => latest(cosmos, channels),
    history: (_, channel, span) => history(channel, span),
    alarms,
    check: () => check(cosmos, () => [checkClock(clock, now), ...(alarms ? [checkLimits(alarms)] : [])]),
  };
}
