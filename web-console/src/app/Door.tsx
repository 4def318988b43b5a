import { useEffect, useState } from "preact/hooks";
import { RestError, UNAUTHENTICATED, whoIs, type Caller } from "../server/rest";
import { token } from "../server/token";
import { App } from "./App";
import { SignIn } from "./SignIn";

/** Shows the console, or first the sign-in if the server asks for a token. */
export function Door() {
  const [state, setState] = useState<Caller | "asking" | "refused" | "unreached">("asking");
  useEffect(() => {
    whoIs(token()).then(setState, (cause) =>
      setState(
        cause instanceof RestError && cause.status === UNAUTHENTICATED ? "refused" : "unreached",
      ),
    );
  }, []);
  if (state === "asking") {
    return null;
  }
  if (state === "refused") {
    return <SignIn onSignedIn={setState} />;
  }
  return <App user={state !== "unreached" && state.authenticated ? state.user : undefined} />;
}
