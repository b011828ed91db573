import { z } from "zod";
import { cacheHistory, unsettledOnLink } from "../../telemetry/history-cache.ts";
import type { RealLink } from "../real-link.ts";
import { alarms } from "./alarms.ts";
import { call, time, type Yamcs } from "./api.ts";
import { check } from "./check.ts";
import { lookUp, send, withdraw } from "./commands.ts";
import { latest, readHistory } from "./telemetry.ts";

/** A vehicle's link through the HTTP API of a Yamcs server. */
export function yamcsLink(yamcs: Yamcs): RealLink {
  const { instance, server, alarms: least } = yamcs.choice;
  const history = cacheHistory(
    (field, span) => readHistory(yamcs, field, span),
    unsettledOnLink(yamcs.vehicle),
    yamcs.now,
  );
  const clock = {
    name: `the clock of Yamcs instance ${instance}${server ? ` on ${server}` : ""}`,
    read: async () =>
      (await call(yamcs, `/instances/${instance}`, z.object({ missionTime: time }))).missionTime,
  };
  return {
    clock,
    acknowledges: true,
    send: (_, command) => send(yamcs, command),
    lookUp: (_, command) => lookUp(yamcs, command),
    withdraw: (_, command) => withdraw(yamcs, command),
    latest: (_, fields) => latest(yamcs, fields),
    history: (_, field, span) => history(field, span),
    alarms: least === "none" ? undefined : () => alarms(yamcs, least),
    check: () => check(yamcs, clock),
  };
}
