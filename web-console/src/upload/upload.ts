import { messageOf } from "../common/useLoaded";
import type { Job } from "../jobs/job";
import { get, post, read, RestError, restPath, send } from "../server/rest";
import { loadConfiguration, type Settings } from "./settings";

const CHUNK_BYTES = 8 << 20;
const POLL_MS = 200;
const RESUME_INCOMPLETE = 308;
const DUPLICATE = 409;

export interface Upload {
  project: string;
  settings: Settings;
  files: readonly File[];
  /** Heeded until the last bytes leave. From then on the job runs to its end. */
  signal: AbortSignal;
  onProgress: (share: number) => void;
}

/** Loads files in one job, through a resumable upload, and gives the job once it has committed. */
export async function upload({ project, settings, files, ...control }: Upload): Promise<Job> {
  const load = loadConfiguration(project, settings, files);
  const datasetReference = { projectId: project, datasetId: settings.dataset.trim() };
  const created = await post(restPath(project, "datasets"), { datasetReference });
  if (created.status !== DUPLICATE) {
    await read(created);
  }
  const session = await openSession(project, load);
  const content = new Blob([...files]);
  let sent = 0;
  for (; content.size - sent > CHUNK_BYTES; sent += CHUNK_BYTES) {
    control.onProgress(sent / content.size);
    const response = await put(session, content, sent, control.signal);
    if (response.status !== RESUME_INCOMPLETE) {
      await read(response);
      throw new Error("The server ended the upload early.");
    }
  }
  control.signal.throwIfAborted();
  control.onProgress(1);
  const job = await finish(project, put(session, content, sent)).catch((cause) => {
    const advice = "The load may have committed: look before you load again.";
    throw cause instanceof RestError ? cause : new Error(`${messageOf(cause)}. ${advice}`);
  });
  if (job.status.errorResult) {
    throw new Error(job.status.errorResult.message);
  }
  return job;
}

async function openSession(project: string, load: object): Promise<string> {
  const path = `upload/${restPath(project, "jobs")}`;
  const response = await post(`${path}?uploadType=resumable`, { configuration: { load } });
  const address = response.headers.get("Location");
  if (address === null) {
    await read(response);
    throw new Error("The server did not open an upload.");
  }
  // Behind a proxy, the host that the reply names may not be the page's.
  return path + new URL(address, location.href).search;
}

function put(session: string, content: Blob, from: number, signal?: AbortSignal) {
  const body = content.slice(from, from + CHUNK_BYTES);
  const range = body.size === 0 ? "*" : `${from}-${from + body.size - 1}`;
  const headers = { "Content-Range": `bytes ${range}/${content.size}` };
  return send(session, { method: "PUT", headers, body, signal });
}

async function finish(project: string, last: Promise<Response>): Promise<Job> {
  let job = await read<Job>(await last);
  while (job.status.state !== "DONE") {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    job = await get<Job>(restPath(project, "jobs", job.jobReference.jobId));
  }
  return job;
}
