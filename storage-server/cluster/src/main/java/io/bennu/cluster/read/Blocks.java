package io.bennu.cluster.read;

import static java.util.Objects.requireNonNull;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.plan.Plan;
import io.bennu.cluster.base.Region;
import io.bennu.cluster.row.State;
import io.bennu.engine.block.FetchedRows;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.block.Rows;
import io.bennu.engine.tablet.RowKeys;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows of some ranges in one region, a block at a time: from its {@link Shelf} where that has
 * them, and else from its cells. One thread.
 */
final class Blocks implements AutoCloseable {
  /** A smaller block is read about as quickly as it is looked up. */
  private static final int FEWEST_KEPT_ROWS = 256;

  /** With more ranges, each is likely to be short. */
  private static final int MOST_SHELVED_RANGES = 16;

  /** What a decoded row takes beside its bytes, and their copy in the vector of keys. */
  private static final int BYTES_PER_ROW = 16;

  /** What is to be read. */
  record Source(
      RegionRows rows, Region region, RowRequest request, RowKeys rowKeys, Plan.Scan scan) {}

  private final Source source;
  private final RangeWalk.@Nullable Skips skips;
  private final Shelf.Shape shape;
  private final @Nullable Shelf shelf;
  private final ByteWriter buffer = new ByteWriter(256);

  /** Ascending. Without a shelf, they are all handed to one read. */
  private final Deque<KeyRange> left;

  private @Nullable RegionRead read;
  private Shelf.@Nullable Watch watch;

  /** With a shelf, where that read ends. */
  private Key readEnd = Key.MAX;

  private long bytesRead;

  Blocks(Source source, List<KeyRange> ranges, RangeWalk.@Nullable Skips skips) {
    this.source = source;
    this.skips = skips;
    this.left = new ArrayDeque<>(KeyRange.common(ranges, List.of(source.region.range())));
    this.shape =
        new Shelf.Shape(source.scan.table().version(), requireNonNull(source.request.state()));
    boolean shelved =
        skips == null && !source.request.reverse() && left.size() <= MOST_SHELVED_RANGES;
    this.shelf = shelved ? source.rows.shelf(source.region) : null;
  }

  boolean isDone() {
    return left.isEmpty();
  }

  /** Takes one step, which may find no row. The result is valid until the next. */
  @Nullable
  Rows next(int maxRows) {
    if (shelf != null && read == null) {
      KeyRange range = left.getFirst();
      Shelf.Kept kept = shelf.from(shape, range.start());
      boolean here = kept != null && kept.range().start().compareTo(range.start()) <= 0;
      if (kept != null && here && kept.commit() <= source.request.since().lastCommit()) {
        shelf.noteUsed(shape, kept);
        return take(kept, range, maxRows);
      }
      readEnd = kept == null
          ? range.end()
          : Key.min(range.end(), here ? kept.range().end() : kept.range().start());
      watch = watch != null || source.scan.noCache() ? watch : shelf.watch();
      open(List.of(new KeyRange(range.start(), readEnd)));
    } else if (read == null) {
      open(List.copyOf(left));
    }
    return decode(requireNonNull(read), maxRows);
  }

  private void open(List<KeyRange> ranges) {
    read = source.rows.read(source.region, source.request, ranges, skips, watch != null);
  }

  private @Nullable Rows take(Shelf.Kept kept, KeyRange range, int maxRows) {
    source.rows.requireKept(source.region, source.request);
    Rows all = kept.rows();
    int from = all.search(range.start(), 0);
    int end = all.search(range.end(), from);
    int to = Math.min(end, from + maxRows);
    pass(to < end ? KeySearch.keyAt(all.keys(), to) : kept.range().end());
    bytesRead += (long) (to - from) * all.block().bytesPerRow();
    return from == to ? null : all.slice(from, to);
  }

  private @Nullable Rows decode(RegionRead from, int maxRows) {
    buffer.truncate(0);
    long before = from.bytesRead();
    int count = from.next(maxRows, buffer);
    bytesRead += from.bytesRead() - before;
    boolean keeps = watch != null && count >= FEWEST_KEPT_ROWS && from.wasAllDecided();
    Rows rows = count == 0
        ? null
        : FetchedRows.read(
            source.rowKeys,
            shape.state().order() != State.Order.BY_COMMIT,
            new ByteReader(keeps ? buffer.toArray() : buffer.array()),
            count,
            source.request.reverse());
    if (shelf != null) {
      KeyRange covered =
          new KeyRange(left.getFirst().start(), from.isDone() ? readEnd : from.reached());
      if (keeps && rows != null && watch != null) {
        int bytes = buffer.size()
            + rows.keys().data().length
            + BYTES_PER_ROW * count
            + rows.changes().dataBytes();
        watch.keep(
            shape, new Shelf.Kept(covered, source.request.since().lastCommit(), rows, bytes));
      }
      pass(covered.end());
      if (from.isDone() || covered.end().equals(readEnd)) {
        from.close();
        read = null;
      }
    } else if (from.isDone()) {
      left.clear();
    }
    return rows;
  }

  private void pass(Key bound) {
    KeyRange range = left.removeFirst();
    if (bound.compareTo(range.end()) < 0) {
      left.addFirst(new KeyRange(bound, range.end()));
    }
  }

  /** The bound up to which it has read the request's ranges, after one step at least. */
  Key reached() {
    if (isDone()) {
      return source.request.endIn(source.region.range());
    }
    return shelf != null ? left.getFirst().start() : requireNonNull(read).reached();
  }

  long bytesRead() {
    return bytesRead;
  }

  @Override
  public void close() {
    if (watch != null) {
      watch.close();
    }
    if (read != null) {
      read.close();
    }
  }
}
