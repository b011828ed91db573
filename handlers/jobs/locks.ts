import type { Lock } from "../../policy/incident/context.ts";
import type { Services } from "../ports/services.ts";
import { type DecisionServices, submit } from "../submit.ts";
import { LOCKED, UNLOCKED } from "../views/notice.ts";
import { capitalise } from "../views/text.ts";

type Needs = DecisionServices & Pick<Services, "locks" | "notices">;

const HOW_IT_ENDS: Record<Lock["cause"], string> = {
  restored: "An approver must run /gonogo reconcile.",
  clock: "It unlocks by itself a minute after the clocks agree.",
  unchecked: "It unlocks by itself once the store has been compared with it.",
};

/** Runs every open incident against the current locks, which stops any sequence that they forbid. */
export async function applyLocksToIncidents(services: Needs): Promise<void> {
  for (const logId of await services.logs.busyLogIds()) await submit(services, logId, { type: "tick" });
}

/** Runs whenever a lock changes, and when the bot starts with a lock in force. */
export async function announceLocks(services: Needs): Promise<undefined> {
  await applyLocksToIncidents(services);
  const locks = await services.locks.all();
  const lines = locks.map(({ cause, reason }) => `${capitalise(reason)}. ${HOW_IT_ENDS[cause]}`);
  await (lines.length > 0
    ? services.notices.add(LOCKED, lines.join("\n"), services.now())
    : services.notices.add(UNLOCKED, "Actions can be approved and sent again.", services.now()));
}
