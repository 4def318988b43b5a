package dev.freshet.server.api.rest;

import java.util.List;
import java.util.stream.Stream;

/// The methods of BigQuery's API, built or not: the one table behind the routes and [Discovery].
enum RestMethod {
  PROJECTS_LIST("projects.list", "GET projects", "", "ProjectList", "maxResults pageToken"),
  PROJECTS_GET_SERVICE_ACCOUNT(
      "projects.getServiceAccount", "GET ~project/serviceAccount", "", "ServiceAccount", ""),

  DATASETS_LIST(
      "datasets.list",
      "GET ~project/datasets",
      "",
      "DatasetList",
      "all filter maxResults pageToken"),
  DATASETS_INSERT(
      "datasets.insert", "POST ~project/datasets", "Dataset", "Dataset", "accessPolicyVersion"),
  DATASETS_GET("datasets.get", "GET ~dataset", "", "Dataset", "accessPolicyVersion datasetView"),
  DATASETS_PATCH(
      "datasets.patch", "PATCH ~dataset", "Dataset", "Dataset", "accessPolicyVersion updateMode"),
  DATASETS_UPDATE(
      "datasets.update", "PUT ~dataset", "Dataset", "Dataset", "accessPolicyVersion updateMode"),
  DATASETS_DELETE("datasets.delete", "DELETE ~dataset", "", "", "deleteContents"),
  DATASETS_UNDELETE("datasets.undelete", "POST ~dataset:undelete", "Undelete", "Dataset", ""),

  TABLES_LIST("tables.list", "GET ~dataset/tables", "", "TableList", "maxResults pageToken"),
  TABLES_INSERT("tables.insert", "POST ~dataset/tables", "Table", "Table", ""),
  TABLES_GET("tables.get", "GET ~table", "", "Table", "selectedFields view"),
  TABLES_PATCH("tables.patch", "PATCH ~table", "Table", "Table", "autodetect_schema"),
  TABLES_UPDATE("tables.update", "PUT ~table", "Table", "Table", "autodetect_schema"),
  TABLES_DELETE("tables.delete", "DELETE ~table", "", "", ""),
  TABLES_GET_IAM_POLICY("tables.getIamPolicy", "POST ~table:getIamPolicy", "Iam", "Iam", ""),
  TABLES_SET_IAM_POLICY("tables.setIamPolicy", "POST ~table:setIamPolicy", "Iam", "Iam", ""),
  TABLES_TEST_IAM_PERMISSIONS(
      "tables.testIamPermissions", "POST ~table:testIamPermissions", "Iam", "Iam", ""),

  TABLEDATA_LIST(
      "tabledata.list",
      "GET ~table/data",
      "",
      "TableDataList",
      "maxResults pageToken startIndex selectedFields" + Shared.FORMAT),
  TABLEDATA_INSERT_ALL(
      "tabledata.insertAll",
      "POST ~table/insertAll",
      "TableDataInsertAllRequest",
      "TableDataInsertAllResponse",
      ""),

  JOBS_QUERY("jobs.query", "POST ~project/queries", "QueryRequest", "QueryResponse", ""),
  JOBS_GET_QUERY_RESULTS(
      "jobs.getQueryResults",
      "GET ~project/queries/{jobId}",
      "",
      "GetQueryResultsResponse",
      "location timeoutMs maxResults pageToken startIndex" + Shared.FORMAT),
  JOBS_INSERT("jobs.insert", "POST ~project/jobs", "Job", "Job", ""),
  JOBS_LIST(
      "jobs.list",
      "GET ~project/jobs",
      "",
      "JobList",
      "allUsers minCreationTime maxCreationTime parentJobId projection stateFilter maxResults"
          + " pageToken"),
  JOBS_GET("jobs.get", "GET ~job", "", "Job", "location"),
  JOBS_CANCEL("jobs.cancel", "POST ~job/cancel", "", "JobCancelResponse", "location"),
  JOBS_DELETE("jobs.delete", "DELETE ~job/delete", "", "", "location"),

  ROUTINES_LIST(
      "routines.list",
      "GET ~dataset/routines",
      "",
      "RoutineList",
      "filter readMask maxResults pageToken"),
  ROUTINES_INSERT("routines.insert", "POST ~dataset/routines", "Routine", "Routine", ""),
  ROUTINES_GET("routines.get", "GET ~routine", "", "Routine", "readMask"),
  ROUTINES_UPDATE("routines.update", "PUT ~routine", "Routine", "Routine", ""),
  ROUTINES_DELETE("routines.delete", "DELETE ~routine", "", "", ""),

  MODELS_LIST("models.list", "GET ~dataset/models", "", "ModelList", "maxResults pageToken"),
  MODELS_GET("models.get", "GET ~model", "", "Model", ""),
  MODELS_PATCH("models.patch", "PATCH ~model", "Model", "Model", ""),
  MODELS_DELETE("models.delete", "DELETE ~model", "", "", ""),

  ROW_ACCESS_POLICIES_LIST(
      "rowAccessPolicies.list",
      "GET ~table/rowAccessPolicies",
      "",
      "RowAccessPolicyList",
      "pageSize pageToken"),
  ROW_ACCESS_POLICIES_INSERT(
      "rowAccessPolicies.insert",
      "POST ~table/rowAccessPolicies",
      "RowAccessPolicy",
      "RowAccessPolicy",
      "");

  private static final class Shared {
    static final String FORMAT =
        " formatOptions.useInt64Timestamp formatOptions.timestampOutputFormat";
  }

  final String id;
  final String verb;

  /// After `/bigquery/v2/`, with variables such as `{datasetId}`.
  final String path;

  /// The names of the bodies' schemas, each empty if there is no such body.
  final String request;

  final String response;

  private final String options;

  /// @param route a verb and a path, in which `~table` is short for the whole path of a table
  /// @param options the parameters after the URL's `?`
  RestMethod(String id, String route, String request, String response, String options) {
    this.id = id;
    this.verb = route.substring(0, route.indexOf(' '));
    this.path =
        route
            .substring(verb.length() + 1)
            .replaceFirst("~(table|routine|model)", "~dataset/$1s/{$1Id}")
            .replaceFirst("~(dataset|job)", "~project/$1s/{$1Id}")
            .replace("~project", "projects/{projectId}");
    this.request = request;
    this.response = response;
    this.options = options;
  }

  List<String> options() {
    return Stream.of(options.split(" ", -1)).filter(name -> !name.isEmpty()).toList();
  }

  /// Matches the path, with a group such as `dataset` for each variable.
  String pathPattern() {
    return path.replaceAll("\\{(\\w+)Id}", "(?<$1>[^/]+)");
  }
}
