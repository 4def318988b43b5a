import { Upload } from "lucide-preact";
import type { Draft } from "../query/tabs";
import { EXAMPLES } from "./examples";

interface Props {
  hasDemo: boolean;
  onRun: (draft: Partial<Draft>) => void;
  onUpload: () => void;
}

export function Welcome({ hasDemo, onRun, onUpload }: Props) {
  return (
    <div class="welcome">
      <div>
        <h2>Answers arrive while the query runs</h2>
        {hasDemo ? (
          <>
            <p>Write a query above, drop a file anywhere, or try one on the demo's shop.</p>
            <div class="examples">
              {EXAMPLES.map(({ icon: Icon, about, draft }) => (
                <button key={draft.name} onClick={() => onRun(draft)}>
                  <Icon /> <b>{draft.name}</b> <span>{about}</span>
                </button>
              ))}
            </div>
          </>
        ) : (
          <>
            <p>
              Write a query above, or drop a CSV, JSON Lines, Parquet or Avro file anywhere.
              <br />
              For sample data and examples, start <code>freshet demo</code>.
            </p>
            <button onClick={onUpload}>
              <Upload /> Choose a file
            </button>
          </>
        )}
      </div>
    </div>
  );
}
