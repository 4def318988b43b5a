import { CircleCheck, Rows3 } from "lucide-preact";
import { Chart } from "../chart/Chart";
import { Empty, Problem, Segments } from "../common/controls";
import { Execution } from "../execution/Execution";
import { ExportButtons } from "../export/ExportButtons";
import { Grid } from "../grid/Grid";
import { isWorking, type RunState } from "../run/state";
import type { Run } from "../run/useRun";
import type { Failure } from "../stream/client";
import { Footer } from "./Footer";
import { status } from "./status";
import "./result.css";

const VIEWS = ["Table", "Chart", "Execution"] as const;
export type ResultView = (typeof VIEWS)[number];

interface Props {
  run: Run;
  /** For a downloaded file. */
  name: string;
  view: ResultView;
  onView: (view: ResultView) => void;
  onShowError: (failure: Failure) => void;
}

/** One run: how far it can be trusted, its rows, and what it cost. */
export function Result({ run, name, view, onView, onShowError }: Props) {
  const { state } = run;
  const { failure } = state;
  const { label, tone, detail } = status(state);
  return (
    <section
      class="result"
      aria-label="Result"
      data-state={state.phase}
      data-source={state.source}
      data-tone={tone}
    >
      <div class="result-bar">
        <Segments label="View" options={VIEWS} value={view} onChange={onView} />
        <div class="status" role="status" aria-busy={isWorking(state)}>
          <span class="badge" data-tone={tone}>
            {label}
          </span>{" "}
          {detail}
        </div>
        {state.fields.length > 0 && <ExportButtons key={run.number} run={run} name={name} />}
        {isWorking(state) && <progress aria-label="Query progress" value={state.progress} />}
      </div>
      <div class="result-body" data-view={view}>
        {failure ? (
          <Problem message={failure.message}>
            <p>
              <code>{failure.reason}</code>
              {failure.line !== undefined && (
                <button class="link" onClick={() => onShowError(failure)}>
                  Go to line {failure.line}
                </button>
              )}
            </p>
          </Problem>
        ) : view === "Execution" ? (
          <Execution stats={state.stats ?? run.planned} />
        ) : (
          <Rows key={run.number} state={state} charted={view === "Chart"} />
        )}
      </div>
      {!failure && <Footer run={run} />}
    </section>
  );
}

function Rows({ state, charted }: { state: RunState; charted: boolean }) {
  const { fields, rows, estimates, phase, stats } = state;
  if (fields.length === 0) {
    return phase === "done" ? <Empty icon={CircleCheck} title={status(state).detail} /> : null;
  }
  // A live query's columns can change, and what was chosen for the old ones must go.
  const columns = JSON.stringify(fields);
  return (
    <>
      <Grid
        key={columns}
        fields={fields}
        rows={rows}
        estimates={estimates}
        live={phase === "live"}
      />
      {charted && <Chart key={`chart ${columns}`} state={state} />}
      {stats && rows.length === 0 && !charted && <Empty icon={Rows3} title="No rows" />}
    </>
  );
}
