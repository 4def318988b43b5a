import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

/** Colours are the page's variables, so the editor follows light and dark with it. */
export const theme = [
  EditorView.theme({
    "&": { height: "100%", fontSize: "13.5px" },
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.6" },
    ".cm-content": { padding: "12px 0", caretColor: "var(--text)" },
    ".cm-gutters": { background: "var(--surface)", color: "var(--muted)", border: "none" },
    ".cm-lineNumbers .cm-gutterElement": { padding: "0 10px 0 18px" },
    ".cm-placeholder": { color: "var(--muted)" },
    ".cm-tooltip": { background: "var(--surface)", border: "1px solid var(--line)" },
    ".cm-lintRange.cm-lintRange-error": {
      // The default underline is a data: image, which a strict Content-Security-Policy refuses.
      backgroundImage: "none",
      backgroundColor: "var(--danger-wash)",
      textDecoration: "underline wavy var(--danger)",
      textUnderlineOffset: "3px",
    },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.keyword, color: "var(--accent)", fontWeight: "600" },
      { tag: [tags.typeName, tags.special(tags.name)], color: "var(--code-type)" },
      { tag: tags.string, color: "var(--success)" },
      { tag: [tags.number, tags.bool, tags.null], color: "var(--warning)" },
      { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
    ]),
  ),
];
