package dev.freshet.server.api.rest;

import dev.freshet.server.job.JobService;
import dev.freshet.server.resource.RoutineResource;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.table.Routine;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/// The `routines` methods.
record RoutineRoutes(Catalog catalog, JobService jobs) {
  private static final String BY_TYPE = "routineType:";

  Reply list(Call call) {
    String filter = call.query().text("filter", "");
    if (!filter.isEmpty() && !filter.startsWith(BY_TYPE)) {
      throw call.query().invalid("filter", BY_TYPE + "TYPE");
    }
    List<Routine> routines =
        DatasetRoutes.require(catalog, call.dataset()).routines().stream()
            .filter(it -> filter.isEmpty() || filter.equals(BY_TYPE + it.kind()))
            .toList();
    return Reply.json(
        ListPage.of(call.query(), "", "routines")
            .fill(routines, it -> it.name().table(), RoutineResource::toJson)
            .remove(List.of("kind", "etag")));
  }

  Reply get(Call call) {
    return Reply.json(RoutineResource.toJson(find(call)));
  }

  Reply insert(Call call) throws IOException {
    Routine routine = RoutineResource.read(call.dataset(), call.json());
    return put(
        call,
        routine,
        Optional.empty(),
        new FreshetException(Reason.DUPLICATE, "Already Exists: Routine " + routine.name()));
  }

  Reply update(Call call) throws IOException {
    Routine old = find(call);
    return put(
        call,
        RoutineResource.edited(old, call.edit(call.json(), false)),
        Optional.of(old),
        new FreshetException(
            Reason.CONDITION_NOT_MET,
            "Precondition check failed: " + old.name() + " has changed meanwhile"));
  }

  Reply delete(Call call) {
    return catalog.update(
        call.dataset(),
        dataset -> {
          dataset.dropRoutine(call.path("routine"));
          return Reply.NO_CONTENT;
        });
  }

  /// Binding reads other datasets, so it comes before the commit, which finds `expected` or fails.
  private Reply put(
      Call call, Routine routine, Optional<Routine> expected, FreshetException otherwise) {
    jobs.checkRoutine(call.user(), routine);
    Routine stored =
        catalog.update(
            routine.name().dataset(),
            dataset -> {
              if (!dataset.routine(routine.name().table()).equals(expected)) {
                throw otherwise;
              }
              return dataset.putRoutine(routine);
            });
    return Reply.json(RoutineResource.toJson(stored));
  }

  private Routine find(Call call) {
    String id = call.path("routine");
    return DatasetRoutes.require(catalog, call.dataset())
        .routine(id)
        .orElseThrow(() -> Routine.notFound(call.dataset().table(id)));
  }
}
