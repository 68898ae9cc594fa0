package io.bennu.cluster.read;

import static java.util.Objects.requireNonNull;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import io.bennu.api.scan.BlockFilter;
import io.bennu.api.scan.ScanRequest;
import io.bennu.api.scan.TableReader;
import io.bennu.api.scan.TableScan;
import io.bennu.api.vector.Batch;
import io.bennu.cluster.base.Region;
import io.bennu.cluster.row.State;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.scan.BlockScan;
import io.bennu.engine.scan.RowSource;
import io.bennu.engine.tablet.RowKeys;
import io.bennu.exec.operator.Fragment;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The table as one run of a fragment sees it: the rows from where the request starts, until it has
 * had its share of time or memory. It can be scanned once.
 */
final class Stretch implements TableReader, RowSource, AutoCloseable {
  private static final long SHARE_NANOS = 200_000_000;

  /** Below the minute for which HBase's clients wait by default. */
  private static final int MOST_SECONDS = 45;

  private static final int GROWTH = 4;

  private final Blocks.Source table;
  private final RowRequest source;
  private final FragmentRequest request;
  private final State state;
  private final boolean reduces;
  private final RowKeys rowKeys;
  private final long maxRows;
  private final long start = System.nanoTime();

  private @Nullable Blocks read;
  private int blockRows;
  private boolean begun;
  private long rowsRead;
  private long rowsGiven;
  private long bytesGiven;

  Stretch(
      RegionRows rows,
      Region region,
      RowRequest source,
      FragmentRequest request,
      Fragment fragment,
      RowKeys rowKeys,
      long maxRows) {
    this.table = new Blocks.Source(rows, region, source, rowKeys, fragment.scan());
    this.source = source;
    this.request = request;
    this.state = requireNonNull(source.state());
    this.reduces = fragment.reduces();
    this.rowKeys = rowKeys;
    this.maxRows = maxRows;
    this.blockRows = source.maxRows();
  }

  @Override
  public TableScan scan(
      ScanRequest scan, KeySelection keys, long rowGoal, @Nullable BlockFilter blocks) {
    List<KeyRange> ranges = keys.equals(KeySelection.ALL)
        ? source.ranges()
        : KeyRange.common(
            source.ranges(),
            rowKeys.storedRanges(keys).stream().flatMap(List::stream).toList());
    KeySelection.SkipPattern skips =
        keys instanceof KeySelection.Ranges given ? given.skips() : null;
    read = new Blocks(table, ranges, skips == null ? null : stored -> next(skips, stored));
    Visibility visibility = new Visibility(
        source.since().lastCommit(), state.before(), request.now(), request.lifetimes());
    return new BlockScan(scan, visibility, this);
  }

  private @Nullable KeyRange next(KeySelection.SkipPattern skips, Key stored) {
    KeyRange next = skips.next(rowKeys.unsalted(stored));
    return next == null
        ? null
        : rowKeys.inBucket(Byte.toUnsignedInt(stored.bytes()[0]), List.of(next)).get(0);
  }

  /** Each block is valid until the next. */
  @Override
  public @Nullable Rows next() {
    Blocks from = requireNonNull(read);
    while (!from.isDone() && !(begun && hasHadItsShare(from))) {
      begun = true;
      Rows block = from.next((int) Math.min(blockRows, maxRows - rowsRead));
      blockRows = Math.min(Batch.MAX_ROWS, blockRows * GROWTH);
      if (block != null) {
        rowsRead += block.count();
        return block;
      }
    }
    return null;
  }

  private boolean hasHadItsShare(Blocks from) {
    return rowsRead >= maxRows
        || rowsGiven >= request.rowGoal()
        || (reduces ? from.bytesRead() : bytesGiven) >= request.maxBytes()
        || System.nanoTime() - start > SHARE_NANOS;
  }

  void noteGiven(int count, long bytes) {
    rowsGiven += count;
    bytesGiven += bytes;
  }

  long rowsRead() {
    return rowsRead;
  }

  boolean isOverdue() {
    return System.nanoTime() - start > TimeUnit.SECONDS.toNanos(MOST_SECONDS);
  }

  static BennuException overdue() {
    return SqlError.LIMIT_EXCEEDED.with(
        "A region server spent more than %d seconds on one batch of rows. Simplify the query's expressions."
            .formatted(MOST_SECONDS));
  }

  /** The bound up to which the rows have been read. A fragment that read none needs none. */
  Key reached() {
    return read == null ? (source.reverse() ? Key.MIN : Key.MAX) : read.reached();
  }

  @Override
  public void close() {
    if (read != null) {
      read.close();
    }
  }
}
