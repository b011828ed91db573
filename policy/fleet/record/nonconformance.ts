/** What flight showed about a part, for a person to accept into the build record. */
export interface NonconformanceDraft {
  part: string;
  summary: string;
  requirement?: string;
  /** What telemetry showed for that requirement. Once it is in the record, the models use it. */
  measured?: { value: number; unit: string };
  /** The records that it traces to. */
  related: string[];
}
