import { Play, Rows3 } from "lucide-preact";
import { useState } from "preact/hooks";
import { Empty, Figures, Segments, WhenLoaded } from "../common/controls";
import { ago, count, size } from "../common/quantities";
import { tablePath } from "../common/sqlText";
import { useLoaded } from "../common/useLoaded";
import { Grid } from "../grid/Grid";
import type { Draft } from "../query/tabs";
import type { TableName } from "../server/catalog";
import { get, restPath } from "../server/rest";
import { Partitions } from "./Partitions";
import { Schema } from "./Schema";
import { fieldOf, partitioning, rowOf } from "./tableResource";
import type { RestField, RestRow, TableResource } from "./tableResource";

const PREVIEW_ROWS = 200;

type Section = "Schema" | "Preview" | "Partitions" | "Definition";

interface Props {
  project: string;
  name: TableName;
  onOpen: (draft: Partial<Draft>) => void;
}

export function TablePage({ project, name, onOpen }: Props) {
  const path = restPath(project, "datasets", name.dataset, "tables", name.table);
  const loaded = useLoaded(() => get<TableResource>(path), []);
  const [section, setSection] = useState<Section>("Schema");
  const sql = `SELECT *\nFROM ${tablePath(name)}\nLIMIT 1000`;
  return (
    <section class="page" aria-label="Table">
      <header>
        <h2>
          <span>{name.dataset}.</span>
          {name.table}
        </h2>
        <button class="primary" onClick={() => onOpen({ name: name.table, sql })}>
          <Play /> Query this
        </button>
        <p>{loaded.value?.description}</p>
      </header>
      <WhenLoaded loaded={loaded}>
        {(table) => (
          <>
            <Figures of={figuresOf(table)} />
            <Segments
              label="Section"
              options={sectionsOf(table)}
              value={section}
              onChange={setSection}
            />
            <div class="sheet">
              {section === "Schema" && <Schema table={table} />}
              {section === "Preview" && <Preview path={path} fields={table.schema?.fields ?? []} />}
              {section === "Partitions" && <Partitions project={project} name={name} />}
              {section === "Definition" && <pre class="definition">{table.view?.query}</pre>}
            </div>
          </>
        )}
      </WhenLoaded>
    </section>
  );
}

function sectionsOf(table: TableResource): Section[] {
  if (table.view) {
    return ["Schema", "Definition"];
  }
  return partitioning(table) ? ["Schema", "Preview", "Partitions"] : ["Schema", "Preview"];
}

function figuresOf(table: TableResource): Record<string, string | undefined> {
  const figure = (text: string | undefined, format: (value: number) => string) =>
    table.view || text === undefined ? undefined : format(Number(text));
  const partitions = partitioning(table);
  return {
    Rows: figure(table.numRows, count),
    "Logical size": figure(table.numBytes, size),
    Stored: figure(table.numCurrentPhysicalBytes, size),
    Partitions:
      partitions && `${figure(table.numPartitions, count) ?? "Changing"}, by ${partitions.by}`,
    Key: table.tableConstraints?.primaryKey?.columns.join(", "),
    "Last change": ago(Number(table.lastModifiedTime), Date.now()),
  };
}

/** The first rows as stored. It runs no query. */
function Preview({ path, fields }: { path: string; fields: RestField[] }) {
  const loaded = useLoaded(async () => {
    const options = `maxResults=${PREVIEW_ROWS}&formatOptions.timestampOutputFormat=ISO8601_STRING`;
    const { rows = [] } = await get<{ rows?: RestRow[] }>(`${path}/data?${options}`);
    return { fields: fields.map(fieldOf), rows: rows.map((row) => rowOf(row, fields)) };
  }, []);
  return (
    <WhenLoaded loaded={loaded}>
      {(preview) =>
        preview.rows.length > 0 ? <Grid {...preview} /> : <Empty icon={Rows3} title="No rows yet" />
      }
    </WhenLoaded>
  );
}
