import type { EnvelopedEvent } from "@slack/bolt";
import type { AppHomeOpenedEvent, AppMentionEvent, MessageEvent } from "@slack/types";
import { APP_ID, BOT_USER_ID, newId, TEAM } from "../identity.ts";
import type { Grants } from "../manifest.ts";
import type { EventAck, Home, SlackMessage } from "../model.ts";
import { wireMessage, wireView } from "../wire.ts";
import type { Workspace } from "../workspace.ts";
import type { SocketMode } from "./socket-mode.ts";

const MAX_RETRIES = 3;

type Event = MessageEvent | AppMentionEvent | AppHomeOpenedEvent;
type Callback = EnvelopedEvent<Event>;

const withheld = ({ id }: { id: string }) => ({ id, mode: "file_access", file_access: "check_file_info" });

/** The Events API: tells the app of what its manifest subscribes to, and of nothing else. */
export class Events {
  readonly #sent = new Map<string, { callbacks: Callback[]; retries: number }>();

  constructor(
    private readonly workspace: Workspace,
    private readonly socket: SocketMode,
    private readonly grants: Grants,
  ) {}

  /** Announces a new message. As in Slack, the app hears of its own too. */
  posted(message: SlackMessage): Promise<EventAck> {
    const event = this.#messageEvent(message);
    const callbacks = this.#inChannel(this.#messageSubscription(), this.#broadcast(message) ?? event);
    if (message.user && message.text.includes(`<@${BOT_USER_ID}>`)) {
      const { subtype: _subtype, channel_type: _channelType, ...mention } = event;
      callbacks.push(...this.#inChannel("app_mention", { ...mention, type: "app_mention" }));
    }
    this.#sent.set(message.ts, { callbacks, retries: 0 });
    return this.#deliver(callbacks);
  }

  edited(before: SlackMessage, after: SlackMessage): Promise<EventAck> {
    const event: Event = {
      type: "message",
      subtype: "message_changed",
      hidden: true,
      ...this.#place(this.workspace.nextTs()),
      message: this.#messageEvent(after),
      previous_message: this.#messageEvent(before),
    };
    return this.#deliver(this.#inChannel(this.#messageSubscription(), event));
  }

  /** A message that has replies is changed into a `tombstone`. Any other is announced as deleted. */
  deleted(message: SlackMessage, tombstone: SlackMessage | undefined): Promise<EventAck> {
    if (tombstone) return this.edited(message, tombstone);
    const event: Event = {
      type: "message",
      subtype: "message_deleted",
      hidden: true,
      ...this.#place(this.workspace.nextTs()),
      deleted_ts: message.ts,
      previous_message: this.#messageEvent(message),
    };
    return this.#deliver(this.#inChannel(this.#messageSubscription(), event));
  }

  homeOpened(userId: string, home: Home | undefined): Promise<EventAck> {
    const event: Event = {
      type: "app_home_opened",
      user: userId,
      channel: `D${userId.slice(1)}`,
      tab: "home",
      view: home && wireView(home),
      event_ts: this.workspace.nextTs(),
    };
    return this.#deliver(this.#callbacks("app_home_opened", event));
  }

  /** Sends a message's events again: the same `event_id` in a new envelope. */
  retry(ts: string): Promise<EventAck> {
    const sent = this.#sent.get(ts);
    if (!sent) throw new Error(`No event was sent for message ${ts}`);
    if (sent.retries === MAX_RETRIES) throw new Error(`Slack retries an event only ${MAX_RETRIES} times`);
    return this.#deliver(sent.callbacks, ++sent.retries);
  }

  reset(): void {
    this.#sent.clear();
  }

  #messageSubscription(): string {
    return this.workspace.channel.isPrivate ? "message.groups" : "message.channels";
  }

  #place(ts: string) {
    const { channelId, channel } = this.workspace;
    return {
      ts,
      event_ts: ts,
      channel: channelId,
      channel_type: channel.isPrivate ? "group" : "channel",
    } as const;
  }

  #messageEvent(message: SlackMessage) {
    const event = { ...wireMessage(message, this.workspace), ...this.#place(message.ts) };
    if (message.tombstone) return event as typeof event & { subtype: undefined };
    // In a Slack Connect channel, an event gives only a file's id. The rest must be asked for.
    if (this.workspace.channel.isExtShared) Object.assign(event, { files: event.files?.map(withheld) });
    const subtype = message.files ? "file_share" : undefined;
    return subtype ? ({ ...event, subtype } as const) : { ...event, subtype };
  }

  /** A reply that was also sent to the channel carries the first message of its thread. */
  #broadcast(message: SlackMessage): Event | undefined {
    if (!message.broadcast || !message.threadTs) return undefined;
    const parent = this.workspace.threadParent(message.threadTs);
    const replies = this.workspace.publicMessages().filter(({ threadTs }) => threadTs === parent.ts);
    const users = [...new Set(replies.map(({ user }) => user ?? BOT_USER_ID))];
    const root = {
      ...this.#messageEvent(parent),
      subtype: undefined,
      thread_ts: parent.ts,
      latest_reply: message.ts,
      reply_count: replies.length,
      reply_users: users,
      reply_users_count: users.length,
    };
    return { ...this.#messageEvent(message), subtype: "thread_broadcast", client_msg_id: newId(""), root };
  }

  #inChannel(subscription: string, event: Event): Callback[] {
    return this.workspace.channel.isMember ? this.#callbacks(subscription, event) : [];
  }

  #callbacks(subscription: string, event: Event): Callback[] {
    if (!this.grants.events.includes(subscription)) return [];
    const installation = { enterprise_id: null, team_id: TEAM.id, user_id: BOT_USER_ID, is_bot: true };
    return [
      {
        type: "event_callback",
        token: "deprecated",
        team_id: TEAM.id,
        api_app_id: APP_ID,
        event,
        event_id: newId("Ev"),
        event_time: Math.floor(Number(event.event_ts)),
        authorizations: [{ ...installation, is_enterprise_install: false }],
        is_ext_shared_channel: this.workspace.channel.isExtShared,
      },
    ];
  }

  async #deliver(callbacks: Callback[], retries = 0): Promise<EventAck> {
    const envelope = { retry_attempt: retries, retry_reason: retries > 0 ? "timeout" : "" };
    const acks = await Promise.all(callbacks.map((one) => this.socket.deliver("events_api", one, envelope)));
    return { acked: acks.length > 0 && !acks.includes(undefined) };
  }
}
