import type { FastifyPluginAsync } from "fastify";
import type { Grants } from "./manifest.ts";
import type { SlackRefusal } from "./refusal.ts";
import type { Workspace } from "./workspace.ts";

interface Downloads {
  workspace: Workspace;
  grants: Grants;
  botToken: string;
  refused(refusal: SlackRefusal): void;
}

/**
 * Serves `url_private_download`. Without the bot's token and `files:read`, Slack sends no error: it redirects
 * to its sign-in page, so a careless client ends up with a 200 and some HTML.
 */
export const downloadRoutes =
  ({ workspace, grants, botToken, refused }: Downloads): FastifyPluginAsync =>
  async (app) => {
    function objection(authorization: string | undefined): string | undefined {
      if (!authorization) return "not_authed";
      if (authorization !== `Bearer ${botToken}`) return "invalid_auth";
      return grants.scopes.includes("files:read") ? undefined : "missing_scope";
    }

    app.get("/slack/sign-in", (_request, reply) =>
      reply.type("text/html").send("<!DOCTYPE html><title>Sign in</title><p>Sign in to see this file.</p>"),
    );

    app.get<{ Params: { id: string } }>("/slack/files/:id/*", (request, reply) => {
      const error = objection(request.headers.authorization);
      if (error) {
        refused({ method: "url_private_download", error, messages: [] });
        return reply.redirect("/slack/sign-in");
      }
      const bytes = workspace.fileBytes(request.params.id);
      return bytes ? reply.type("application/octet-stream").send(bytes) : reply.code(404).send("Not found");
    });
  };
