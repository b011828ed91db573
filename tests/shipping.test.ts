import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";

const read = (path) => readFileSync(path, "utf8");
const filesIn = (dir, ending) =>
  readdirSync(dir, { recursive: true })
    .filter((name) => name.endsWith(ending))
    .map((name) => join(dir, name));
const found = (text, pattern) => [...new Set([...text.matchAll(pattern)].map((match) => match[1]))];

const source = [...filesIn("handlers", ".ts"), ...filesIn("src", ".ts")]
  .filter((path) => !path.includes("sandbox"))
  .map(read)
  .join("\n");

describe("manifest.yml", () => {
  const manifest = parse(read("manifest.yml"));
  const history = ["channels:history", "groups:history"];

  test("subscribes to exactly the events that the code listens to", () => {
    const events = found(source, /app\.event\("(\w+)"/g).flatMap((name) =>
      name === "message" ? ["message.channels", "message.groups"] : name,
    );
    expect(manifest.settings.event_subscriptions.bot_events.toSorted()).toEqual(events.sort());
  });

  test("asks for exactly the scopes that the code uses", () => {
    const uses = [
      [/\.chat\.(postMessage|postEphemeral|update)\(/, ["chat:write"]],
      [/\.filesUploadV2\(/, ["files:write"]],
      [/url_private_download/, ["files:read"]],
      [/conversations\.(history|replies)\(/, history],
      [/conversations\.(info|list|members)\(/, ["channels:read", "groups:read"]],
      [/\.usergroups\./, ["usergroups:read"]],
      [/client\.users\./, ["users:read"]],
      [/\.reactions\./, ["reactions:write"]],
      [/app\.command\(/, ["commands"]],
      [/app\.event\("app_mention"/, ["app_mentions:read"]],
    ];
    const scopes = uses.flatMap(([call, needed]) => (call.test(source) ? needed : []));
    expect(manifest.oauth_config.scopes.bot.toSorted()).toEqual(scopes.sort());
  });
});

describe("the docs", () => {
  const readme = read("README.md");

  test.each(found(readme, /^npx gonogo ((?:assess|plan|drill|rule|screen) .*)$/gm))(
    "`gonogo %s` works",
    async (line) => {
      const { stdout } = await promisify(execFile)("node", ["dist/src/cli/main.js", ...line.split(" ")]);
      expect(stdout).toMatch(/CDM-0412|KESTREL-1|min_dv|58321/);
    },
  );

  test("every link leads to a file, and the README leads to every page", () => {
    const pages = filesIn("docs", ".md");
    const links = ["README.md", ...pages].flatMap((page) =>
      found(read(page), /\]\((?!https?:|#)([^)#]+)/g).map((target) => join(dirname(page), target)),
    );
    expect(links.filter((path) => !existsSync(path))).toEqual([]);
    expect(pages.filter((page) => !readme.includes(`(${page})`))).toEqual([]);
  });

  test("every link to a section leads to a heading", () => {
    const sectionsOf = (page) =>
      found(read(page), /^#+ (.*)$/gm).map((heading) =>
        heading
          .toLowerCase()
          .replace(/[^\w -]/g, "")
          .replaceAll(" ", "-"),
      );
    const broken = ["README.md", ...filesIn("docs", ".md")].flatMap((page) =>
      found(read(page), /\]\((?!https?:)([^)#]*#[^)]+)/g)
        .filter((link) => {
          const [file, section] = link.split("#");
          return !sectionsOf(file ? join(dirname(page), file) : page).includes(section);
        })
        .map((link) => `${page}: ${link}`),
    );
    expect(broken).toEqual([]);
  });

  test("every page that the code names exists", () => {
    const pages = found(source + read(".env.example"), /\b(docs\/[\w-]+\.md)/g);
    expect(pages.length).toBeGreaterThan(5);
    expect(pages.filter((page) => !existsSync(page))).toEqual([]);
  });

  test(".env.example names every setting that the code reads", () => {
    const settings = found(
      source,
      /^ +((?:GONOGO|SLACK|PAGERDUTY|NEBIUS|TAVILY|SPACE_TRACK|DATABASE|REDIS)_[A-Z_]+): /gm,
    );
    expect(settings.length).toBeGreaterThan(15);
    expect(settings.filter((name) => !read(".env.example").includes(`${name}=`))).toEqual([]);
  });
});
