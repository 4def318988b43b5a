import {
  acceptCompletion,
  closeBrackets,
  closeBracketsKeymap,
  closeCompletion,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { setDiagnostics, type Diagnostic } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Failure } from "../stream/client";
import { completion } from "./completion";
import { googleSql } from "./dialect";
import { errorRange } from "./errorRange";
import type { Scope } from "./suggestions";
import { theme } from "./theme";

export interface Span {
  from: number;
  to: number;
}

interface Props {
  text: string;
  scope: Scope;
  /** An error in exactly this text. */
  failure: Failure | undefined;
  /** Is given the editor, once there is one. */
  view: RefObject<EditorView | undefined>;
  onChange: (text: string) => void;
  onSelect: (selection: Span | undefined) => void;
}

export function Editor(props: Props) {
  const { text, failure, view } = props;
  const host = useRef<HTMLDivElement>(null);
  const latest = useRef(props);
  latest.current = props;

  useLayoutEffect(() => {
    const editor = new EditorView({
      // In a shadow root CodeMirror adopts its style sheet. Elsewhere it writes a <style> element,
      // which a strict Content-Security-Policy refuses.
      parent: host.current?.attachShadow({ mode: "open" }),
      doc: text,
      extensions: [
        keymap.of([
          // The pane runs the query when the event reaches it.
          { key: "Mod-Enter", run: (view) => closeCompletion(view) || true },
          { key: "Tab", run: acceptCompletion },
          ...closeBracketsKeymap,
          ...defaultKeymap,
          ...historyKeymap,
          ...searchKeymap,
        ]),
        history(),
        lineNumbers(),
        EditorView.lineWrapping,
        bracketMatching(),
        closeBrackets(),
        search({ top: true }),
        placeholder("Write a GoogleSQL query"),
        googleSql.extension,
        completion(() => latest.current.scope),
        theme,
        EditorView.contentAttributes.of({ "aria-label": "SQL" }),
        EditorView.updateListener.of(({ state, docChanged, selectionSet }) => {
          if (docChanged) {
            latest.current.onChange(state.doc.toString());
          }
          if (docChanged || selectionSet) {
            const { main } = state.selection;
            latest.current.onSelect(main.empty ? undefined : main);
          }
        }),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, []);

  useLayoutEffect(() => {
    const editor = view.current;
    if (editor && editor.state.doc.toString() !== text) {
      editor.dispatch({ changes: { from: 0, to: editor.state.doc.length, insert: text } });
    }
  }, [text]);

  useLayoutEffect(() => {
    const editor = view.current;
    editor?.dispatch(setDiagnostics(editor.state, diagnostics(editor, failure)));
  }, [failure]);

  return <div class="editor" ref={host} />;
}

/** Puts the cursor where an error is. */
export function goTo(editor: EditorView, failure: Failure): void {
  const anchor = diagnostics(editor, failure)[0]?.from ?? 0;
  editor.dispatch({ selection: { anchor }, scrollIntoView: true });
  editor.focus();
}

function diagnostics(editor: EditorView, failure: Failure | undefined): Diagnostic[] {
  if (!failure?.line || !failure.column) {
    return [];
  }
  const range = errorRange(editor.state.doc, failure.line, failure.column);
  return [{ ...range, severity: "error", message: failure.message }];
}
