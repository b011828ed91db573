import { randomUUID } from "node:crypto";
import websocket, { type WebSocket } from "@fastify/websocket";
import type { FastifyPluginAsync } from "fastify";
import { z } from "zod";
import { SECOND } from "../../../../physics/time.ts";
import { APP_ID, newId } from "../identity.ts";
import { json } from "../methods/method.ts";

const ACK_WITHIN_MS = 3 * SECOND;

const ackFrame = json.pipe(
  z.object({ envelope_id: z.string(), payload: z.record(z.string(), z.unknown()).default({}) }),
);

/** What the app sent back with its acknowledgement: an empty object for a bare one. */
export type AckPayload = Record<string, unknown>;

interface EnvelopeFields {
  accepts_response_payload?: boolean;
  retry_attempt?: number;
  retry_reason?: string;
}

/** The server's end of Socket Mode. */
export class SocketMode {
  readonly #tickets = new Set<string>();
  readonly #sockets = new Set<WebSocket>();
  readonly #awaitingAck = new Map<string, (payload: AckPayload) => void>();

  /** A URL that is good for one connection. */
  issueUrl(host: string): string {
    const ticket = newId("");
    this.#tickets.add(ticket);
    return `ws://${host}/slack/socket/${ticket}`;
  }

  readonly routes: FastifyPluginAsync = async (app) => {
    await app.register(websocket);
    app.get<{ Params: { ticket: string } }>(
      "/slack/socket/:ticket",
      {
        websocket: true,
        onRequest: async (request, reply) => {
          if (!this.#tickets.delete(request.params.ticket)) await reply.code(401).send("invalid_auth");
        },
      },
      (socket) => this.#greet(socket),
    );
  };

  /** Sends an envelope once, to the newest connection. Undefined if no acknowledgement came in time. */
  deliver(
    type: "events_api" | "interactive" | "slash_commands",
    payload: object,
    fields: EnvelopeFields = {},
  ) {
    const socket = [...this.#sockets].findLast(({ readyState, OPEN }) => readyState === OPEN);
    return new Promise<AckPayload | undefined>((resolve) => {
      if (!socket) return resolve(undefined);
      const id = randomUUID();
      const settle = (ack?: AckPayload) => {
        clearTimeout(timer);
        this.#awaitingAck.delete(id);
        resolve(ack);
      };
      const timer = setTimeout(settle, ACK_WITHIN_MS).unref();
      this.#awaitingAck.set(id, settle);
      socket.send(
        JSON.stringify({ envelope_id: id, type, payload, accepts_response_payload: false, ...fields }),
      );
    });
  }

  /** Cuts every connection without a word or, given a reason, asks the app to open another. */
  disconnect(reason?: "warning" | "refresh_requested" | "link_disabled"): void {
    for (const socket of this.#sockets) {
      if (reason) socket.send(JSON.stringify({ type: "disconnect", reason }));
      else socket.terminate();
    }
  }

  #greet(socket: WebSocket): void {
    this.#sockets.add(socket);
    socket.on("close", () => this.#sockets.delete(socket));
    socket.on("message", (frame) => {
      const ack = ackFrame.safeParse(String(frame)).data;
      if (ack) this.#awaitingAck.get(ack.envelope_id)?.(ack.payload);
    });
    const hello = { type: "hello", num_connections: this.#sockets.size, connection_info: { app_id: APP_ID } };
    socket.send(JSON.stringify(hello));
  }
}
