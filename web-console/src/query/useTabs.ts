import { useEffect, useState } from "preact/hooks";
import { toast } from "../common/Toasts";
import { storedText, useStored } from "../common/useStored";
import { draftOf } from "./link";
import { newTab, type Draft, type Tab } from "./tabs";

export interface Tabs {
  all: readonly Tab[];
  active: Tab;
  /** The tab that was opened to be run at once. A reload forgets it. */
  starting: string | undefined;
  activate: (id: string) => void;
  open: (draft: Partial<Draft>, options?: { run: boolean }) => void;
  edit: (id: string, change: Partial<Draft>) => void;
  close: (tab: Tab) => void;
}

/** The console once had one editor, whose text it kept under these keys. */
function firstTab(): Tab {
  const sql = storedText("freshet.sql") ?? "";
  return newTab([], { sql, dataset: storedText("freshet.dataset") ?? "" });
}

/** The open tabs, of which there is always one. `onShow` hears when one is brought forward. */
export function useTabs(onShow: () => void): Tabs {
  const [all, update] = useStored("freshet.tabs", () => [firstTab()]);
  const [activeId, setActiveId] = useStored("freshet.activeTab", () => "", false);
  const [starting, setStarting] = useState<string | undefined>(undefined);
  const active = all.find(({ id }) => id === activeId) ?? all[0] ?? firstTab();

  const activate = (id: string) => {
    setActiveId(() => id);
    onShow();
  };
  const open: Tabs["open"] = (draft, options) =>
    update((tabs) => {
      // A new query takes the place of a last tab in which nothing was written.
      const kept = draft.sql && tabs.at(-1)?.sql === "" ? tabs.slice(0, -1) : tabs;
      const tab = newTab(kept, draft);
      setStarting(options?.run ? tab.id : undefined);
      activate(tab.id);
      return [...kept, tab];
    });
  const edit: Tabs["edit"] = (id, change) =>
    update((tabs) => tabs.map((tab) => (tab.id === id ? { ...tab, ...change } : tab)));
  const close = (tab: Tab) => {
    const others = all.filter(({ id }) => id !== tab.id);
    const next = others[Math.min(all.indexOf(tab), others.length - 1)];
    update(() => (next ? others : [newTab([], { project: tab.project })]));
    if (next && tab === active) {
      activate(next.id);
    }
    if (tab.sql.trim() !== "") {
      toast(`Closed ${tab.name}.`, { label: "Undo", run: () => open(tab) });
    }
  };

  useEffect(() => {
    const followLink = () => {
      const draft = draftOf(location.hash);
      if (draft) {
        history.replaceState(null, "", location.pathname + location.search);
        open(draft);
      }
    };
    followLink();
    addEventListener("hashchange", followLink);
    return () => removeEventListener("hashchange", followLink);
  }, []);

  return { all, active, starting, activate, open, edit, close };
}
