import type { Lock } from "../../policy/incident/scene.ts";
import type { Desk } from "../ports.ts";
import { submit } from "../submit.ts";
import { LOCKED, UNLOCKED } from "../views/notice.ts";
import { capital } from "../views/text.ts";

const HOW_IT_ENDS: Record<Lock["cause"], string> = {
  restored: "An approver must run /gonogo reconcile.",
  clock: "It unlocks by itself a minute after the clocks agree.",
  unchecked: "It unlocks by itself once the store has been compared with it.",
};

/** Has every open incident meet the locks as they stand. */
export async function spreadLocks(desk: Desk): Promise<void> {
  for (const logId of await desk.logs.busyLogIds()) await submit(desk, logId, { type: "tick" });
}

/** Follows each change of the locks, and each start with one in force. */
export async function tellOfLocks(desk: Desk): Promise<undefined> {
  await spreadLocks(desk);
  const locks = await desk.locks.all();
  const lines = locks.map(({ cause, reason }) => `${capital(reason)}. ${HOW_IT_ENDS[cause]}`);
  await (lines.length > 0
    ? desk.notices.add(LOCKED, lines.join("\n"), desk.now())
    : desk.notices.add(UNLOCKED, "Actions can be approved and sent again.", desk.now()));
}
