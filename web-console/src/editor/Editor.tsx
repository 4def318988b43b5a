import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { setDiagnostics, type Diagnostic } from "@codemirror/lint";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Failure } from "../stream/client";
import { googleSql } from "./dialect";
import { errorRange } from "./errorRange";
import { theme } from "./theme";

interface Props {
  text: string;
  /** An error in exactly this text. */
  failure: Failure | undefined;
  onChange: (text: string) => void;
  onRun: (text: string) => void;
}

export function Editor(props: Props) {
  const { text, failure } = props;
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView | undefined>(undefined);
  const latest = useRef(props);
  latest.current = props;

  useLayoutEffect(() => {
    const run = (view: EditorView) => {
      latest.current.onRun(view.state.doc.toString());
      return true;
    };
    const view = new EditorView({
      // In a shadow root CodeMirror adopts its style sheet. Elsewhere it writes a <style> element,
      // which a strict Content-Security-Policy refuses.
      parent: host.current?.attachShadow({ mode: "open" }),
      doc: text,
      extensions: [
        keymap.of([
          { key: "Ctrl-Enter", run },
          { key: "Meta-Enter", run },
          ...defaultKeymap,
          ...historyKeymap,
        ]),
        history(),
        lineNumbers(),
        bracketMatching(),
        placeholder("Write a GoogleSQL query"),
        googleSql.extension,
        theme,
        EditorView.contentAttributes.of({ "aria-label": "SQL" }),
        EditorView.updateListener.of((update) => {
          if (update.docChanged) {
            latest.current.onChange(update.state.doc.toString());
          }
        }),
      ],
    });
    editor.current = view;
    view.focus();
    return () => view.destroy();
  }, []);

  useLayoutEffect(() => {
    const view = editor.current;
    if (view && view.state.doc.toString() !== text) {
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } });
    }
  }, [text]);

  useLayoutEffect(() => {
    if (editor.current) {
      underline(editor.current, failure);
    }
  }, [failure]);

  return <div class="editor" ref={host} />;
}

function underline(view: EditorView, failure: Failure | undefined): void {
  if (!failure?.line || !failure.column) {
    view.dispatch(setDiagnostics(view.state, []));
    return;
  }
  const range = errorRange(view.state.doc, failure.line, failure.column);
  const diagnostic: Diagnostic = { ...range, severity: "error", message: failure.message };
  view.dispatch(setDiagnostics(view.state, [diagnostic]), {
    effects: EditorView.scrollIntoView(range.from),
  });
}
