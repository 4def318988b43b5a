import { signOut, token } from "./token";

export const UNAUTHENTICATED = 401;

/** A path of BigQuery's REST API, relative so that a proxy may serve the console under a prefix. */
export function restPath(project: string, ...segments: string[]): string {
  return `bigquery/v2/projects/${[project, ...segments].map(encodeURIComponent).join("/")}`;
}

export class RestError extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

export interface Caller {
  user: string;
  authenticated: boolean;
}

export async function whoIs(candidate: string | undefined): Promise<Caller> {
  return read<Caller>(await fetch("v1/me", { headers: bearer(candidate) }));
}

/** Every call goes this way. One whose token has lapsed leads back to the sign-in. */
export async function send(
  path: string,
  request: RequestInit & { headers?: Record<string, string> } = {},
): Promise<Response> {
  const response = await fetch(path, {
    ...request,
    headers: { ...request.headers, ...bearer(token()) },
  });
  if (response.status === UNAUTHENTICATED) {
    signOut();
  }
  return response;
}

function bearer(text: string | undefined): Record<string, string> {
  return text === undefined ? {} : { Authorization: `Bearer ${text}` };
}

export async function get<T>(path: string): Promise<T> {
  return read<T>(await send(path));
}

export function post(path: string, body: object): Promise<Response> {
  const headers = { "Content-Type": "application/json" };
  return send(path, { method: "POST", headers, body: JSON.stringify(body) });
}

/** A reply's JSON, or the server's own words for what went wrong. */
export async function read<T>(response: Response): Promise<T> {
  if (response.ok) {
    return (await response.json()) as T;
  }
  const body = (await response.json().catch(() => ({}))) as { error?: { message?: string } };
  const message = body.error?.message ?? `The server answered with HTTP ${response.status}.`;
  throw new RestError(message, response.status);
}
