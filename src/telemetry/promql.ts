import { parser, StringLiteral, VectorSelector } from "@prometheus-io/lezer-promql";
import { fillVehicle } from "../../policy/fleet/channels.ts";
import type { Vehicle } from "../../policy/fleet/vehicle.ts";

/** A whole PromQL expression, and the stored series that it reads. */
export interface PromExpression {
  text: string;
  selectors: string[];
}

function findNodes(text: string, type: number): { from: number; to: number }[] {
  const nodes: { from: number; to: number }[] = [];
  parser.parse(text).iterate({
    enter(node) {
      if (node.type.isError)
        throw new Error(`it is not PromQL such as wheel_rpm{sat="{vehicle}"}, at character ${node.from + 1}`);
      if (node.type.id === type) nodes.push({ from: node.from, to: node.to });
    },
  });
  return nodes;
}

/** Only an expression that parses whole is ever put inside another, and a vehicle's name only inside a string. */
export function parsePromql(source: string, vehicle: Vehicle): PromExpression {
  const text = findNodes(source, StringLiteral).reduceRight(
    (filled, { from, to }) =>
      filled.slice(0, from) +
      fillVehicle(filled.slice(from, to), vehicle, (value) => JSON.stringify(value).slice(1, -1)) +
      filled.slice(to),
    source,
  );
  const selectors = [...new Set(findNodes(text, VectorSelector).map(({ from, to }) => text.slice(from, to)))];
  if (selectors.length === 0) throw new Error("it reads no metric, so it has no time of its own");
  return { text, selectors };
}
