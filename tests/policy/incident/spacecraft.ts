import { type Burn, burnEnd } from "../../../physics/avoidance/burn.ts";
import { type Instant, MINUTE, SECOND } from "../../../physics/time.ts";
import type { Command } from "../../../policy/procedure/sequence.ts";

export interface Uplinked {
  command: Command;
  sentAt: Instant;
}

const UPLINK = MINUTE;

const runsAt = ({ command, sentAt }: Uplinked): Instant => Math.max(sentAt + UPLINK, command.executeAt ?? 0);

/** What really happens on board, whatever the log believes. It knows only the commands that reached it. */
export class Spacecraft {
  uplinked: Uplinked[] = [];
  readonly #coldBed: boolean;

  constructor(coldBed: boolean) {
    this.#coldBed = coldBed;
  }

  /** When the first undo that followed a command arrived. */
  undoneAt(step: Uplinked): Instant {
    const later = this.uplinked.slice(this.uplinked.indexOf(step));
    return (
      (later.find(({ command }) => command.undoes === step.command.id)?.sentAt ?? Number.POSITIVE_INFINITY) +
      UPLINK
    );
  }

  /** The burns that have ignited. They are too short to cut. */
  fired(now: Instant): (Burn & { id: string })[] {
    return this.uplinked.flatMap((one) => {
      const { id, evidence } = one.command;
      const startAt = runsAt(one);
      return evidence.kind === "burn" && startAt <= now && startAt < this.undoneAt(one)
        ? [{ ...evidence.burn, startAt, id }]
        : [];
    });
  }

  telemetry(now: Instant): Record<string, number> {
    const last = this.fired(now).findLast((burn) => burnEnd(burn) <= now);
    const values = {
      heaterOn: 0,
      burnLoaded: 0,
      lastBurnAt: last?.startAt ?? 0,
      lastBurnMps: last?.deltaVMps.t ?? 0,
    };
    for (const one of this.uplinked) {
      const { evidence, name, takesS } = one.command;
      if (now < one.sentAt + UPLINK || this.undoneAt(one) <= now) continue;
      if (name === "preheat" && runsAt(one) <= now && (last?.startAt ?? 0) < runsAt(one)) values.heaterOn = 1;
      const over = runsAt(one) + takesS * SECOND <= now;
      if (evidence.kind === "burn") values.burnLoaded += Number(!over);
      else if (over && !(name === "preheat" && this.#coldBed))
        values[evidence.field] = evidence.atLeast ?? evidence.atMost;
    }
    return values;
  }
}
