import multipart from "@fastify/multipart";
import type { FastifyPluginAsync } from "fastify";
import { z } from "zod";
import { readContent } from "../content.ts";
import { newId } from "../identity.ts";
import { SlackError } from "../refusal.ts";
import type { Events } from "../socket/events.ts";
import { wireFile } from "../wire.ts";
import type { Workspace } from "../workspace.ts";
import { json, method } from "./method.ts";

const MAX_FILE_BYTES = 10_000_000;

const reservation = z.object({
  filename: z.string().min(1),
  length: z.coerce.number().int().min(1).max(MAX_FILE_BYTES),
  alt_txt: z.string().max(1000).optional(),
});

const completion = z.object({
  files: json.pipe(z.array(z.object({ id: z.string(), title: z.string().optional() })).min(1)),
  channel_id: z.string().optional(),
  thread_ts: z.string().optional(),
  initial_comment: z.string().optional(),
  blocks: json.optional(),
});

/** The three steps of an upload: reserve a URL, send the bytes to it, and share the file. */
export function fileUploads(workspace: Workspace, events: Events) {
  const pending = new Map<string, { name: string; altText?: string; bytes?: Buffer }>();

  function uploaded({ id, title }: { id: string; title?: string }) {
    const { name, altText, bytes } = pending.get(id) ?? {};
    if (!name || !bytes) throw new SlackError("file_not_found");
    return { file: { id, name, title: title ?? name, sizeBytes: bytes.length, altText }, bytes };
  }

  const methods = {
    "files.info": method(z.object({ file: z.string() }), (args) => {
      for (const message of workspace.publicMessages()) {
        const file = message.files?.find(({ id }) => id === args.file);
        if (file) return { file: wireFile(file, message, workspace) };
      }
      throw new SlackError("file_not_found");
    }),

    "files.getUploadURLExternal": method(reservation, (args, { host }) => {
      const id = newId("F");
      pending.set(id, { name: args.filename, altText: args.alt_txt });
      return { file_id: id, upload_url: `http://${host}/slack/upload/${id}` };
    }),

    "files.completeUploadExternal": method(completion, (args) => {
      const uploads = args.files.map(uploaded);
      const files = uploads.map(({ file }) => file);
      if (args.channel_id !== undefined) {
        workspace.requireMembership(args.channel_id);
        // Slack ignores the blocks when there is a comment.
        const comment = args.initial_comment ? { text: args.initial_comment } : { blocks: args.blocks };
        const content = comment.text || comment.blocks ? readContent(comment) : { text: "", blocks: [] };
        const bytesById = new Map(uploads.map(({ file, bytes }) => [file.id, bytes]));
        void events.posted(workspace.post({ ...content, threadTs: args.thread_ts, files }, bytesById));
      }
      for (const { id } of files) pending.delete(id);
      return { files: files.map(({ id, title }) => ({ id, title })) };
    }),
  };

  const routes: FastifyPluginAsync = async (app) => {
    await app.register(multipart, { limits: { fileSize: MAX_FILE_BYTES } });
    app.post<{ Params: { id: string } }>("/slack/upload/:id", async (request, reply) => {
      const upload = pending.get(request.params.id);
      if (!upload) return reply.code(404).send("No upload is expected here");
      upload.bytes = await (await request.file())?.toBuffer();
      return upload.bytes ? `OK - ${upload.bytes.length}` : reply.code(400).send("The form has no file");
    });
  };

  return { methods, routes };
}
