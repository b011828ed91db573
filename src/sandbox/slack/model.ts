import type { HomeView, MessageBlock, ModalView } from "./blocks.ts";

export interface SlackUser {
  id: string;
  name: string;
}

export interface Metadata {
  event_type: string;
  event_payload: Record<string, unknown>;
}

export interface SharedFile {
  id: string;
  name: string;
  title: string;
  sizeBytes: number;
  altText?: string;
}

/** How the channel is set up. */
export interface SlackChannel {
  isPrivate: boolean;
  /** Whether the bot has been invited. */
  isMember: boolean;
  /** Shared with another organisation, through Slack Connect. */
  isExtShared: boolean;
}

/** What a person writes. `text` is in Slack's markup, so a mention is `<@U…>`. */
export interface Remark {
  userId: string;
  text: string;
  threadTs?: string;
  file?: { name: string; bytes: Uint8Array };
}

/** Something that was posted, in its last state. */
export interface SlackMessage {
  ts: string;
  /** The person who wrote it. The bot's own messages have none. */
  user?: string;
  threadTs?: string;
  /** A reply that was also sent to the channel. */
  broadcast?: boolean;
  text: string;
  blocks: MessageBlock[];
  metadata?: Metadata;
  /** It was deleted, and is kept as a placeholder because it has replies. */
  tombstone?: boolean;
  /** The one person who sees an ephemeral message. */
  onlyFor?: string;
  files?: SharedFile[];
}

/** An open modal as Slack returns it. Every block has a `block_id`, and `hash` changes with each update. */
export interface Modal extends ModalView {
  id: string;
  hash: string;
}

/** A published Home tab. `hash` changes with each publication. */
export interface Home extends HomeView {
  id: string;
  hash: string;
}

/** Whether the bot acknowledged within Slack's three seconds. False too if it was not told. */
export interface EventAck {
  acked: boolean;
}

/** How a modal's submission ended. With `errors`, keyed by block id, the modal stays open. */
export interface Submission extends EventAck {
  errors?: Record<string, string>;
}
