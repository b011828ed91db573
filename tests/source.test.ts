import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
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
