import { Server } from "lucide-preact";
import { WhenLoaded } from "../common/controls";
import { plural } from "../common/quantities";
import { useLoaded } from "../common/useLoaded";
import { get } from "../server/rest";
import { Streams } from "./Streams";
import "./cluster.css";

const REFRESH_MS = 2000;

const ROLES = { all: "Gateway and worker", gateway: "Gateway", worker: "Worker" };

interface Node {
  id: string;
  role: keyof typeof ROLES;
  threads: number;
  self: boolean;
}

export function ClusterPage({ project }: { project: string }) {
  const cluster = useLoaded(() => get<{ nodes: Node[] }>("v1/cluster"), [], REFRESH_MS);
  return (
    <section class="page" aria-label="Cluster">
      <header>
        <h2>Cluster</h2>
        <p>
          To add a node, start it on the same store with <code>freshet serve --join</code>.
        </p>
      </header>
      <WhenLoaded loaded={cluster}>
        {({ nodes }) => (
          <ul class="nodes" aria-label="Nodes">
            {nodes.map(({ id, role, threads, self }) => (
              <li key={id}>
                <Server />
                <b>
                  {ROLES[role]} {self && <span class="tag">serves this page</span>}
                </b>
                <code>{id}</code>
                <span>{plural(threads, "thread")}</span>
              </li>
            ))}
          </ul>
        )}
      </WhenLoaded>
      <h3>Replication streams</h3>
      <div class="sheet">
        <Streams project={project} />
      </div>
    </section>
  );
}
