import { Copy, X } from "lucide-preact";
import { IconButton } from "../common/controls";
import { copy } from "../common/Toasts";
import { jsonValue } from "../export/formats";
import type { Content } from "./Cell";
import { cellText } from "./cellText";
import { estimateText } from "./estimateText";

/** All of one cell's value. */
export function Inspector({ field, value, estimate, onClose }: Content & { onClose: () => void }) {
  const text = Array.isArray(value)
    ? JSON.stringify(jsonValue(value, field), null, 2)
    : cellText(value, field);
  return (
    <aside class="inspector" aria-label="Cell">
      <header>
        <b>{field.name}</b>
        <IconButton icon={Copy} label="Copy value" onClick={() => void copy(text, "the value")} />
        <IconButton icon={X} label="Close cell" onClick={onClose} />
      </header>
      <small>{field.type}</small>
      {estimate && <p>{estimateText(estimate, field).description}. So far:</p>}
      <pre class={value === null ? "null" : ""}>{text}</pre>
    </aside>
  );
}
