import type { ComponentChildren } from "preact";
import { isActive, type RunState } from "../run/state";
import { CONNECTION_LOST, type Failure } from "../stream/client";
import { Grid } from "./Grid";
import { Statistics } from "./Statistics";
import { status } from "./status";
import "./result.css";

/** One run's status, rows and statistics. `children` stand in before the first run. */
export function Result({ state, children }: { state: RunState; children: ComponentChildren }) {
  const { label, detail } = status(state);
  return (
    <section
      class="panel result"
      aria-label="Result"
      data-state={state.phase}
      data-source={state.source}
    >
      <div class="status" role="status" hidden={state.phase === "idle"}>
        <span class="badge">{label}</span> {detail}
      </div>
      {isActive(state) && <progress aria-label="Query progress" value={state.progress} />}
      {state.phase === "idle" && children}
      {state.failure && <FailureNotice failure={state.failure} />}
      {state.fields.length > 0 && <Grid fields={state.fields} rows={state.rows} />}
      {state.stats && <Statistics stats={state.stats} />}
    </section>
  );
}

function FailureNotice({ failure }: { failure: Failure }) {
  return (
    <div class="failure" role="alert">
      <pre>{failure.message}</pre>
      <p>
        {failure.reason === CONNECTION_LOST
          ? "The next run connects again."
          : `Reason: ${failure.reason}`}
      </p>
    </div>
  );
}
