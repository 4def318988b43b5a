import { StreamClient, type Answer, type Query, type Row } from "../stream/client";
import { token } from "./token";

/** Starts the console's own queries, so that the history can leave them out. */
export const OWN_QUERY = "/* console */ ";

/** The page's one socket. */
export const client = new StreamClient(
  new URL("v1/stream", location.href).href.replace(/^http/, "ws"),
  token,
);

export function ask(query: Query): Promise<Answer> {
  return new Promise((resolve, reject) =>
    client.answers(query, resolve, (failure) => reject(new Error(failure.message))),
  );
}

/** The rows of a query that the console asks for itself. The caller knows their shape. */
export async function lookUp<R extends Row>(query: Query): Promise<readonly R[]> {
  const { rows } = await ask({ ...query, sql: OWN_QUERY + query.sql });
  return rows as readonly R[];
}
