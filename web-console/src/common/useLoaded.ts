import { useEffect, useState } from "preact/hooks";

export interface Loaded<T> {
  /** The last value, which stays while the next one loads. */
  value?: T;
  error?: string;
}

export function messageOf(cause: unknown): string {
  return cause instanceof Error ? cause.message : String(cause);
}

/** Loads a value when `inputs` change, and again `everyMs` after each load if that is given. */
export function useLoaded<T>(
  load: () => Promise<T>,
  inputs: unknown[],
  everyMs?: number,
): Loaded<T> {
  const [loaded, setLoaded] = useState<Loaded<T>>({});
  useEffect(() => {
    let current = true;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const refresh = async () => {
      const next = await load().then(
        (value) => ({ value, error: undefined }),
        (cause) => ({ error: messageOf(cause) }),
      );
      if (current) {
        setLoaded((before) => ({ ...before, ...next }));
        timer = everyMs === undefined ? undefined : setTimeout(() => void refresh(), everyMs);
      }
    };
    void refresh();
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, inputs);
  return loaded;
}
