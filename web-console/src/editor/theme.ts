import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

/** Colours are the page's variables, so the editor follows light and dark with it. */
export const theme = [
  EditorView.theme({
    "&": { height: "100%", fontSize: "13px" },
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.65", fontVariantLigatures: "none" },
    ".cm-content": { padding: "12px 0", caretColor: "var(--text)" },
    ".cm-gutters": { background: "var(--surface)", color: "var(--faint)", border: "none" },
    ".cm-lineNumbers .cm-gutterElement": { padding: "0 10px 0 18px" },
    ".cm-placeholder": { color: "var(--muted)" },
    ".cm-tooltip": {
      background: "var(--raised)",
      border: "1px solid var(--line)",
      borderRadius: "8px",
      boxShadow: "var(--shadow)",
    },
    ".cm-tooltip.cm-tooltip-autocomplete > ul": {
      padding: "4px",
      font: "12.5px var(--mono)",
      maxHeight: "15em",
      maxWidth: "460px",
    },
    ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "4px 8px", borderRadius: "5px" },
    ".cm-tooltip.cm-tooltip-autocomplete > ul > li[aria-selected]": {
      color: "inherit",
      background: "var(--accent-wash)",
    },
    ".cm-completionMatchedText": { color: "var(--accent)", textDecoration: "none" },
    ".cm-completionDetail": { color: "var(--muted)", fontStyle: "normal" },
    ".cm-tooltip.cm-completionInfo": { padding: "8px 12px", font: "12.5px/1.5 var(--sans)" },
    ".cm-diagnostic.cm-diagnostic-error": { padding: "6px 10px", border: "none" },
    ".cm-panels.cm-panels-top": {
      color: "inherit",
      background: "var(--page)",
      borderColor: "var(--line)",
    },
    ".cm-panels .cm-button, .cm-panels .cm-textfield, .cm-panel.cm-search [name=close]": {
      color: "inherit",
      background: "var(--surface)",
      border: "1px solid var(--line)",
      borderRadius: "5px",
      fontSize: "12px",
    },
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
      { tag: tags.keyword, color: "var(--accent)", fontWeight: "500" },
      { tag: [tags.typeName, tags.special(tags.name)], color: "var(--code-type)" },
      { tag: tags.string, color: "var(--success)" },
      { tag: [tags.number, tags.bool, tags.null], color: "var(--warning)" },
      { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
    ]),
  ),
];
