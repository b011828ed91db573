import type { FastifyError, FastifyPluginAsync } from "fastify";
import { z } from "zod";
import { messageBlocks } from "../slack/blocks.ts";
import { BOT_USER_ID } from "../slack/identity.ts";
import type { SlackStandIn } from "../slack/stand-in.ts";
import { MAX_UPLOAD_BYTES, TOO_LARGE } from "./browser/upload-limit.ts";
import type { Controls } from "./controls.ts";

const MAX_ADVANCE_MIN = 7 * 24 * 60;
const MAX_TYPED_CHARS = 4000;
/** Room for the largest attachment as base64. */
const MAX_REMARK_BYTES = 1.5 * MAX_UPLOAD_BYTES;

const person = z.object({ userId: z.string() });
const typed = person.extend({
  text: z.string().max(MAX_TYPED_CHARS, `A message can have ${MAX_TYPED_CHARS} characters.`),
});
const remark = typed.extend({
  threadTs: z.string().optional(),
  file: z.object({ name: z.string().min(1).max(255), base64: z.string() }).optional(),
});
const click = person.extend({
  actionId: z.string(),
  value: z.string().optional(),
  ts: z.string(),
  blocks: messageBlocks,
});

function attachment({ name, base64 }: { name: string; base64: string }) {
  const bytes = Buffer.from(base64, "base64");
  if (bytes.length > MAX_UPLOAD_BYTES) throw new Error(TOO_LARGE);
  return { name, bytes };
}

function explain(error: FastifyError): { status: number; message: string } {
  if (error instanceof z.ZodError) return { status: 400, message: z.prettifyError(error) };
  if (error.statusCode === 413) return { status: 413, message: TOO_LARGE };
  return { status: error.statusCode ?? 422, message: error.message };
}

/** What the page's buttons post to. A failure is `{message}`, worded for the person who pressed. */
export const actionRoutes =
  (slack: SlackStandIn, controls: Controls): FastifyPluginAsync =>
  async (app) => {
    app.removeAllContentTypeParsers();
    app.addContentTypeParser(
      "application/json",
      { parseAs: "string" },
      app.getDefaultJsonParser("error", "error"),
    );
    app.addContentTypeParser("application/octet-stream", { parseAs: "buffer" }, (_request, bytes, done) =>
      done(null, bytes),
    );
    app.setErrorHandler<FastifyError>((error, request, reply) => {
      request.log.warn({ err: error }, "a sandbox action failed");
      const { status, message } = explain(error);
      return reply.code(status).send({ message });
    });

    function action<Body>(
      name: string,
      schema: z.ZodType<Body>,
      run: (body: Body) => unknown,
      bodyLimit = MAX_UPLOAD_BYTES,
    ): void {
      app.post(
        `/sandbox/${name}`,
        { bodyLimit },
        async (request) => (await run(schema.parse(request.body))) ?? {},
      );
    }

    // The page sends the blocks that it drew: the card may have been edited behind a confirm dialog.
    action("click", click, ({ ts, blocks, ...pressed }) => {
      const current = slack.messages().find((message) => message.ts === ts);
      if (!current) throw new Error("That message belongs to an earlier run.");
      return slack.clickStale({ ...pressed, message: { ...current, blocks } });
    });
    action("submit", person.extend({ values: z.record(z.string(), z.string()) }), (body) =>
      slack.submit(body),
    );
    action("modal-click", click.omit({ ts: true, blocks: true }), (pressed) => slack.clickModal(pressed));
    action("close-modal", person, ({ userId }) => slack.closeModal(userId));
    action("command", typed, (body) => slack.command(body));
    const say = ({ text, file, ...where }: z.infer<typeof remark>) =>
      slack.say({ ...where, text: asSlackText(text), file: file && attachment(file) });
    action("say", remark, say, MAX_REMARK_BYTES);
    action("home", person, ({ userId }) => slack.openHome(userId));
    action("home-click", click.omit({ ts: true, blocks: true }), (pressed) => slack.clickHome(pressed));

    action("scenario", z.object({ name: z.string() }), ({ name }) => {
      // A scenario's name can also be a path, which a browser has no business choosing.
      if (controls.status().scenarios.some((each) => each.name === name)) return controls.startScenario(name);
      throw new Error(`There is no scenario called ${name}.`);
    });
    action("cdm", z.instanceof(Buffer), (bytes) => controls.dropCdm(new TextDecoder().decode(bytes)));
    action("offer", z.object({ id: z.string() }), ({ id }) => controls.takeOffer(id));
    action("speed", z.object({ speed: z.literal([0, 1, 60]) }), ({ speed }) => controls.setSpeed(speed));
    action("advance", z.object({ minutes: z.number().positive().max(MAX_ADVANCE_MIN) }), ({ minutes }) =>
      controls.advance(minutes),
    );
    action("skip", z.object({}), () => controls.skipToNext());
  };

const BOT_MENTION = /(?<![\p{L}\p{N}_/])@gonogo(?![\p{L}\p{N}_-])/giu;

/** What a person typed, as Slack's composer sends it: markup characters escaped, and the bot's name a mention. */
const asSlackText = (typed: string): string =>
  typed
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;")
    .replace(BOT_MENTION, `<@${BOT_USER_ID}>`);
