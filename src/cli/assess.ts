import { Command } from "commander";
import type { Cdm } from "../../physics/formats/cdm/cdm.ts";
import { conjunctionOf } from "../../physics/formats/cdm/conjunction.ts";
import { type HardBodyRadius, hardBodyRadius } from "../../physics/probability/hard-body-radius.ts";
import { assessRisk, levelOf, type Risk } from "../../physics/probability/risk.ts";
import { iso } from "../../physics/time.ts";
import { hbrOption, readCdmFile } from "./cdm-arguments.ts";
import { table } from "./table.ts";

interface Assessment {
  file: string;
  cdm: Cdm;
  radius: HardBodyRadius;
  risk: Risk;
}

/** `gonogo assess`: the risk in each message. */
export function assessCommand(): Command {
  return new Command("assess")
    .description("give the collision risk in each conjunction data message")
    .argument("<CDM...>", "files of KVN, XML, JSON or CSV")
    .addOption(hbrOption())
    .option("--json", "print one JSON document")
    .action(async (files: string[], { hbr, json }: { hbr?: number; json?: boolean }) => {
      const assessments: Assessment[] = [];
      for (const file of files) assessments.push(...(await assessFile(file, hbr)));
      if (json) console.log(JSON.stringify(assessments.map(asJson), null, 2));
      else if (assessments.length > 0) console.log(asText(assessments));
    });
}

async function assessFile(file: string, explicitM: number | undefined): Promise<Assessment[]> {
  const cdms = await readCdmFile(file).catch((error: Error) => skip(error.message));
  return cdms.flatMap((cdm) => {
    const radius = hardBodyRadius(cdm, 0, { explicitM });
    if (!radius)
      return skip(`${file}: message ${cdm.messageId} gives no hard-body radius; pass one with --hbr`);
    return { file, cdm, radius, risk: assessRisk(conjunctionOf(cdm, 0, radius.hbrM)) };
  });
}

/** Names bad input and fails the run, but lets the other messages be reported. */
function skip(reason: string): never[] {
  console.error(reason);
  process.exitCode = 1;
  return [];
}

const asJson = ({ file, cdm, radius, risk }: Assessment) => ({
  file,
  messageId: cdm.messageId,
  tca: iso(cdm.tca),
  hbrM: radius.hbrM,
  hbrSource: radius.source,
  ...risk,
  originatorPc: cdm.originatorPc,
  level: levelOf(risk),
});

function asText(assessments: Assessment[]): string {
  const headings = [
    "#",
    "Level",
    "Pc",
    "2D Pc",
    "Originator",
    "Miss",
    "Speed",
    "Closest approach (UTC)",
    "Objects",
  ];
  return [table(headings, assessments.map(row)), ...assessments.map(notes)].join("\n\n");
}

const row = ({ cdm, risk }: Assessment, index: number): string[] => [
  String(index + 1),
  levelOf(risk),
  probability(risk.pc),
  probability(risk.pc2d),
  cdm.originatorPc === undefined ? "none" : probability(cdm.originatorPc),
  `${measure(risk.missM)} m`,
  `${measure(risk.relativeSpeedMps)} m/s`,
  iso(cdm.tca).replace("T", " ").replace("Z", ""),
  cdm.objects.map((object) => object.name).join(" / "),
];

function notes({ file, cdm, radius, risk }: Assessment, index: number): string {
  const lines = [
    `${index + 1}. ${file}`,
    `Message ${cdm.messageId} from ${cdm.originator}`,
    `Radius ${measure(radius.hbrM)} m (${radius.source}). Method: ${risk.pcMethod}`,
  ];
  if (risk.diluted) lines.push(`Diluted: with better tracking, Pc could reach ${probability(risk.maxPc)}`);
  if (risk.doubt) lines.push(`Do not rely on this Pc. ${risk.doubt}`);
  return lines.join("\n   ");
}

const probability = (pc: number): string => (pc === 0 ? "0" : pc.toExponential(2));

const measure = (value: number): string =>
  value >= 100 ? value.toFixed(0) : String(Number(value.toPrecision(3)));
