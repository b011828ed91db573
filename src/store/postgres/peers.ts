import { randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import pLimit from "p-limit";
import pg from "pg";
import type { Logger } from "pino";
import { SECOND } from "../../../physics/time.ts";
import type { Peers } from "../database.ts";

const RECONNECT_AFTER_MS = SECOND;

/** Notifications on one topic are sent at most this often. */
const GATHER_MS = 20;

/** Notifications between processes by LISTEN and NOTIFY, on a connection that is made again whenever it is lost. */
export class PostgresPeers implements Peers {
  readonly #settings: pg.ClientConfig;
  readonly #log: Logger;
  readonly #self = randomUUID();
  readonly #heard = new EventEmitter();
  readonly #untold = new Set<string>();
  /** A connection takes one query at a time. */
  readonly #inTurn = pLimit(1);
  #client: pg.Client | undefined;
  #telling: NodeJS.Timeout | undefined;
  #reconnecting: NodeJS.Timeout | undefined;
  #closed = false;

  constructor(settings: pg.ClientConfig, log: Logger) {
    this.#settings = settings;
    this.#log = log;
  }

  async connect(): Promise<void> {
    const client = new pg.Client(this.#settings);
    this.#client = client;
    client.on("error", (error) => this.#log.warn(`The other processes cannot be heard: ${error.message}`));
    client.on("notification", ({ payload = "" }) => {
      const [sender, topic = ""] = payload.split(" ");
      if (sender !== this.#self) this.#heard.emit(topic);
    });
    client.once("end", () => {
      // A try that fails ends its client too, and so calls for the next.
      if (!this.#closed)
        this.#reconnecting = setTimeout(() => this.connect().catch(() => {}), RECONNECT_AFTER_MS);
    });
    await client.connect();
    await this.#inTurn(() => client.query("listen gonogo"));
    for (const topic of this.#heard.eventNames()) this.#heard.emit(topic);
    await this.#inTurn(() => this.#flush());
  }

  tell(topic: string): void {
    this.#untold.add(topic);
    this.#telling ??= setTimeout(() => void this.#inTurn(() => this.#flush()), GATHER_MS).unref();
  }

  hear(topic: string, listener: () => void): () => void {
    this.#heard.on(topic, listener);
    return () => this.#heard.off(topic, listener);
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#reconnecting);
    await this.#inTurn(() => this.#flush());
    await this.#client?.end();
  }

  /** What cannot be sent now goes when the connection is back. */
  async #flush(): Promise<void> {
    const topics = [...this.#untold];
    this.#untold.clear();
    this.#telling = undefined;
    if (topics.length === 0) return;
    await this.#client
      ?.query("select pg_notify('gonogo', $1 || ' ' || topic) from unnest($2::text[]) as topic", [
        this.#self,
        topics,
      ])
      .catch(() => topics.map((topic) => this.#untold.add(topic)));
  }
}
