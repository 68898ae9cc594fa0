package io.bennu.engine.feed;

import io.bennu.api.Bisection;
import io.bennu.engine.journal.Mark;
import io.bennu.engine.shared.Needs;
import io.bennu.engine.shared.SharedRows;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.BooleanSupplier;

/**
 * The first changes of a table in a cluster after a position. Regions keep rows in key order, so
 * finding these takes a pass over all later ones, and a statement keeps them for its next pages.
 *
 * @param entries all from {@code after} to {@code upTo}, in order
 * @param wholeCommit they take in all that the commits up to this one wrote
 */
record Backlog(
    long tableId, long after, List<SharedRows.Written> entries, long upTo, long wholeCommit) {
  private static final long MAX_BYTES = 16 << 20;
  private static final int ENTRY_BYTES = 112;
  private static final Comparator<SharedRows.Written> IN_ORDER =
      Comparator.comparingLong(written -> written.mark().position());

  /** Keeps the earliest entries that fit. */
  private static final class Earliest {
    private final PriorityQueue<SharedRows.Written> kept = new PriorityQueue<>(IN_ORDER.reversed());
    private long bytes;
    private volatile long upTo = Long.MAX_VALUE;

    synchronized void add(SharedRows.Written written) {
      if (written.mark().position() <= upTo) {
        kept.add(written);
        bytes += byteSize(written);
      }
      while (bytes > MAX_BYTES) {
        SharedRows.Written last = kept.remove();
        bytes -= byteSize(last);
        upTo = last.mark().position() - 1;
      }
    }

    private static long byteSize(SharedRows.Written written) {
      return ENTRY_BYTES + (long) written.key().bytes().length;
    }
  }

  /** No change lies between {@code after} and {@code from}. */
  static Backlog find(
      SharedSource source, long after, long from, long lastCommit, BooleanSupplier cancelled) {
    Earliest earliest = new Earliest();
    source
        .rows()
        .needing(Needs.changesAfter(from))
        .forEachWritten(from, () -> earliest.upTo, lastCommit, cancelled, earliest::add);
    List<SharedRows.Written> entries = earliest.kept.stream().sorted(IN_ORDER).toList();
    Mark last = entries.isEmpty() ? Mark.NONE : entries.get(entries.size() - 1).mark();
    long tableId = source.table().id();
    return earliest.upTo == Long.MAX_VALUE
        ? new Backlog(
            tableId,
            after,
            entries,
            Math.max(Math.max(from, lastCommit), last.position()),
            lastCommit)
        : new Backlog(tableId, after, entries, last.position(), last.commit() - 1);
  }

  boolean covers(long table, long position) {
    return table == tableId && after <= position && position <= upTo;
  }

  /** The index of the first entry after a position. */
  int indexAfter(long position) {
    return Bisection.firstIndex(
        entries.size(), index -> entries.get(index).mark().position() > position);
  }
}
