import type { Instant } from "../../../physics/time.ts";
import { Saved } from "../saved.ts";
import { newId } from "./identity.ts";
import type { SlackChannel, SlackMessage, SlackUser } from "./model.ts";
import { SlackError } from "./refusal.ts";

interface Contents {
  /** New at each reset, because two runs of one scenario repeat their timestamps. */
  id: string;
  channelId: string;
  people: SlackUser[];
  messages: SlackMessage[];
  lastTsMicros: number;
  filesBase64: Record<string, string>;
}

const empty = (channelId: string, people: SlackUser[]): Contents => ({
  id: newId("W"),
  channelId,
  people: people.map(({ id, name }) => ({ id, name })),
  messages: [],
  lastTsMicros: 0,
  filesBase64: {},
});

/** One channel with its people, messages and files. Every change is on disk before its method returns. */
export class Workspace {
  readonly channel: SlackChannel = { isPrivate: false, isMember: true, isExtShared: false };

  /** Where the stand-in is served, for links to its messages and files. */
  origin = "";

  readonly #saved: Saved<Contents>;
  #contents: Contents;

  constructor(
    private readonly now: () => Instant,
    private readonly changed: () => void,
    file?: string,
  ) {
    this.#saved = new Saved(file);
    this.#contents = this.#saved.get() ?? empty("", []);
  }

  get id(): string {
    return this.#contents.id;
  }

  get channelId(): string {
    return this.#contents.channelId;
  }

  get messages(): readonly SlackMessage[] {
    return this.#contents.messages;
  }

  reset(channelId: string, people: SlackUser[]): void {
    this.#contents = empty(channelId, people);
    this.#save();
  }

  person(userId: string): SlackUser | undefined {
    return this.#contents.people.find(({ id }) => id === userId);
  }

  /** For what the sandbox is asked to do in somebody's name, where a stranger is the caller's mistake. */
  requirePerson(userId: string): SlackUser {
    const person = this.person(userId);
    if (!person) throw new Error(`${userId} is not in this workspace`);
    return person;
  }

  /** To a bot that is not in it, a private channel does not exist. */
  requireChannel(channelId: string): void {
    const hidden = this.channel.isPrivate && !this.channel.isMember;
    if (!channelId || channelId !== this.channelId || hidden) throw new SlackError("channel_not_found");
  }

  requireMembership(channelId: string): void {
    this.requireChannel(channelId);
    if (!this.channel.isMember) throw new SlackError("not_in_channel");
  }

  requireMessage(ts: string): SlackMessage {
    const message = this.publicMessages().find((candidate) => candidate.ts === ts);
    if (!message) throw new SlackError("message_not_found");
    return message;
  }

  /** The messages that everyone sees, which are the only ones that the Web API can reach. */
  publicMessages(): SlackMessage[] {
    return this.messages.filter((message) => !message.onlyFor);
  }

  /** The first message of the thread that `ts` is in. */
  threadParent(ts: string): SlackMessage {
    const message = this.publicMessages().find((candidate) => candidate.ts === ts);
    if (!message) throw new SlackError("thread_not_found");
    return message.threadTs ? this.threadParent(message.threadTs) : message;
  }

  post(draft: Omit<SlackMessage, "ts">, files: ReadonlyMap<string, Buffer> = new Map()): SlackMessage {
    const threadTs = draft.threadTs ? this.threadParent(draft.threadTs).ts : undefined;
    const message = { ts: this.nextTs(), ...draft, threadTs };
    this.#contents.messages.push(message);
    for (const [id, bytes] of files) this.#contents.filesBase64[id] = bytes.toString("base64");
    this.#save();
    return message;
  }

  replace(message: SlackMessage): void {
    this.#contents.messages = this.messages.map((old) => (old.ts === message.ts ? message : old));
    this.#save();
  }

  /** Deletes a message. Gives the placeholder that takes its place if it has replies. */
  delete(ts: string): SlackMessage | undefined {
    if (this.publicMessages().some(({ threadTs }) => threadTs === ts)) {
      const tombstone = {
        ts,
        user: "USLACKBOT",
        text: "This message was deleted.",
        blocks: [],
        tombstone: true,
      };
      this.replace(tombstone);
      return tombstone;
    }
    this.#contents.messages = this.messages.filter((message) => message.ts !== ts);
    this.#save();
    return undefined;
  }

  fileBytes(id: string): Buffer | undefined {
    const base64 = this.#contents.filesBase64[id];
    return typeof base64 === "string" ? Buffer.from(base64, "base64") : undefined;
  }

  /** The mission time as a Slack timestamp, a microsecond after the last one if the clock has not moved. */
  nextTs(): string {
    const micros = Math.max(Math.floor(this.now()) * 1000, this.#contents.lastTsMicros + 1);
    this.#contents.lastTsMicros = micros;
    return `${Math.floor(micros / 1e6)}.${String(micros % 1e6).padStart(6, "0")}`;
  }

  #save(): void {
    this.#saved.set(this.#contents);
    this.changed();
  }
}
