import { EXAMPLES } from "./examples";

export function Welcome({ onPick }: { onPick: (sql: string) => void }) {
  return (
    <div class="welcome">
      <h2>Answers arrive while the query runs</h2>
      <p>
        Write a query above, or try one on the generated shop that <code>freshet demo</code> serves.
      </p>
      <div class="examples">
        {EXAMPLES.map(({ title, about, sql }) => (
          <button key={title} type="button" onClick={() => onPick(sql)}>
            <b>{title}</b> <span>{about}</span>
          </button>
        ))}
      </div>
    </div>
  );
}
