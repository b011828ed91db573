import type { Instant } from "../../physics/time.ts";
import { nextContact } from "../schedule/contacts.ts";
import {
  type Command,
  commandFor,
  expectedAt,
  isInFlight,
  isUnsent,
  pathOf,
  type Sequence,
} from "./sequence.ts";

/** The command whose evidence must come before this one can leave. */
function findAwaited(sequence: Sequence, command: Command): Command | undefined {
  const { name, executeAt, passes, loadsAhead, roomAfter } = command;
  const path = sequence.stopped ? [] : pathOf(sequence);
  const isLoadedAhead = executeAt !== undefined && (!!passes || !!loadsAhead);
  const step = path.find((one) => (isLoadedAhead ? one.name === roomAfter : one.next === name));
  const earlier = step && commandFor(sequence, step);
  return earlier && (isUnsent(earlier) || isInFlight(earlier)) ? earlier : undefined;
}

/** When a waiting command should leave: at its own time, or later if the step before it is running late. */
export function expectedSendAt(sequence: Sequence, command: Command, now: Instant): Instant {
  const { proposal } = sequence;
  const earlier = findAwaited(sequence, command);
  const sendAt = earlier && isUnsent(earlier) ? expectedSendAt(sequence, earlier, now) : earlier?.sendAt;
  const readyAt = earlier && sendAt !== undefined ? expectedAt({ ...earlier, sendAt }, proposal) : now;
  return nextContact(proposal.plan, Math.max(now, command.sendAt, readyAt));
}
