import type { Instant, Span } from "../../physics/time.ts";

export const MAX_MISSION_NOTE = 2000;

/** The end of a note that stands until somebody ends it. */
export const UNTIL_ENDED: Instant = Date.UTC(9999, 0, 1);

/** What operators know and no schema holds. Only one that was added in Slack has a number and an author. */
export interface MissionNote extends Span {
  vehicle: string;
  text: string;
  number?: number;
  by?: string;
}
