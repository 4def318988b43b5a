import { Cable } from "lucide-preact";
import { Empty, WhenLoaded } from "../common/controls";
import { compact, count, duration, size } from "../common/quantities";
import { useLoaded } from "../common/useLoaded";
import { lookUp } from "../server/socket";

/** Each look is a job, so they are few. */
const REFRESH_MS = 10_000;

const STREAMS = `SELECT schema_name, stream_name, source, state, detail,
  lag_ms, rows_per_second, retained_log_bytes, dead_letters
FROM region-us.INFORMATION_SCHEMA.REPLICATION_STREAMS ORDER BY 1, 2`;

type Figure = string | number | null;
type Stream = [string, string, string | null, string, string | null, ...Figure[]];

const FIGURES = {
  Lag: duration,
  "Rows a second": compact,
  "Log held": size,
  "Dead letters": count,
};
const TONES: Record<string, string | undefined> = {
  STREAMING: "live",
  BACKFILLING: "unsure",
  FAILED: "bad",
};

export function Streams({ project }: { project: string }) {
  const loaded = useLoaded(() => lookUp<Stream>({ project, sql: STREAMS }), [project], REFRESH_MS);
  return (
    <WhenLoaded loaded={loaded}>
      {(streams) =>
        streams.length === 0 ? (
          <Empty icon={Cable} title="No streams">
            <code>freshet replicate</code> keeps a dataset in step with a database.
          </Empty>
        ) : (
          <table>
            <thead>
              <tr>
                <th>State</th>
                <th>Stream</th>
                <th class="wide">Source</th>
                {Object.keys(FIGURES).map((name) => (
                  <th key={name} class="number">
                    {name}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {streams.map((stream, index) => (
                <StreamRow key={index} stream={stream} />
              ))}
            </tbody>
          </table>
        )
      }
    </WhenLoaded>
  );
}

function StreamRow({ stream }: { stream: Stream }) {
  const [dataset, name, source, state, detail, ...figures] = stream;
  return (
    <tr>
      <td>
        <span class="badge" data-tone={TONES[state] ?? "neutral"}>
          {state.charAt(0) + state.slice(1).toLowerCase()}
        </span>
      </td>
      <td>
        {name} <small>into {dataset}</small>
      </td>
      <td class="wide">
        <code>{source}</code> <small>{detail}</small>
      </td>
      {Object.values(FIGURES).map((format, at) => (
        <td key={at} class="number">
          {figures[at] === null ? "" : format(Number(figures[at]))}
        </td>
      ))}
    </tr>
  );
}
