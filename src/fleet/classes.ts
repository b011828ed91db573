import { basename, extname } from "node:path";
import { quoted } from "../../physics/formats/text.ts";
import { readFolder } from "./folder.ts";
import { parseYaml, type YamlFile, type YamlSource } from "./yaml-file.ts";

// A vehicle with `class: NAME` takes its keys from `classes/NAME.yaml`, and overrides them key by key.

type Mapping = Record<PropertyKey, unknown>;

/** The files under `classes/`, by their names in lower case. */
type Classes = Map<string, YamlFile>;

/** No two vehicles can share these. */
const OWN_KEYS = ["name", "catalogId"];

const isMapping = (value: unknown): value is Mapping =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export async function readClasses(dir: string | undefined): Promise<Classes> {
  const classes: Classes = new Map();
  for (const [name, path] of await readFolder(dir)) {
    if (!name.endsWith(".yaml")) continue;
    const file = await parseYaml(path);
    const { contents } = file;
    if (!isMapping(contents))
      throw new Error(`${file.locate([])}: expected a vehicle's keys, such as massKg: 50`);
    const own = OWN_KEYS.find((key) => key in contents);
    if (own) throw new Error(`${file.locate([own])}: ${own}: belongs in each vehicle's own file`);
    classes.set(name.replace(/\.yaml$/, ""), file);
  }
  return classes;
}

const nameOf = ({ path }: YamlFile): string => basename(path, extname(path)).normalize();

/** A file's class, that class's own class, and so on. */
function ancestorsOf(file: YamlFile, classes: Classes, seen: YamlFile[] = []): YamlFile[] {
  const name = isMapping(file.contents) ? file.contents.class : undefined;
  if (name === undefined) return [];
  const refuse = (problem: string) => new Error(`${file.locate(["class"])}: class: ${problem}`);
  if (typeof name === "object") throw refuse("expected the name of one file under classes/");
  const parent = classes.get(String(name).trim().toLowerCase());
  if (!parent) {
    const known = [...classes.values()].map(nameOf).join(", ") || "none";
    throw refuse(`no file under classes/ is named ${quoted(String(name))}. There are: ${known}`);
  }
  if (seen.includes(parent)) throw refuse(`${nameOf(parent)} would be its own class`);
  return [parent, ...ancestorsOf(parent, classes, [...seen, parent])];
}

/** One file's value for a key. */
interface Layer {
  file: YamlFile;
  value: unknown;
}

/**
 * The layers that make up a value, the vehicle's first. Mappings add to each other. Anything else stands alone, and
 * so does a mapping of another `kind`, whose keys mean other things.
 */
function layersInForce(layers: Layer[]): Layer[] {
  const kindOf = ({ value }: Layer) => (isMapping(value) ? value.kind?.toString().toLowerCase() : undefined);
  const kind = layers.map(kindOf).find(Boolean);
  const end = layers.findIndex((layer) => !isMapping(layer.value) || (kindOf(layer) ?? kind) !== kind);
  return end < 0 ? layers : layers.slice(0, Math.max(1, end));
}

const layersUnder = (layers: Layer[], key: PropertyKey): Layer[] =>
  layersInForce(
    layers.flatMap(({ file, value }) =>
      isMapping(value) && Object.hasOwn(value, key) ? { file, value: value[key] } : [],
    ),
  );

/** A key that is written as `null` is dropped. One that is left empty stays, to be reported as a slip. */
function merge(layers: Layer[], keys: string[]): unknown {
  if (layers.length === 1) return layers[0]?.value;
  const names = new Set(layers.toReversed().flatMap(({ value }) => Object.keys(value as Mapping)));
  const entries = [...names].flatMap((name) => {
    const under = layersUnder(layers, name);
    return under[0]?.file.saysNull([...keys, name]) ? [] : [[name, merge(under, [...keys, name])]];
  });
  return Object.fromEntries(entries);
}

/** The file that gives a value, or the nearest thing that holds it. */
function findAuthor(layers: Layer[], [key, ...rest]: PropertyKey[]): YamlFile | undefined {
  const under = key === undefined ? [] : layersUnder(layers, key);
  return under.length > 0 ? findAuthor(under, rest) : layers[0]?.file;
}

/** A vehicle's file laid over its classes, which are listed from its own outward. */
export function applyClasses(
  vehicle: YamlFile,
  classes: Classes,
): { source: YamlSource; used: { name: string; path: string }[] } {
  const ancestors = ancestorsOf(vehicle, classes);
  if (ancestors.length === 0) return { source: vehicle, used: [] };
  const layers = [vehicle, ...ancestors].map((file) => ({ file, value: file.contents }));
  const { class: _, ...contents } = merge(layers, []) as Mapping;
  const locate = (keys: PropertyKey[]) => (findAuthor(layers, keys) ?? vehicle).locate(keys);
  return {
    source: { path: vehicle.path, contents, locate },
    used: ancestors.map((file) => ({ name: nameOf(file), path: file.path })),
  };
}
