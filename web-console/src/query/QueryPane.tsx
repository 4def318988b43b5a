import type { EditorView } from "@codemirror/view";
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { inPlace } from "../common/sqlText";
import { Editor, goTo, type Span } from "../editor/Editor";
import { Result } from "../result/Result";
import { isActive } from "../run/state";
import { useDryRun } from "../run/useDryRun";
import { useRun } from "../run/useRun";
import type { Catalog } from "../server/catalog";
import { Forecast } from "./Forecast";
import { Parameters } from "./Parameters";
import { Splitter } from "./Splitter";
import { queryOf, type Draft } from "./tabs";
import { Toolbar } from "./Toolbar";
import "./query.css";

const EDITOR_HEIGHT_PX = 186;

interface Props {
  draft: Draft;
  catalog: Catalog;
  /** A hidden pane keeps its result, and its query runs on. */
  shown: boolean;
  runAtOnce: boolean;
  onEdit: (change: Partial<Draft>) => void;
  onSave: () => void;
  onChangedData: () => void;
  /** Stand in for the result before the first run. */
  children: ComponentChildren;
}

/** One tab's editor, and the result of its latest run. */
export function QueryPane({ draft, catalog, shown, runAtOnce, onEdit, onSave, ...props }: Props) {
  const editor = useRef<EditorView | undefined>(undefined);
  const [height, setHeight] = useState(EDITOR_HEIGHT_PX);
  const [selection, setSelection] = useState<Span | undefined>(undefined);
  const [textAtRun, setTextAtRun] = useState("");
  const { run, start, stop } = useRun(props.onChangedData);

  const sql = selection ? inPlace(draft.sql, selection.from, selection.to) : draft.sql;
  const query = sql.trim() === "" ? undefined : queryOf(draft, sql);
  const dryRun = useDryRun(shown ? query : undefined, catalog);
  const runFailure = textAtRun === draft.sql ? run?.state.failure : undefined;

  const submit = (live = draft.live) => {
    if (query) {
      setTextAtRun(draft.sql);
      start({ ...query, live });
    }
  };
  const switchLive = (live: boolean) => {
    onEdit({ live });
    if (live && run) {
      submit(true);
    } else if (run?.query.live) {
      stop();
    }
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if ((event.ctrlKey || event.metaKey) && ["Enter", "s"].includes(event.key)) {
      event.preventDefault();
      (event.key === "s" ? onSave : submit)();
    }
  };

  useEffect(() => void (runAtOnce && submit()), []);
  useEffect(() => void (shown && editor.current?.focus()), [shown]);

  return (
    <div class="pane" hidden={!shown} onKeyDown={onKeyDown}>
      <Toolbar
        draft={draft}
        datasets={catalog.datasets}
        hasSelection={selection !== undefined}
        active={run !== undefined && isActive(run.state)}
        onEdit={onEdit}
        onRun={() => submit()}
        onStop={stop}
        onLive={switchLive}
        onSave={onSave}
      />
      <Parameters draft={draft} onChange={(parameters) => onEdit({ parameters })} />
      <section class="query" aria-label="Query" style={{ height: `${height}px` }}>
        <Editor
          text={draft.sql}
          scope={{ catalog, dataset: draft.dataset }}
          failure={runFailure ?? dryRun.failure}
          view={editor}
          onChange={(sql) => onEdit({ sql })}
          onSelect={setSelection}
        />
        <Forecast dryRun={dryRun} />
      </section>
      <Splitter height={height} onResize={setHeight} />
      {run ? (
        <Result
          run={run}
          name={draft.name}
          view={draft.view}
          onView={(view) => onEdit({ view })}
          onShowError={(failure) => editor.current && goTo(editor.current, failure)}
        />
      ) : (
        props.children
      )}
    </div>
  );
}
