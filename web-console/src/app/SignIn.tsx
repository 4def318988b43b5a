import { useState } from "preact/hooks";
import { Problem } from "../common/controls";
import { messageOf } from "../common/useLoaded";
import { whoIs, type Caller } from "../server/rest";
import { keepToken } from "../server/token";
import logo from "./logo.svg";

export function SignIn({ onSignedIn }: { onSignedIn: (caller: Caller) => void }) {
  const [text, setText] = useState("");
  const [problem, setProblem] = useState<string | undefined>(undefined);
  const submit = async (token: string) => {
    if (!/^[!-~]+$/.test(token)) {
      throw new Error("The token has a character that no token has.");
    }
    const caller = await whoIs(token);
    keepToken(token);
    onSignedIn(caller);
  };
  return (
    <form
      class="sign-in"
      onSubmit={(event) => {
        event.preventDefault();
        submit(text.trim()).catch((cause) => setProblem(messageOf(cause)));
      }}
    >
      <h1>
        <img src={logo} alt="" width={24} height={24} /> Freshet
      </h1>
      <label>
        Token
        <input
          type="password"
          autocomplete="current-password"
          autofocus
          required
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
      </label>
      {problem !== undefined && <Problem message={problem} />}
      <button class="primary">Sign in</button>
      <p>
        An admin makes one with <code>freshet token create</code>. This tab keeps it until it is
        closed.
      </p>
    </form>
  );
}
