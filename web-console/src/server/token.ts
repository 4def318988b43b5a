// The token lasts as long as the tab, and is no cookie, so no other site can make use of it.
const KEY = "freshet.token";

export function token(): string | undefined {
  return sessionStorage.getItem(KEY) ?? undefined;
}

export function keepToken(text: string): void {
  sessionStorage.setItem(KEY, text);
}

/** Starts the page again, which closes its socket and forgets what it had loaded. */
export function signOut(): void {
  sessionStorage.removeItem(KEY);
  location.reload();
}
