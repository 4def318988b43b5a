package dev.freshet.engine.window;

import static java.util.Objects.requireNonNull;

import dev.freshet.storage.memory.MemoryPool;
import dev.freshet.storage.spill.SpillFile;
import dev.freshet.storage.spill.SpillFile.Block;
import dev.freshet.storage.spill.SpillSpace;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.FlatVector;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Rows by number, in pages of one size. A page that memory has no room for lies on disk.
final class Tape implements AutoCloseable {
  /// Each function reads at a few places, which move forward.
  private static final int MAX_REREAD_PAGES = 12;

  private final int pageRows;
  private final MemoryPool.Charge charge;
  private final boolean alwaysSpills;
  private final SpillFile file;
  private final Map<Long, Batch> resident = new HashMap<>();
  private final Map<Long, Block> written = new HashMap<>();
  private final LinkedHashMap<Long, Batch> reread = new LinkedHashMap<>(16, 0.75f, true);
  private long firstPage;
  private long endPage;
  private long bytes;

  Tape(int pageRows, MemoryPool memory, SpillSpace spill) {
    this.pageRows = pageRows;
    this.charge = memory.charge("a window");
    this.alwaysSpills = spill.isForced();
    this.file = spill.newFile();
  }

  int pageRows() {
    return pageRows;
  }

  /// Keeps a page of flat vectors. Only the last may be short.
  void append(Batch page) {
    if (!alwaysSpills && charge.trySet(bytes + page.retainedBytes())) {
      bytes += page.retainedBytes();
      resident.put(endPage++, page);
    } else {
      written.put(endPage++, file.write(page));
    }
  }

  Batch page(long number) {
    Batch page = resident.containsKey(number) ? resident.get(number) : reread.get(number);
    if (page == null) {
      if (reread.size() == MAX_REREAD_PAGES) {
        bytes -= reread.pollFirstEntry().getValue().retainedBytes();
      }
      page = requireNonNull(written.get(number)).read();
      reread.put(number, page);
      bytes += page.retainedBytes();
      charge.force(bytes);
    }
    return page;
  }

  /// Forgets the pages that end before a row.
  void releaseBefore(long row) {
    for (; firstPage < row / pageRows; firstPage++) {
      Batch page = (written.remove(firstPage) == null ? resident : reread).remove(firstPage);
      bytes -= page == null ? 0 : page.retainedBytes();
    }
    if (written.isEmpty()) {
      file.close();
    }
    charge.force(bytes);
  }

  @Override
  public void close() {
    charge.close();
    file.close();
  }

  /// Reads one column, and is quick while it stays on a page.
  final class Cursor {
    private final int column;
    private @Nullable FlatVector values;
    private long first;

    Cursor(int column) {
      this.column = column;
    }

    /// The vector that holds a row, at [#offset].
    FlatVector seek(long row) {
      if (values == null || !holds(row)) {
        values = (FlatVector) page(row / pageRows).column(column);
        first = row - row % pageRows;
      }
      return values;
    }

    boolean holds(long row) {
      return row >= first && row < first + pageRows;
    }

    int offset(long row) {
      return (int) (row - first);
    }

    boolean isNull(long row) {
      return seek(row).isNull(offset(row));
    }

    @Nullable Object get(long row) {
      return seek(row).get(offset(row));
    }
  }
}
