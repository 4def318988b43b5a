import { WhenLoaded } from "../common/controls";
import { plural, size } from "../common/quantities";
import { identifier } from "../common/sqlText";
import { useLoaded } from "../common/useLoaded";
import { Grid } from "../grid/Grid";
import type { TableName } from "../server/catalog";
import { lookUp } from "../server/socket";

type Partition = [id: string, rows: string, bytes: string];

const FIELDS = [
  { name: "partition", type: "STRING" },
  { name: "rows", type: "INT64" },
  { name: "logical_bytes", type: "INT64" },
];

export function Partitions({ project, name }: { project: string; name: TableName }) {
  const sql = `SELECT partition_id, total_rows, total_logical_bytes
FROM ${identifier(name.dataset)}.INFORMATION_SCHEMA.PARTITIONS WHERE table_name = @name
ORDER BY SAFE_CAST(partition_id AS INT64), partition_id`;
  const params = { name: { type: "STRING", value: name.table } };
  const loaded = useLoaded(() => lookUp<Partition>({ project, sql, params }), []);
  return (
    <WhenLoaded loaded={loaded}>
      {(partitions) => (
        <>
          {partitions.length > 1 && <Sizes partitions={partitions} />}
          <Grid fields={FIELDS} rows={partitions} />
        </>
      )}
    </WhenLoaded>
  );
}

function Sizes({ partitions }: { partitions: readonly Partition[] }) {
  const largest = partitions.reduce((most, [, , bytes]) => Math.max(most, Number(bytes)), 1);
  return (
    <figure class="partition-sizes">
      <svg
        viewBox={`0 0 ${partitions.length} 1`}
        preserveAspectRatio="none"
        role="img"
        aria-label="The partitions' sizes"
      >
        {partitions.map(([id, rows, bytes], index) => {
          const height = Number(bytes) / largest;
          return (
            <rect key={id} x={index} y={1 - height} width={0.8} height={height}>
              <title>{`${id}: ${plural(Number(rows), "row")}, ${size(Number(bytes))}`}</title>
            </rect>
          );
        })}
      </svg>
      <figcaption>
        <span>{partitions[0]?.[0]}</span>
        <span>The largest has {size(largest)}</span>
        <span>{partitions.at(-1)?.[0]}</span>
      </figcaption>
    </figure>
  );
}
