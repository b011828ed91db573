import { z } from "zod";
import { hasHeader } from "../../physics/formats/csv-table.ts";
import { type BuildRecord, TABLES, type TableName } from "../../policy/fleet/record/tables.ts";
import { validateRecord } from "../../policy/fleet/record/validate.ts";
import { parseCsv } from "./csv-file.ts";
import { listFiles, readTablesFolder } from "./folder.ts";
import { readText } from "./text-file.ts";
import { isWorkbook, readWorkbook } from "./workbook.ts";
import { readYaml } from "./yaml-file.ts";

/** The words in the name of a file or a sheet that say which table it holds. The first that fits counts. */
const WORDS: [TableName, RegExp][] = [
  ["nonconformances", /^((non)?conformances?|ncrs?|fnc)$/],
  ["measurements", /^measurements?$/],
  ["requirements", /^requirements?$/],
  ["tests", /^tests?$/],
  ["parts", /^parts?$/],
];

const COLUMNS = [...new Set(Object.values(TABLES).flatMap(({ shape }) => Object.keys(shape)))];

/** A file, or a sheet of a workbook. */
interface Source {
  where: string;
  /** The table that its name gives. */
  table?: TableName;
  /** Absent for YAML. */
  csv?: string;
}

/** What one entry of a record's folder holds. */
interface Contents {
  sources: Source[];
  /** The file itself, or those of its sheets that hold no table. */
  unread: string[];
}

function tableNamedBy(name: string): TableName | undefined {
  const words = name.toLowerCase().split(/[^a-z]+/);
  return WORDS.find(([, pattern]) => words.some((word) => pattern.test(word)))?.[0];
}

/** True of `ncrs.txt` and `Parts 2`, and not of `test reports`. */
function endsInTableName(name: string): boolean {
  const lastWord = /([a-z]+)[^a-z]*$/i.exec(name.split(".")[0] ?? "")?.[1];
  return tableNamedBy(lastWord ?? "") !== undefined;
}

/** A workbook may have a cover or a chart beside its tables. */
async function openWorkbook(file: string, path: string): Promise<Contents> {
  const sheets = await readWorkbook(path);
  const tables = sheets.filter(
    ({ name, where, csv }) => endsInTableName(name) || hasHeader(where, csv, COLUMNS),
  );
  if (tables.length === 0) throw new Error(`${path}: no sheet has the header row of a build record's table`);
  return {
    sources: tables.map((sheet) => ({ ...sheet, table: tableNamedBy(sheet.name) ?? tableNamedBy(file) })),
    unread: sheets.filter((sheet) => !tables.includes(sheet)).map(({ where }) => where),
  };
}

async function openEntry([file, path]: [string, string]): Promise<Contents> {
  const source = { where: path, table: tableNamedBy(file) };
  if (isWorkbook(file)) return openWorkbook(file, path);
  if (file.endsWith(".yaml")) return { sources: [source], unread: [] };
  if (/\.(csv|tsv|tab|txt)$/.test(file)) {
    const csv = await readText(path);
    const isProse =
      file.endsWith(".txt") &&
      !endsInTableName(file) &&
      !/\S\t.*\t/.test(csv) &&
      !hasHeader(path, csv, COLUMNS);
    return isProse ? { sources: [], unread: [path] } : { sources: [{ ...source, csv }], unread: [] };
  }
  if (/^[^.]*$|\.(json|xml|html?)$/.test(file) && endsInTableName(file))
    throw new Error(`${path}: a table is read only from CSV, .xlsx or YAML in the record's own folder`);
  return { sources: [], unread: await listFiles(path) };
}

async function readRows<Row extends z.ZodObject>({ where, csv }: Source, row: Row) {
  if (csv !== undefined) return parseCsv(where, csv, row);
  const rows = await readYaml(where, z.array(row).default([]));
  return rows.map((one, index) => ({ row: one, where: `${where}, entry ${index + 1}` }));
}

/** A source whose name gives no table holds nonconformances, as the export of an incident does. */
async function readTable<Row extends z.ZodObject>(sources: Source[], table: TableName, row: Row) {
  const read = (source: Source) =>
    readRows(source, row).catch((error: Error) => {
      if (source.table) throw error;
      const tables = Object.keys(TABLES).join(", ");
      throw new Error(`${error.message}. It was read as ${table}, because its name has none of: ${tables}`);
    });
  const holding = sources.filter((source) => (source.table ?? "nonconformances") === table);
  return (await Promise.all(holding.map(read))).flat();
}

/** Reads one vehicle's build record, and lists what else is in its folder. A table may be spread over several files. */
export async function readRecord(dir: string): Promise<{ record: BuildRecord; unread: string[] }> {
  const entries = await Promise.all([...(await readTablesFolder(dir))].map(openEntry));
  const sources = entries.flatMap((entry) => entry.sources);
  const record = validateRecord({
    parts: await readTable(sources, "parts", TABLES.parts),
    requirements: await readTable(sources, "requirements", TABLES.requirements),
    tests: await readTable(sources, "tests", TABLES.tests),
    measurements: await readTable(sources, "measurements", TABLES.measurements),
    nonconformances: await readTable(sources, "nonconformances", TABLES.nonconformances),
  });
  return { record, unread: entries.flatMap((entry) => entry.unread) };
}
