import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";

const GOAL = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:build-classpath";

/** The class path of what a POM names. Maven keeps the jars in its own cache, outside the project. */
export async function fetchJars(pom: string, scratchDir: string): Promise<string> {
  const file = join(scratchDir, "classpath");
  await promisify(execFile)("mvn", ["-B", "-q", "-f", pom, GOAL, `-Dmdep.outputFile=${file}`]);
  return readFile(file, "utf8");
}
