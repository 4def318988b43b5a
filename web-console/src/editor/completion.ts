import { autocompletion, ifNotIn, type CompletionSource } from "@codemirror/autocomplete";
import { keywordCompletionSource } from "@codemirror/lang-sql";
import type { Extension } from "@codemirror/state";
import { googleSql } from "./dialect";
import { suggestions, type Scope } from "./suggestions";

export function completion(scope: () => Scope): Extension {
  const names: CompletionSource = (context) => {
    const from = context.matchBefore(/\w*/)?.from ?? context.pos;
    const sql = context.state.doc.toString();
    const before = sql.slice(0, from);
    const begun = /^[A-Za-z_]/.test(sql.slice(from, context.pos)) || before.endsWith(".");
    return (begun || context.explicit) && !before.endsWith("@")
      ? { from, options: suggestions(scope(), sql, before), validFor: /^\w*$/ }
      : null;
  };
  const quiet = ["String", "LineComment", "BlockComment", "QuotedIdentifier"];
  return autocompletion({
    override: [ifNotIn(quiet, names), keywordCompletionSource(googleSql, true)],
    icons: false,
  });
}
