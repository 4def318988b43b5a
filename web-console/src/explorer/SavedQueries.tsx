import { Bookmark, X } from "lucide-preact";
import { IconButton } from "../common/controls";
import { toast } from "../common/Toasts";
import type { Update } from "../common/useStored";
import type { Draft } from "../query/tabs";

interface Props {
  saved: readonly Draft[];
  onUpdate: Update<readonly Draft[]>;
  onOpen: (draft: Draft) => void;
}

export function SavedQueries({ saved, onUpdate, onOpen }: Props) {
  const remove = (draft: Draft) => {
    onUpdate((all) => all.filter(({ name }) => name !== draft.name));
    toast(`Deleted ${draft.name}.`, {
      label: "Undo",
      run: () => onUpdate((all) => [...all, draft]),
    });
  };
  return (
    <section class="saved" aria-label="Saved queries">
      <h2>Saved queries</h2>
      <div class="tree">
        {saved.length === 0 && <p class="hint">What you save stays in this browser.</p>}
        {saved
          .toSorted((a, b) => a.name.localeCompare(b.name))
          .map((draft) => (
            <div key={draft.name} class="item">
              <button class="name" title={draft.sql} onClick={() => onOpen(draft)}>
                <Bookmark /> <span>{draft.name}</span>
              </button>
              <IconButton icon={X} label={`Delete ${draft.name}`} onClick={() => remove(draft)} />
            </div>
          ))}
      </div>
    </section>
  );
}
