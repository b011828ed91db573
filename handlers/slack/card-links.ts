import type { Incident } from "../../policy/incident/incident.ts";
import type { Services } from "../ports/services.ts";
import type { CardUrls } from "../views/home/overview.ts";
import type { Poster } from "./posting/poster.ts";

type Needs = Pick<Services, "posts">;

export async function findCardUrl(
  { posts }: Needs,
  poster: Poster,
  key: string,
): Promise<string | undefined> {
  const { channel, ts } = (await posts.get(key)) ?? {};
  return channel && ts ? poster.linkTo({ channel, ts }) : undefined;
}

export async function findCardUrls(
  services: Needs,
  poster: Poster,
  rows: { incident: Incident }[],
): Promise<CardUrls> {
  const ids = [...new Set(rows.map(({ incident }) => incident.id))];
  return new Map(
    await Promise.all(ids.map(async (id) => [id, await findCardUrl(services, poster, id)] as const)),
  );
}
