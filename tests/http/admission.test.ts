import { EventEmitter, once } from "node:events";
import { fastify } from "fastify";
import { expect, test } from "vitest";
import { limitConcurrency } from "../../handlers/http/admission.ts";

test.each([
  { what: "1,000 requests", count: 1000, bytes: 1 },
  { what: "50 MB", count: 50, bytes: 1e6 },
])(
  "a route with $what in hand refuses more with a 503, and spares the other routes",
  async ({ count, bytes }) => {
    const store = new EventEmitter().setMaxListeners(0);
    const app = fastify()
      .addHook("onRequest", limitConcurrency())
      .post("/alerts", () => once(store, "free"))
      .post("/abort", async () => "stopped");
    const post = (url) =>
      app.inject({ method: "POST", url, headers: { "content-type": "text/plain" }, body: "x".repeat(bytes) });

    const held = Array.from({ length: count }, () => post("/alerts"));
    await expect.poll(() => store.listenerCount("free")).toBe(count);
    const refused = await post("/alerts");
    expect([refused.statusCode, refused.headers["retry-after"]]).toEqual([503, "5"]);
    expect(refused.json().detail).toContain("Nothing was stored");
    expect((await post("/abort")).statusCode).toBe(200);

    store.emit("free");
    await Promise.all(held);
    store.on("newListener", () => setImmediate(() => store.emit("free")));
    await expect.poll(async () => (await post("/alerts")).statusCode).toBe(200);
  },
);
