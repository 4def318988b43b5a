import { Unplug } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { ClusterPage } from "../cluster/ClusterPage";
import { toast, Toasts } from "../common/Toasts";
import { useLoaded } from "../common/useLoaded";
import { useStored } from "../common/useStored";
import { Explorer } from "../explorer/Explorer";
import { SavedQueries } from "../explorer/SavedQueries";
import { TablePage } from "../explorer/TablePage";
import { JobsPage } from "../jobs/JobsPage";
import { QueryPane } from "../query/QueryPane";
import type { Draft } from "../query/tabs";
import { TabStrip } from "../query/TabStrip";
import { useTabs } from "../query/useTabs";
import { loadCatalog, NO_CATALOG, type TableName } from "../server/catalog";
import { client } from "../server/socket";
import type { Connection } from "../stream/client";
import { DropTarget } from "../upload/DropTarget";
import { UploadDialog } from "../upload/UploadDialog";
import { Header, type Page } from "./Header";
import { Welcome } from "./Welcome";

/** `user` is absent on a server without authentication. */
export function App({ user }: { user: string | undefined }) {
  const [page, setPage] = useState<Page | TableName>("Query");
  const [connection, setConnection] = useState<Connection>("connected");
  const [upload, setUpload] = useState<readonly File[] | undefined>(undefined);
  const [saved, updateSaved] = useStored<readonly Draft[]>("freshet.saved", () => []);
  const tabs = useTabs(() => setPage("Query"));
  const { project } = tabs.active;

  const [changes, setChanges] = useState(0);
  const refresh = () => setChanges((count) => count + 1);
  const connected = connection === "connected";
  const loaded = useLoaded(() => loadCatalog(project), [project, changes, connected]);
  const catalog = loaded.value ?? NO_CATALOG;
  useEffect(() => void (client.onConnection = setConnection), []);

  const open: typeof tabs.open = (draft, options) => tabs.open({ project, ...draft }, options);
  const save = (draft: Draft) => {
    const replaced = saved.find(({ name }) => name === draft.name);
    const keep = (kept: Draft) =>
      updateSaved((all) => [...all.filter(({ name }) => name !== kept.name), kept]);
    keep(draft);
    toast(
      `${replaced ? "Replaced" : "Saved"} ${draft.name} in this browser.`,
      replaced && { label: "Undo", run: () => keep(replaced) },
    );
  };
  const table = typeof page === "string" ? undefined : page;

  return (
    <>
      <Header
        page={typeof page === "string" ? page : undefined}
        connected={connected}
        user={user}
        onPage={setPage}
        onUpload={() => setUpload([])}
      />
      {!connected && <Outage connection={connection} />}
      <aside class="sidebar" aria-label="Explorer">
        <Explorer
          project={project}
          catalog={loaded}
          shown={table}
          onProject={(project) => open({ project })}
          onRefresh={refresh}
          onTable={setPage}
        />
        <SavedQueries saved={saved} onUpdate={updateSaved} onOpen={open} />
      </aside>
      <main>
        {page === "Query" && <TabStrip tabs={tabs} />}
        {tabs.all.map((tab) => (
          <QueryPane
            key={tab.id}
            draft={tab}
            catalog={catalog}
            shown={page === "Query" && tab === tabs.active}
            runAtOnce={tab.id === tabs.starting}
            onEdit={(change) => tabs.edit(tab.id, change)}
            onSave={() => save(tab)}
            onChangedData={refresh}
          >
            {loaded.value && (
              <Welcome
                hasDemo={catalog.datasets.some(({ name }) => name === "demo")}
                onRun={(draft) => open(draft, { run: true })}
                onUpload={() => setUpload([])}
              />
            )}
          </QueryPane>
        ))}
        {page === "Jobs" && <JobsPage project={project} onOpen={open} />}
        {page === "Cluster" && <ClusterPage project={project} />}
        {table && (
          <TablePage
            key={JSON.stringify([table, changes])}
            project={project}
            name={table}
            onOpen={open}
          />
        )}
      </main>
      {upload ? (
        <UploadDialog
          project={project}
          datasets={catalog.datasets}
          dataset={table?.dataset ?? tabs.active.dataset}
          files={upload}
          onLoaded={(name) => {
            refresh();
            setPage(name);
          }}
          onClose={() => setUpload(undefined)}
        />
      ) : (
        <DropTarget onDrop={setUpload} />
      )}
      <Toasts />
    </>
  );
}

function Outage({ connection }: { connection: Connection }) {
  return (
    <div class="outage" role="alert">
      <Unplug /> The connection to the server is lost.
      {connection === "reconnecting" && " Reconnecting…"}
      <button class="link" onClick={() => client.connect()}>
        Try now
      </button>
    </div>
  );
}
