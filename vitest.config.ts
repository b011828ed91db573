import { availableParallelism } from "node:os";
import { configDefaults, defineConfig } from "vitest/config";

const project = (name, include, exclude = [], isolate = true) => ({
  extends: true,
  test: { name, isolate, include: [include], exclude: [...configDefaults.exclude, ...exclude] },
});

/** These mock no module, clock or network, so their files can share a process and its loaded code. */
const CORE = "physics,policy,views,end-to-end";

/** Whole runs with a model, a pager or a webhook at the other end. They are too slow for `npm test`. */
const SLOW = "tests/end-to-end/{model,connections,webhook}.test.ts";

export default defineConfig({
  test: {
    maxWorkers: Math.min(4, availableParallelism()),
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000 } },
    projects: [
      project("core", `tests/{${CORE}}/**/*.test.ts`, [SLOW], false),
      project("slow", SLOW, [], false),
      project("product", "tests/**/*.test.ts", [`tests/{${CORE},reference,browser,services}/**`]),
      project("reference", "tests/reference/**/*.test.ts"),
      project("browser", "tests/browser/**/*.test.ts"),
      project("services", "tests/services/**/*.test.ts"),
    ],
  },
});
