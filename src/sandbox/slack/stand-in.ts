import type { FastifyPluginAsync } from "fastify";
import type { Instant } from "../../../physics/time.ts";
import { downloadRoutes } from "./downloads.ts";
import { Homes } from "./homes.ts";
import { BOT_ID, BOT_USER_ID, newId, SLASH_COMMAND, TEAM } from "./identity.ts";
import { type Grants, install, type Manifest, scopeFor } from "./manifest.ts";
import { chatMethods } from "./methods/chat.ts";
import { conversationMethods, userGroupMethods } from "./methods/conversations.ts";
import { fileUploads } from "./methods/files.ts";
import { viewMethods } from "./methods/views.ts";
import { Modals } from "./modals.ts";
import type {
  EventAck,
  Home,
  Modal,
  Remark,
  SlackChannel,
  SlackMessage,
  SlackUser,
  Submission,
} from "./model.ts";
import type { SlackRefusal } from "./refusal.ts";
import { Events } from "./socket/events.ts";
import { Interactions, type Press } from "./socket/interactions.ts";
import { SocketMode } from "./socket/socket-mode.ts";
import { type InjectedFault, type Tokens, webApiRoutes } from "./web-api.ts";
import { Workspace } from "./workspace.ts";

export { BOT_USER_ID } from "./identity.ts";
export type { Manifest } from "./manifest.ts";
export type { SlackMessage as Message } from "./model.ts";

interface StandInOptions {
  /** The mission clock, which dates the messages. */
  now: () => Instant;
  /** Where the messages are kept, so that they survive a restart. */
  file?: string;
  /** Decides what the app may call and what it hears. By default, Gonogo's own `manifest.yml`. */
  manifest?: Manifest;
}

/**
 * A Slack workspace with one channel, for an unmodified Bolt app to connect to over Socket Mode.
 * Register `routes`, and point the app's `slackApiUrl` at `/slack/api/`.
 */
export class SlackStandIn {
  readonly tokens: Tokens = { bot: newId("xoxb-"), app: newId("xapp-") };

  /** The calls and acks that Slack would have refused, or accepted only in part. Injected faults are not. */
  readonly refusals: SlackRefusal[] = [];

  /** While true, every Web API call gets a 503. An open socket stays open. */
  down = false;

  /** The members of each user group, by the group's id. There are none until some are set here. */
  readonly userGroups = new Map<string, string[]>();

  readonly #listeners = new Set<() => void>();
  readonly #faults = new Map<string, InjectedFault[]>();
  readonly #socket = new SocketMode();
  readonly #modals = new Modals(() => this.#changed());
  readonly #workspace: Workspace;
  readonly #interactions: Interactions;
  readonly #grants: Grants;
  readonly #events: Events;
  readonly #homes: Homes;

