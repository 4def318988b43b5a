import { ChevronRight, Database, Eye, RefreshCw, Table2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { IconButton } from "../common/controls";
import type { Loaded } from "../common/useLoaded";
import type { Catalog, Table, TableName } from "../server/catalog";
import { matching } from "./matching";
import "./explorer.css";

/** With more datasets than this, they start closed. */
const FEW_DATASETS = 5;

interface Props {
  project: string;
  catalog: Loaded<Catalog>;
  shown: TableName | undefined;
  onProject: (project: string) => void;
  onRefresh: () => void;
  onTable: (table: TableName) => void;
}

export function Explorer({ project, catalog: { value, error }, shown, ...actions }: Props) {
  const [search, setSearch] = useState("");
  const projects = [...new Set([project, ...(value?.projects ?? [])])];
  const datasets = matching(value?.datasets ?? [], search);
  return (
    <section class="explorer">
      <h2>
        Data
        {projects.length > 1 && (
          <select
            aria-label="Project"
            value={project}
            onChange={(event) => actions.onProject(event.currentTarget.value)}
          >
            {projects.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        )}
        <IconButton icon={RefreshCw} label="Refresh the tables" onClick={actions.onRefresh} />
      </h2>
      <input
        type="search"
        aria-label="Find a table or column"
        placeholder="Find a table or column"
        value={search}
        onInput={(event) => setSearch(event.currentTarget.value)}
      />
      <div class="tree">
        {!value && error !== undefined && <p class="hint">{error}</p>}
        {value && datasets.length === 0 && (
          <p class="hint">{search ? "Nothing has that name." : "No datasets yet."}</p>
        )}
        {datasets.map(({ name, tables }) => (
          <details key={name} open={datasets.length <= FEW_DATASETS}>
            <summary class="item">
              <ChevronRight class="chevron" /> <Database /> <span>{name}</span>
              <small>{tables.length}</small>
            </summary>
            {tables.map((table) => (
              <TableItem
                key={table.table}
                table={table}
                current={shown?.dataset === name && shown.table === table.table}
                onPick={() => actions.onTable({ dataset: name, table: table.table })}
              />
            ))}
          </details>
        ))}
      </div>
    </section>
  );
}

function TableItem(props: { table: Table; current: boolean; onPick: () => void }) {
  const { table, isView, columns } = props.table;
  const [open, setOpen] = useState(false);
  return (
    <>
      <div class="item table-item">
        <button
          aria-label={`Columns of ${table}`}
          aria-expanded={open}
          onClick={() => setOpen(!open)}
        >
          <ChevronRight class="chevron" />
        </button>
        <button class="name" aria-current={props.current} title={table} onClick={props.onPick}>
          {isView ? <Eye /> : <Table2 />} <span>{table}</span>
        </button>
      </div>
      {open &&
        columns.map(({ name, type }) => (
          <div key={name} class="item column-item" title={`${name} ${type}`}>
            <span>{name}</span> <small>{type.replace(/[<(].*/s, "")}</small>
          </div>
        ))}
    </>
  );
}
