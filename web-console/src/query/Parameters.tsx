import { parameterNames } from "../common/sqlText";
import { parameterOf, type Draft, type Parameter } from "./tabs";

const TYPES = "STRING INT64 FLOAT64 NUMERIC BOOL DATE TIME DATETIME TIMESTAMP".split(" ");

interface Props {
  draft: Draft;
  onChange: (parameters: Draft["parameters"]) => void;
}

/** An input for each `@name` in the text. */
export function Parameters({ draft, onChange }: Props) {
  const names = parameterNames(draft.sql);
  return names.length === 0 ? null : (
    <div class="parameters" role="group" aria-label="Parameters">
      {names.map((name) => {
        const { type, text } = parameterOf(draft, name);
        const set = (parameter: Parameter) => onChange({ ...draft.parameters, [name]: parameter });
        return (
          <div key={name}>
            <code>@{name}</code>
            <input
              aria-label={`Value of @${name}`}
              value={text}
              placeholder={type === "STRING" ? "empty" : "NULL"}
              spellcheck={false}
              onInput={(event) => set({ type, text: event.currentTarget.value })}
            />
            <select
              aria-label={`Type of @${name}`}
              value={type}
              onChange={(event) => set({ type: event.currentTarget.value, text })}
            >
              {[...new Set([...TYPES, type])].map((option) => (
                <option key={option}>{option}</option>
              ))}
            </select>
          </div>
        );
      })}
    </div>
  );
}