  constructor({ now, file, manifest }: StandInOptions) {
    this.#grants = install(manifest);
    this.#homes = new Homes(this.#grants.homeTab, () => this.#changed());
    this.#workspace = new Workspace(now, () => this.#changed(), file);
    this.#events = new Events(this.#workspace, this.#socket, this.#grants);
    this.#interactions = new Interactions(this.#workspace, this.#modals, this.#socket, (refusal) =>
      this.refusals.push(refusal),
    );
  }

  /** The Web API, files and the Socket Mode WebSocket, all under `/slack/`. */
  readonly routes: FastifyPluginAsync = async (app) => {
    app.removeAllContentTypeParsers();
    app.addContentTypeParser(
      "application/json",
      { parseAs: "string" },
      app.getDefaultJsonParser("error", "error"),
    );
    app.addHook("onListen", async () => {
      this.#workspace.origin = app.listeningOrigin;
    });
    const refused = (refusal: SlackRefusal) => this.refusals.push(refusal);
    const uploads = fileUploads(this.#workspace, this.#events);
    await app.register(
      downloadRoutes({
        workspace: this.#workspace,
        grants: this.#grants,
        botToken: this.tokens.bot,
        refused,
      }),
    );
    await app.register(uploads.routes);
    await app.register(this.#socket.routes);
    await app.register(
      webApiRoutes({
        tokens: this.tokens,
        takeFault: (method) => (this.down ? "unavailable" : this.#faults.get(method)?.shift()),
        scopes: this.#grants.scopes,
        scopeFor: (method) => scopeFor(method, this.channel.isPrivate),
        refused,
        methods: {
          "auth.test": () => ({ team: TEAM.domain, team_id: TEAM.id, user_id: BOT_USER_ID, bot_id: BOT_ID }),
          "apps.connections.open": (_args, { host }) => ({ url: this.#socket.issueUrl(host) }),
          ...chatMethods(this.#workspace, this.#events),
          ...conversationMethods(this.#workspace),
          ...viewMethods(this.#workspace, this.#modals, this.#homes),
          ...userGroupMethods(this.userGroups),
          ...uploads.methods,
        },
      }),
    );
  };

  /** Empties the workspace for a fresh run. The tokens, open sockets, `channel`, `userGroups` and `refusals` stay. */
  reset({ channelId, people }: { channelId: string; people: SlackUser[] }): void {
    this.#modals.reset();
    this.#homes.reset();
    this.#events.reset();
    this.#workspace.reset(channelId, people);
  }

  /** Public, unshared and with the bot in it, until these fields are changed. */
  get channel(): SlackChannel {
    return this.#workspace.channel;
  }

  /** Whether the manifest turns the Home tab on. */
  get hasHomeTab(): boolean {
    return this.#homes.enabled;
  }

  /** Changes at each reset. */
  get workspaceId(): string {
    return this.#workspace.id;
  }

  /** A copy of everything posted, in order, each in its last state. */
  messages(): SlackMessage[] {
    return JSON.parse(JSON.stringify(this.#workspace.messages));
  }

  /** The contents of a file that a message shares. */
  fileBytes(fileId: string): Buffer | undefined {
    return this.#workspace.fileBytes(fileId);
  }

  modalOf(userId: string): Modal | undefined {
    return this.#modals.of(userId);
  }

  /** The Home tab that the bot last published for this person. */
  homeOf(userId: string): Home | undefined {
    return this.#homes.of(userId);
  }

  /** Calls the listener after each change to a message or a view. Returns a function that unsubscribes. */
  onChange(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Posts a person's message, and resolves at the ack of its events. Bolt acks before its listeners run. */
  async say({ userId, text, threadTs, file }: Remark): Promise<EventAck & { ts: string }> {
    const user = this.#workspace.requirePerson(userId).id;
    if (!text.trim() && !file) throw new Error("A message needs some text or a file.");
    if (file?.bytes.length === 0) throw new Error(`${file.name} is empty.`);
    const id = newId("F");
    const files = file && [{ id, name: file.name, title: file.name, sizeBytes: file.bytes.length }];
    const contents = file && new Map([[id, Buffer.from(file.bytes)]]);
    const message = this.#workspace.post({ user, text, blocks: [], threadTs, files }, contents);
    return { ts: message.ts, ...(await this.#events.posted(message)) };
  }

  /** Deletes a message, as a workspace's admin can, and resolves at the ack of its event. */
  async deleteMessage(ts: string): Promise<EventAck> {
    const message = this.#workspace.requireMessage(ts);
    return this.#events.deleted(message, this.#workspace.delete(ts));
  }

  /** Cuts the app's sockets without a word or, given one of Slack's reasons, asks it to open another. */
  disconnect(reason?: Parameters<SocketMode["disconnect"]>[0]): void {
    this.#socket.disconnect(reason);
  }

  /** Delivers a message's events again, as Slack does up to three times when it misses an ack. */
  async redeliver(ts: string): Promise<EventAck> {
    return this.#events.retry(ts);
  }

  /** Opens the person's Home tab, and resolves at the ack. What the bot then publishes is in `homeOf`. */
  async openHome(userId: string): Promise<EventAck> {
    if (!this.hasHomeTab) throw new Error("The manifest does not set features.app_home.home_tab_enabled");
    return this.#events.homeOpened(this.#workspace.requirePerson(userId).id, this.homeOf(userId));
  }

  /** Presses a button on the person's Home tab. */
  async clickHome(press: Press): Promise<EventAck> {
    const home = this.homeOf(press.userId);
    if (!home) throw new Error(`${press.userId} has no Home tab yet`);
    return this.#interactions.clickHome(home, press);
  }

  /** Presses a button, past any confirm dialog, and resolves at the ack. Rejects if the person sees none. */
  async click({ ts, ...press }: Press & { ts: string }): Promise<EventAck> {
    const message = this.#workspace.messages.find((candidate) => candidate.ts === ts);
    if (!message) throw new Error(`There is no message ${ts}`);
    return this.#interactions.click(message, press);
  }

  /** Presses a button on an old copy of a message, as a phone that has missed an edit does. */
  clickStale({ message, ...press }: Press & { message: SlackMessage }): Promise<EventAck> {
    return this.#interactions.click(message, press);
  }

  /** Presses a button in the person's modal. */
  clickModal(press: Press): Promise<EventAck> {
    return this.#interactions.clickModal(press);
  }

  /** Submits the person's modal. `values` holds, by block id, the text typed or the option's value. */
  submit({ userId, values }: { userId: string; values: Record<string, string> }): Promise<Submission> {
    return this.#interactions.submit(userId, values);
  }

  closeModal(userId: string): Promise<void> {
    return this.#interactions.closeModal(userId);
  }

  /** Runs `/gonogo TEXT`. What the ack carries becomes a message for that person alone. */
  async command({ userId, text }: { userId: string; text: string }): Promise<EventAck> {
    if (!this.#grants.commands.includes(SLASH_COMMAND)) {
      throw new Error(`The manifest lacks ${SLASH_COMMAND}, or the commands scope`);
    }
    return this.#interactions.command(userId, text);
  }

  /** Makes the next calls of a Web API method fail. */
  failNext(method: string, fault: InjectedFault, times = 1): void {
    this.#faults.set(method, [
      ...(this.#faults.get(method) ?? []),
      ...Array<InjectedFault>(times).fill(fault),
    ]);
  }

  #changed(): void {
    for (const listener of this.#listeners) listener();
  }
}
