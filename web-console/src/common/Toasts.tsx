import { useEffect, useState } from "preact/hooks";

const SHOWN_MS = 6000;

interface Toast {
  text: string;
  action?: { label: string; run: () => void };
}

let show: (toast: Toast) => void = () => {};

/** Says something in passing. It replaces what was said before. */
export function toast(text: string, action?: Toast["action"]): void {
  show({ text, action });
}

export async function copy(text: string, what: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    toast(`Copied ${what}.`);
  } catch {
    toast("The browser allows copying only on localhost or over HTTPS.");
  }
}

export function Toasts() {
  const [shown, setShown] = useState<Toast | undefined>(undefined);
  show = setShown;
  useEffect(() => {
    const timer = setTimeout(() => setShown(undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [shown]);

  const act = () => {
    shown?.action?.run();
    setShown(undefined);
  };
  return (
    <div class="toasts" aria-live="polite">
      {shown && (
        <div class="toast">
          {shown.text}
          {shown.action && <button onClick={act}>{shown.action.label}</button>}
        </div>
      )}
    </div>
  );
}
