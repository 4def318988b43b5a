import { Text } from "@codemirror/state";
import { expect, test } from "vitest";
import { errorRange } from "../src/editor/errorRange";

const text = Text.of(["SELECT '🌊', cty", "FROM `a b`"]);

test.each([
  [1, 13, "cty"],
  [1, 11, ","],
  [2, 6, "`a b`"],
  [2, 11, ""],
  [9, 99, ""],
])("line %i, column %i underlines %j", (line, column, token) => {
  const { from, to } = errorRange(text, line, column);
  expect(text.sliceString(from, to)).toBe(token);
  expect(to).toBeLessThanOrEqual(text.length);
});
