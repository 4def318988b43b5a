import { parameterNames } from "../common/sqlText";
import type { ResultView } from "../result/Result";
import type { Query } from "../stream/client";

export interface Parameter {
  type: string;
  text: string;
}

/** A query as the user keeps it: in a tab, among the saved ones, or in a link. */
export interface Draft {
  name: string;
  sql: string;
  project: string;
  dataset: string;
  parameters: Record<string, Parameter>;
  live: boolean;
  view: ResultView;
}

export interface Tab extends Draft {
  id: string;
}

export function newTab(tabs: readonly Tab[], draft: Partial<Draft>): Tab {
  let number = 1;
  while (tabs.some(({ name }) => name === `Query ${number}`)) {
    number++;
  }
  const blank: Draft = {
    name: `Query ${number}`,
    sql: "",
    project: "local",
    dataset: "",
    parameters: {},
    live: false,
    view: "Table",
  };
  return { ...blank, ...draft, id: crypto.getRandomValues(new Uint32Array(2)).join("-") };
}

export function parameterOf({ parameters }: Draft, name: string): Parameter {
  return (Object.hasOwn(parameters, name) && parameters[name]) || { type: "STRING", text: "" };
}

/** What to send for `sql`, which is the draft's text or a part of it. */
export function queryOf(draft: Draft, sql: string): Query {
  const params = parameterNames(sql).map((name) => {
    const { type, text } = parameterOf(draft, name);
    const value = type === "STRING" ? text : text.trim() || null;
    return [name, { type, value }] as const;
  });
  const dataset = draft.dataset || undefined;
  return { sql, project: draft.project, dataset, params: Object.fromEntries(params) };
}
