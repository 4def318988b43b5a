import { Editor } from "../editor/Editor";
import { Result } from "../result/Result";
import { isActive } from "../run/state";
import { useRun } from "../run/useRun";
import type { StreamClient } from "../stream/client";
import { useStoredText } from "./useStoredText";
import { Welcome } from "./Welcome";

const RUN_KEYS = navigator.userAgent.includes("Mac") ? "⌘ Enter" : "Ctrl Enter";

/** An editor and the result of its latest run. */
export function QueryPane({ client }: { client: StreamClient }) {
  const [sql, setSql] = useStoredText("freshet.sql", "");
  const [dataset, setDataset] = useStoredText("freshet.dataset", "demo");
  const { state, run, stop } = useRun(client);

  const submit = (text: string) => {
    if (text.trim() !== "") {
      run({ sql: text, dataset: dataset.trim() || undefined });
    }
  };
  const runExample = (example: string) => {
    setSql(example);
    submit(example);
  };

  return (
    <main>
      <section class="panel query" aria-label="Query">
        <div class="toolbar">
          <button
            type="button"
            class="primary"
            disabled={sql.trim() === ""}
            onClick={() => submit(sql)}
          >
            Run <kbd aria-hidden="true">{RUN_KEYS}</kbd>
          </button>
          <button type="button" disabled={!isActive(state)} onClick={stop}>
            Stop
          </button>
          <label>
            Default dataset
            <input
              value={dataset}
              placeholder="none"
              spellcheck={false}
              onInput={(event) => setDataset(event.currentTarget.value)}
            />
          </label>
        </div>
        <Editor
          text={sql}
          failure={state.sql === sql ? state.failure : undefined}
          onChange={setSql}
          onRun={submit}
        />
      </section>
      <Result state={state}>
        <Welcome onPick={runExample} />
      </Result>
    </main>
  );
}
