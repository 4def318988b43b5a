import type { Text } from "@codemirror/state";

/** The token at a server's position, whose line and column count from 1, in code points. */
export function errorRange(text: Text, line: number, column: number): { from: number; to: number } {
  const row = text.line(Math.min(Math.max(line, 1), text.lines));
  const offset = [...row.text].slice(0, column - 1).join("").length;
  const token = /^(?:[\p{L}\p{N}_]+|`[^`]*`|.)/u.exec(row.text.slice(offset))?.[0] ?? "";
  return { from: row.from + offset, to: row.from + offset + token.length };
}
