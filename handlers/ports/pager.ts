/** A page, as the pager gets it. */
export interface PagerAlert {
  /** A second page with the same key is the same page. */
  key: string;
  people: string[];
  summary: string;
  source: string;
  channel: string;
  details: Record<string, string>;
}

/** Somebody has acknowledged a page in the pager. */
export interface Acknowledgement {
  key: string;
  title: string;
  user: { id: string; name: string };
}

/** A paging service, which wakes people where Slack would not. A call throws if it is worth trying again. */
export interface Pager {
  page(alert: PagerAlert): Promise<{ refused?: string }>;
  mark(state: "acknowledged" | "resolved", page: Pick<PagerAlert, "key" | "people">): Promise<void>;
  /** Reads a call to our webhook. */
  readWebhook(body: Buffer, signatures: string): { signed: boolean; acknowledgement?: Acknowledgement };
}
