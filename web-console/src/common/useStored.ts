import { useEffect, useRef, useState } from "preact/hooks";
import { toast } from "./Toasts";

export type Update<T> = (change: (current: T) => T) => void;

/** The browser may refuse its storage altogether. */
export function storedText(key: string): string | undefined {
  try {
    return localStorage.getItem(key) ?? undefined;
  } catch {
    return undefined;
  }
}

function stored<T>(key: string): T | undefined {
  try {
    return JSON.parse(storedText(key) ?? "") as T;
  } catch {
    return undefined;
  }
}

/** A value that survives a reload. Windows share it, so none overwrites what another added. */
export function useStored<T>(key: string, initial: () => T, shared = true): [T, Update<T>] {
  const [value, setValue] = useState(() => stored<T>(key) ?? initial());
  const latest = useRef(value);
  const show = (next: T) => {
    latest.current = next;
    setValue(next);
  };

  useEffect(() => {
    const follow = (event: StorageEvent) =>
      shared && event.key === key && show(stored<T>(key) ?? latest.current);
    addEventListener("storage", follow);
    return () => removeEventListener("storage", follow);
  }, []);

  const update: Update<T> = (change) => {
    show(change(latest.current));
    try {
      localStorage.setItem(key, JSON.stringify(latest.current));
    } catch {
      toast("The browser's storage is off or full, so this will not survive a reload.");
    }
  };
  return [value, update];
}
