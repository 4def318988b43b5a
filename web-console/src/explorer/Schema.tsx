import { fieldOf, flattened, partitioning, type TableResource } from "./tableResource";

export function Schema({ table }: { table: TableResource }) {
  return (
    <table>
      <thead>
        <tr>
          <th>Column</th>
          <th>Type</th>
          <th>Role</th>
          <th class="wide">Description</th>
        </tr>
      </thead>
      <tbody>
        {flattened(table.schema?.fields ?? []).map(([path, field]) => {
          const roles = {
            key: table.tableConstraints?.primaryKey?.columns.includes(path),
            partition: partitioning(table)?.column === path,
            cluster: table.clustering?.fields.includes(path),
            required: field.mode === "REQUIRED",
          };
          return (
            <tr key={path}>
              <td>
                <code>{path}</code>
              </td>
              <td>
                <code class="type">{fieldOf(field).type}</code>
              </td>
              <td>
                {Object.entries(roles).map(
                  ([role, has]) =>
                    has && (
                      <span key={role} class="tag">
                        {role}
                      </span>
                    ),
                )}
              </td>
              <td class="wide">{field.description}</td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
