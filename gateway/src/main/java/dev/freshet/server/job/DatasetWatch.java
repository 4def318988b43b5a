package dev.freshet.server.job;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.catalog.Dataset;
import dev.freshet.storage.table.DatasetName;
import io.reactivex.rxjava3.core.BackpressureStrategy;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Scheduler;
import io.reactivex.rxjava3.schedulers.Schedulers;
import io.reactivex.rxjava3.subjects.PublishSubject;
import io.reactivex.rxjava3.subjects.Subject;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/// Says when datasets change: at once for this process's commits, and by polling for the others'.
/// However many watch a dataset, it is polled once.
final class DatasetWatch {
  private static final long POLL_MILLIS = 50;

  private final Catalog catalog;
  private final Scheduler threads;
  private final Subject<DatasetName> commits = PublishSubject.<DatasetName>create().toSerialized();
  private final LoadingCache<DatasetName, Flowable<Long>> versions =
      Caffeine.newBuilder().weakValues().build(this::poll);

  DatasetWatch(Catalog catalog, Scheduler threads) {
    this.catalog = catalog;
    this.threads = threads;
    catalog.onCommit(commits::onNext);
  }

  /// An item at first, and another after any of the datasets changes. Bursts fold into one.
  Flowable<Long> changes(Set<DatasetName> datasets) {
    return Flowable.merge(
            datasets.stream().map(versions::get).toList(), Math.max(1, datasets.size()))
        .onBackpressureLatest()
        .observeOn(threads, false, 1);
  }

  private Flowable<Long> poll(DatasetName name) {
    return Observable.<Object>merge(
            commits.filter(name::equals),
            Observable.interval(0, POLL_MILLIS, TimeUnit.MILLISECONDS))
        .toFlowable(BackpressureStrategy.LATEST)
        .observeOn(Schedulers.io(), false, 1)
        .map(_ -> catalog.dataset(name).map(Dataset::version).orElse(-1L))
        .distinctUntilChanged()
        .replay(1)
        .refCount(1, TimeUnit.SECONDS);
  }
}
