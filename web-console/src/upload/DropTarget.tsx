import { Upload } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { Empty } from "../common/controls";

/** Makes the whole window take files. */
export function DropTarget({ onDrop }: { onDrop: (files: File[]) => void }) {
  const [hovering, setHovering] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const handle = (event: DragEvent) => {
      if (event.dataTransfer?.types.includes("Files")) {
        // Or the editor would take the file as text, and the browser would open it.
        event.preventDefault();
        event.stopPropagation();
        const left = event.type === "dragleave" && event.relatedTarget === null;
        setHovering(!left && event.type !== "drop");
        if (event.type === "drop") {
          onDrop([...event.dataTransfer.files]);
        }
      }
    };
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      addEventListener(type, handle, { capture: true, signal: listening.signal });
    }
    return () => listening.abort();
  }, []);

  return hovering ? (
    <div class="drop-target">
      <Empty icon={Upload} title="Drop to make a table">
        CSV, JSON Lines, Parquet or Avro
      </Empty>
    </div>
  ) : null;
}
