package dev.freshet.server.api.rest;

import dev.freshet.server.access.AccessRole;

/// What a route asks of its caller before it runs. No route can be mounted without one.
@FunctionalInterface
interface Need {
  /// The route looks at what the request names or lists, and checks each thing itself.
  Need CHECKED_WITHIN = _ -> {};

  /// It tells nothing about the data.
  Need NOTHING = _ -> {};

  Need SERVER_ADMIN = call -> call.user().require(AccessRole.ADMIN, "Tokens and roles");

  void check(Call call);

  static Need dataset(AccessRole role) {
    return call -> call.permissions().require(role, call.dataset());
  }

  static Need table(AccessRole role) {
    return call -> call.permissions().require(role, call.table().table());
  }

  /// The switch has no default, so a new method does not compile until it is decided here.
  static Need of(RestMethod method) {
    return switch (method) {
      case PROJECTS_GET_SERVICE_ACCOUNT -> NOTHING;
      case PROJECTS_LIST,
          DATASETS_LIST,
          DATASETS_INSERT,
          JOBS_QUERY,
          JOBS_INSERT,
          JOBS_LIST,
          JOBS_GET,
          JOBS_GET_QUERY_RESULTS,
          JOBS_CANCEL,
          JOBS_DELETE ->
          CHECKED_WITHIN;
      case TABLES_GET, TABLEDATA_LIST -> table(AccessRole.READER);
      case DATASETS_GET,
          TABLES_LIST,
          ROUTINES_LIST,
          ROUTINES_GET,
          MODELS_LIST,
          MODELS_GET,
          ROW_ACCESS_POLICIES_LIST,
          TABLES_GET_IAM_POLICY,
          TABLES_TEST_IAM_PERMISSIONS ->
          dataset(AccessRole.READER);
      case TABLES_INSERT,
          TABLES_PATCH,
          TABLES_UPDATE,
          TABLES_DELETE,
          TABLEDATA_INSERT_ALL,
          ROUTINES_INSERT,
          ROUTINES_UPDATE,
          ROUTINES_DELETE,
          MODELS_PATCH,
          MODELS_DELETE ->
          dataset(AccessRole.WRITER);
      case DATASETS_PATCH,
          DATASETS_UPDATE,
          DATASETS_DELETE,
          DATASETS_UNDELETE,
          TABLES_SET_IAM_POLICY,
          ROW_ACCESS_POLICIES_INSERT ->
          dataset(AccessRole.ADMIN);
    };
  }
}
