import { useState } from "preact/hooks";

/** Text that survives a reload. Where the browser's storage is off or full, it lasts for the visit. */
export function useStoredText(key: string, initial: string): [string, (text: string) => void] {
  const [text, setText] = useState(() => {
    try {
      return localStorage.getItem(key) ?? initial;
    } catch {
      return initial;
    }
  });
  const store = (next: string) => {
    setText(next);
    try {
      localStorage.setItem(key, next);
    } catch (cause) {
      console.warn(`${key} will not survive a reload`, cause);
    }
  };
  return [text, store];
}
