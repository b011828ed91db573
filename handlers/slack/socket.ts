import { setTimeout as sleep } from "node:timers/promises";
import { type Logger as BoltLogger, SocketModeReceiver } from "@slack/bolt";
import { WebAPIPlatformError, type WebClient } from "@slack/web-api";
import { SECOND } from "../../physics/time.ts";

const LONGEST_WAIT_MS = 15 * SECOND;

/** How long to wait after this many failures in a row. */
export const reconnectWaitMs = (failures: number): number =>
  Math.min(SECOND * 2 ** (failures - 1), LONGEST_WAIT_MS);

/**
 * The Socket Mode connection, by which clicks and commands arrive.
 *
 * The SDK notices a dead socket and asks `apps.connections.open` for a new address. If that call fails, the SDK
 * either waits longer each time, without limit, or throws where nothing can catch it. So the call is made here, and
 * the SDK hears back only once it has succeeded.
 */
export class SlackSocket {
  readonly receiver: SocketModeReceiver;
  readonly #client: WebClient;
  readonly #logger: BoltLogger;
  readonly #stopping = new AbortController();
  #connected = false;
  #attempts = 0;

  /** `client` holds the app token. */
  constructor(client: WebClient, logger: BoltLogger) {
    this.#client = client;
    this.#logger = logger;
    const fetch = async () => Response.json(await this.#requestAddress());
    this.receiver = new SocketModeReceiver({
      appToken: client.token ?? "",
      logger,
      installerOptions: { clientOptions: { fetch, slackApiUrl: client.slackApiUrl } },
    });
    const sdk = this.receiver.client;
    sdk.on("connected", () => {
      this.#connected = true;
    });
    sdk.on("close", () => {
      // In a routine refresh, the old socket closes after the new one has opened.
      if (sdk.websocket?.isActive()) return;
      this.#connected = false;
      if (!this.#stopping.signal.aborted) logger.warn("The connection to Slack closed. Connecting again");
    });
  }

  get isConnected(): boolean {
    return this.#connected;
  }

  /** Ends the attempts to connect. The Bolt app closes the socket itself. */
  stop(): void {
    this.#stopping.abort();
  }

  async #requestAddress(): Promise<object> {
    const { signal } = this.#stopping;
    for (let failures = 1; !signal.aborted; failures++) {
      const isFirst = this.#attempts++ === 0;
      try {
        return await this.#client.apps.connections.open();
      } catch (error) {
        // A token that is wrong from the outset stops the start. Later, deadlines and commands must run on.
        if (isFirst && error instanceof WebAPIPlatformError) return error.data;
        this.#logger.warn(`Slack gave no connection, so buttons and commands do not work: ${error}`);
        await sleep(reconnectWaitMs(failures), undefined, { signal }).catch(() => undefined);
      }
    }
    // The SDK is shutting down and needs no answer.
    return new Promise(() => {});
  }
}
