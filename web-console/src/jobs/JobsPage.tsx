import { History } from "lucide-preact";
import { useState } from "preact/hooks";
import { Empty, Segments, WhenLoaded } from "../common/controls";
import { ago, duration, size } from "../common/quantities";
import { toast } from "../common/Toasts";
import { messageOf, useLoaded } from "../common/useLoaded";
import type { Draft } from "../query/tabs";
import { get, post, read, restPath } from "../server/rest";
import { OWN_QUERY } from "../server/socket";
import { draftOf, outcome, summary, type Job } from "./job";

const PAGE_JOBS = 200;
const REFRESH_MS = 2000;
const SUMMARY_CHARACTERS = 300;
const FILTERS = ["All", "Running", "Failed"] as const;

interface Props {
  project: string;
  onOpen: (draft: Partial<Draft>) => void;
}

export function JobsPage({ project, onOpen }: Props) {
  const [filter, setFilter] = useState<(typeof FILTERS)[number]>("All");
  const [search, setSearch] = useState("");
  const [pageToken, setPageToken] = useState<string | undefined>(undefined);
  const options = new URLSearchParams({
    projection: "full",
    allUsers: "true",
    maxResults: String(PAGE_JOBS),
    ...(filter === "Running" && { stateFilter: "running" }),
    ...(pageToken !== undefined && { pageToken }),
  });
  const path = `${restPath(project, "jobs")}?${options}`;
  const page = useLoaded(
    () => get<{ jobs?: Job[]; nextPageToken?: string }>(path),
    [path],
    REFRESH_MS,
  );
  const wanted = (job: Job) =>
    !summary(job).startsWith(OWN_QUERY) &&
    (filter === "All" || outcome(job).label === filter) &&
    summary(job).toLowerCase().includes(search.toLowerCase());
  const older = page.value?.nextPageToken;

  return (
    <section class="page" aria-label="Jobs">
      <header>
        <h2>Jobs</h2>
        <p>Every query, load, copy and export in project {project}, from any client.</p>
      </header>
      <div class="filters">
        <Segments
          label="State"
          options={FILTERS}
          value={filter}
          onChange={(next) => {
            setFilter(next);
            setPageToken(undefined);
          }}
        />
        <input
          type="search"
          aria-label="Find in this page"
          placeholder="Find in this page"
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
        <button disabled={pageToken === undefined} onClick={() => setPageToken(undefined)}>
          Newest
        </button>
        <button disabled={older === undefined} onClick={() => setPageToken(older)}>
          Older
        </button>
      </div>
      <div class="sheet">
        <WhenLoaded loaded={page}>
          {({ jobs = [] }) =>
            jobs.some(wanted) ? (
              <JobTable jobs={jobs.filter(wanted)} project={project} onOpen={onOpen} />
            ) : (
              <Empty icon={History} title="No jobs here" />
            )
          }
        </WhenLoaded>
      </div>
    </section>
  );
}

function JobTable({ jobs, ...props }: Props & { jobs: Job[] }) {
  return (
    <table>
      <thead>
        <tr>
          <th>State</th>
          <th class="wide">Job</th>
          <th class="number">Started</th>
          <th class="number">Took</th>
          <th class="number">Processed</th>
          <th aria-label="Actions" />
        </tr>
      </thead>
      <tbody>
        {jobs.map((job) => (
          <JobRow key={job.jobReference.jobId} job={job} {...props} />
        ))}
      </tbody>
    </table>
  );
}

function JobRow({ job, project, onOpen }: Props & { job: Job }) {
  const { creationTime, endTime, query } = job.statistics;
  const started = Number(creationTime);
  const { label, tone } = outcome(job);
  const draft = draftOf(job);
  const cancel = () =>
    post(restPath(project, "jobs", job.jobReference.jobId, "cancel"), {})
      .then(read)
      .catch((cause) => toast(messageOf(cause)));
  return (
    <tr>
      <td>
        <span class="badge" data-tone={tone}>
          {label}
        </span>
      </td>
      <td class="wide clipped" title={`${job.jobReference.jobId} by ${job.user_email}`}>
        <code>{summary(job).slice(0, SUMMARY_CHARACTERS)}</code>
        {label === "Failed" && <small>{job.status.errorResult?.message}</small>}
      </td>
      <td class="number" title={new Date(started).toLocaleString()}>
        {ago(started, Date.now())}
      </td>
      <td class="number">{endTime && duration(Number(endTime) - started)}</td>
      <td class="number">
        {query?.totalBytesProcessed && size(Number(query.totalBytesProcessed))}
      </td>
      <td class="number">
        {label === "Running" && (
          <button class="link" onClick={() => void cancel()}>
            Cancel
          </button>
        )}
        {draft && (
          <button class="link" onClick={() => onOpen(draft)}>
            Open
          </button>
        )}
      </td>
    </tr>
  );
}
