import { Plus, X } from "lucide-preact";
import { IconButton } from "../common/controls";
import type { Tabs } from "./useTabs";

export function TabStrip({ tabs }: { tabs: Tabs }) {
  const { project, dataset } = tabs.active;
  return (
    <nav class="tab-strip" aria-label="Open queries">
      {tabs.all.map((tab) => (
        <div key={tab.id} class="tab">
          <button
            aria-current={tab === tabs.active}
            title={tab.name}
            onClick={() => tabs.activate(tab.id)}
          >
            {tab.name}
          </button>
          <IconButton icon={X} label={`Close ${tab.name}`} onClick={() => tabs.close(tab)} />
        </div>
      ))}
      <IconButton icon={Plus} label="New query" onClick={() => tabs.open({ project, dataset })} />
    </nav>
  );
}
