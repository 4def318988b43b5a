import { Bookmark, Link, Play, Square } from "lucide-preact";
import { IconButton } from "../common/controls";
import { copy } from "../common/Toasts";
import type { Dataset } from "../server/catalog";
import { fragmentOf } from "./link";
import type { Draft } from "./tabs";

const RUN_KEYS = navigator.userAgent.includes("Mac") ? "⌘ Enter" : "Ctrl Enter";

interface Props {
  draft: Draft;
  datasets: readonly Dataset[];
  hasSelection: boolean;
  active: boolean;
  onEdit: (change: Partial<Draft>) => void;
  onRun: () => void;
  onStop: () => void;
  onLive: (live: boolean) => void;
  onSave: () => void;
}

export function Toolbar({ draft, datasets, hasSelection, active, ...actions }: Props) {
  const empty = draft.sql.trim() === "";
  const names = new Set(["", ...datasets.map(({ name }) => name), draft.dataset]);
  const copyLink = () => void copy(new URL(fragmentOf(draft), location.href).href, "a link");
  return (
    <div class="toolbar">
      <button class="primary" disabled={empty} onClick={actions.onRun}>
        <Play /> {hasSelection ? "Run selection" : "Run"} <kbd aria-hidden="true">{RUN_KEYS}</kbd>
      </button>
      <button disabled={!active} onClick={actions.onStop}>
        <Square /> Stop
      </button>
      <label class="switch" title="Answer again whenever a table changes">
        <input
          type="checkbox"
          role="switch"
          checked={draft.live}
          onChange={(event) => actions.onLive(event.currentTarget.checked)}
        />
        Live
      </label>
      <input
        class="query-name"
        aria-label="Name of the query"
        value={draft.name}
        spellcheck={false}
        onInput={(event) => actions.onEdit({ name: event.currentTarget.value })}
      />
      <label>
        Dataset
        <select
          value={draft.dataset}
          onChange={(event) => actions.onEdit({ dataset: event.currentTarget.value })}
        >
          {[...names].map((name) => (
            <option key={name} value={name}>
              {name || "none"}
            </option>
          ))}
        </select>
      </label>
      <IconButton icon={Bookmark} label="Save query" disabled={empty} onClick={actions.onSave} />
      <IconButton icon={Link} label="Copy link" disabled={empty} onClick={copyLink} />
    </div>
  );
}
