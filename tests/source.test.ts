import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expect, test } from "vitest";

const sourceFiles = ["physics", "policy", "agent", "handlers", "src"].flatMap((layer) =>
  readdirSync(layer, { recursive: true })
    .filter((name) => name.endsWith(".ts"))
    .map((name) => join(layer, name)),
);

test("no two exported types share a name", () => {
  const filesByType = new Map();
  for (const file of sourceFiles) {
    const declarations = readFileSync(file, "utf8").matchAll(/^export (?:interface|type|class) (\w+)/gm);
    for (const [, name] of declarations) filesByType.set(name, [...(filesByType.get(name) ?? []), file]);
  }
  expect(filesByType.size).toBeGreaterThan(100);
  expect([...filesByType].filter(([, files]) => files.length > 1)).toEqual([]);
});

/** The lines that match, in the files of those folders under `policy`. */
const findLines = (folders, pattern) =>
  sourceFiles
    .filter((file) => folders.some((folder) => file.startsWith(join("policy", folder, "/"))))
    .flatMap((file) =>
      readFileSync(file, "utf8")
        .split("\n")
        .map((line) => `${file}: ${line}`),
    )
    .filter((line) => pattern.test(line));

const KIND_NEUTRAL = ["engine", "incident", "paging", "procedure"];

test("the engine, the lifecycle, paging and procedures name no hardware and no Pc", () => {
  expect(findLines(KIND_NEUTRAL, /heat|tank|batter|tracker|(?<![a-z])pc(?![a-z])/i)).toEqual([]);
  expect(findLines(KIND_NEUTRAL, /[a-z]Pc(?![a-z])/)).toEqual([]);
});

test("of those, only the list of kinds imports a kind", () => {
  const kinds = sourceFiles
    .filter((file) => basename(file) === "kind.ts")
    .map((file) => basename(dirname(file)));
  expect(kinds).toEqual(expect.arrayContaining(["anomaly", "conjunction"]));
  const imports = findLines(KIND_NEUTRAL, new RegExp(`from "[./]*/(${kinds.join("|")})/`));
  expect(imports.filter((line) => !line.startsWith(join("policy", "engine", "kinds.ts")))).toEqual([]);
  expect(imports).toHaveLength(kinds.length);
});
