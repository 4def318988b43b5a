package dev.freshet.storage.key;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.nio.file.Path;
import java.util.function.LongPredicate;

/// Maps each key to the addresses of all its rows, each with the rank of its sequence number.
///
/// Nothing is ever removed by key. An address that is no longer live is skipped, overwritten by
/// its key's next row, or left behind by a sweep, so a deletion costs nothing here.
///
/// A key with one row keeps it in its slot. A key with more has a negative value there, which
/// points to a chain of links:
///
///     link  address:u64 rank:u64 next:i64    `next` is negative like the slot's value, or 0
final class KeyMap implements AutoCloseable {
  private static final long MIN_SLOTS = 1024;
  private static final int LINK_WORDS = 3;

  private final Path folder;
  private final LongPredicate isLive;
  private final boolean spelled;
  private KeyTable table;
  private MappedArea links;
  private long linkCount;
  private long linksAfterSweep;
  private long liveRows;

  /// A map whose addresses are positive, and never live again once `isLive` has denied it.
  KeyMap(Path folder, boolean spelled, LongPredicate isLive) {
    this.folder = folder;
    this.spelled = spelled;
    this.isLive = isLive;
    this.table = new KeyTable(folder, MIN_SLOTS, spelled);
    this.links = new MappedArea(folder);
  }

  /// Says how many rows are live, those about to be added included. That sizes the table, which is
  /// thus between half and four fifths full: 30 to 48 bytes for a key that is one long.
  void expect(long rows) {
    liveRows = rows;
    if (table.capacity() > Math.max(MIN_SLOTS, 2 * rows)
        || linkCount > 2 * linksAfterSweep + table.capacity() / 8) {
      sweep();
    }
  }

  /// Adds the rows that have a key and a live address, from `firstAddress` up.
  void add(Keys keys, long firstAddress, long[] ranks) {
    for (int row = 0; row < keys.size(); row++) {
      if (row % KeyTable.PREFETCH_ROWS == 0) {
        table.prefetch(keys, row);
      }
      if (keys.isNull(row) || !isLive.test(firstAddress + row)) {
        continue;
      }
      if (table.isFull()) {
        sweep();
      }
      long slot = table.find(keys, row);
      if (table.value(slot) == 0) {
        table.claim(slot, keys, row);
      }
      push(slot, withoutDeadHead(table.value(slot)), firstAddress + row, ranks[row]);
    }
  }

  private long withoutDeadHead(long value) {
    long head = value;
    while (head < 0 && !isLive.test(word(links, head, 0))) {
      head = word(links, head, 2);
    }
    return head > 0 && !isLive.test(head) ? 0 : head;
  }

  private void push(long slot, long head, long address, long rank) {
    if (head == 0) {
      table.set(slot, address, rank);
    } else {
      table.set(slot, link(address, rank, head < 0 ? head : link(head, table.rank(slot), 0)), 0);
    }
  }

  private long link(long address, long rank, long next) {
    long at = linkCount++ * LINK_WORDS;
    links.reserve(Math.max(MIN_SLOTS, at + LINK_WORDS) * Long.BYTES);
    links.setWord(at, address);
    links.setWord(at + 1, rank);
    links.setWord(at + 2, next);
    return Long.MIN_VALUE | at;
  }

  private static long word(MappedArea links, long link, int field) {
    return links.word((link & Long.MAX_VALUE) + field);
  }

  /// The live rows of each of `keys` for which `wanted` is set.
  Matches find(Keys keys, boolean[] wanted) {
    var matches =
        new Matches(
            new int[keys.size() + 1],
            new LongArrayList(keys.size()),
            new LongArrayList(keys.size()));
    for (int row = 0; row < keys.size(); row++) {
      if (row % KeyTable.PREFETCH_ROWS == 0) {
        table.prefetch(keys, row);
      }
      if (wanted[row]) {
        collect(table, links, table.find(keys, row), matches.addresses(), matches.ranks());
      }
      matches.starts()[row + 1] = matches.addresses().size();
    }
    return matches;
  }

  private void collect(
      KeyTable from, MappedArea chains, long slot, LongArrayList addresses, LongArrayList ranks) {
    long value = from.value(slot);
    if (value > 0 && isLive.test(value)) {
      addresses.add(value);
      ranks.add(from.rank(slot));
    }
    for (long link = value; link < 0; link = word(chains, link, 2)) {
      if (isLive.test(word(chains, link, 0))) {
        addresses.add(word(chains, link, 0));
        ranks.add(word(chains, link, 1));
      }
    }
  }

  /// Copies what is live into a table that all the live rows fill to three fifths.
  private void sweep() {
    KeyTable larger = new KeyTable(folder, Math.max(MIN_SLOTS, liveRows * 5 / 3), spelled);
    try (KeyTable old = table;
        MappedArea oldLinks = links) {
      table = larger;
      links = new MappedArea(folder);
      linkCount = 0;
      var addresses = new LongArrayList();
      var ranks = new LongArrayList();
      for (long oldSlot = 0; oldSlot < old.capacity(); oldSlot++) {
        addresses.clear();
        ranks.clear();
        collect(old, oldLinks, oldSlot, addresses, ranks);
        long slot = addresses.isEmpty() ? 0 : table.adopt(old, oldSlot);
        for (int i = addresses.size() - 1; i >= 0; i--) {
          push(slot, table.value(slot), addresses.getLong(i), ranks.getLong(i));
        }
      }
    }
    linksAfterSweep = linkCount;
  }

  long bytes() {
    return table.bytes() + links.memory().byteSize();
  }

  @Override
  public void close() {
    table.close();
    links.close();
  }
}
