import type { KnownBlock } from "@slack/types";
import type { EventOf, IncidentEvent, NewEvent } from "../../../policy/incident/events.ts";
import type { Incident } from "../../../policy/incident/incident.ts";
import type { TextPart } from "../text.ts";

/** An event, and its incident on either side of it. */
export interface Transition<Event = IncidentEvent> {
  event: Event;
  before: Incident;
  after: Incident;
}

export interface ThreadReply {
  parts: TextPart[];
  blocks?: KnownBlock[];
  /** The buttons that answer it, for the incident at any time. It loses them once they would be different. */
  buttons?(incident: Incident): KnownBlock[];
  /** The channel sees it even though nobody is paged. */
  broadcast?: boolean;
}

export type ReplyTable = {
  [Type in NewEvent["type"]]: (turn: Transition<EventOf<Type>>) => ThreadReply | undefined;
};

export const say = (...parts: TextPart[]): ThreadReply => ({ parts });

export const silent = (): undefined => undefined;

export const by = (user: string | undefined): TextPart[] => (user ? [" by ", { user }] : []);

/** Who said no. The HTTP API can stop an action, and has no users. */
export const byOrOverHttp = (user: string | undefined): TextPart[] => (user ? by(user) : [" over HTTP"]);
