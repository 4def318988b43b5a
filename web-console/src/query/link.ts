import { parameterNames } from "../common/sqlText";
import { parameterOf, type Draft } from "./tabs";

/** The query goes after the `#`, which a browser sends to no server. */
export function fragmentOf(draft: Draft): string {
  const { name, sql, project, dataset } = draft;
  const fields = new URLSearchParams({ sql, name, project, dataset });
  for (const parameter of parameterNames(sql)) {
    const { type, text } = parameterOf(draft, parameter);
    fields.set(`@${parameter}`, `${type}:${text}`);
  }
  return `#${fields}`;
}

export function draftOf(fragment: string): Partial<Draft> | undefined {
  const fields = new URLSearchParams(fragment.slice(1));
  const sql = fields.get("sql");
  if (sql === null) {
    return undefined;
  }
  const parameters = parameterNames(sql).flatMap((name) => {
    const [, type, text = ""] = /^(\w+):(.*)$/s.exec(fields.get(`@${name}`) ?? "") ?? [];
    return type ? [[name, { type, text }] as const] : [];
  });
  return {
    sql,
    name: fields.get("name") || "Shared query",
    project: fields.get("project") || "local",
    dataset: fields.get("dataset") ?? "",
    parameters: Object.fromEntries(parameters),
  };
}
