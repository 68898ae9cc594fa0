package io.bennu.engine.shared;

import io.bennu.api.catalog.Column;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.vector.Batch;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.journal.Mark;
import io.bennu.engine.scan.RowSource;
import io.bennu.exec.operator.FragmentRunner;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one table in a {@link Cluster}, with their versions. Keys are as stored. Any thread
 * may call it.
 *
 * <p>A commit is judged against a snapshot, on its own thread. There, a read of every commit reads
 * that snapshot, and the commit runs again if what it has read changes before it is decided.
 */
public interface SharedRows {
  /**
   * What to fetch. Rows may come with more versions and columns than it needs.
   *
   * @param ranges ascending and disjoint
   * @param state the columns whose values as the read sees them are all that matters; null for
   *     every version of every column
   * @param rowGoal how many rows are likely to be taken
   */
  record Read(
      List<KeyRange> ranges,
      boolean reverse,
      @Nullable List<Column> state,
      Visibility visibility,
      long rowGoal) {}

  /** Some stretches of rows, and about what share of the table they are. */
  record Sampled(List<Rows> stretches, double share) {}

  /** A key that a commit wrote, and its place in the feed. */
  record Written(Mark mark, Key key) {}

  /** One region. Its rows are counted if they are few, and otherwise guessed from its bytes. */
  record Extent(KeyRange range, long rows, long bytes) {}

  /** Where its regions start, ascending from {@link Key#MIN}. It may be out of date. */
  List<Key> starts();

  /** Sets of rows in the read's direction, each ascending. It holds nothing that needs closing. */
  RowSource read(Read read);

  /**
   * As {@link #read} for each of some reads that differ only in their ranges, by its index. They
   * are likely to be taken in order, or else {@code together}, and are fetched ahead.
   */
  IntFunction<RowSource> readAhead(List<Read> reads, boolean together);

  /**
   * Likewise the rows of a fragment. Null if it cannot be sent.
   *
   * @param stopped whether the caller wants no more; a wait then ends as cancelled
   */
  @Nullable
  IntFunction<Supplier<@Nullable Batch>> run(
      FragmentRunner.Call call, List<Read> reads, boolean together, BooleanSupplier stopped);

  /**
   * The row with this key, whether or not it exists, for the commit that is being judged. Unless
   * the table is raw, expires anything, or has or is a companion, it serves only the newest state
   * of the columns that indexes and constraints read.
   */
  @Nullable
  Rows probe(Key key);

  /** Says that this commit is about to probe these keys. */
  void expect(List<Key> keys);

  /** Has this commit judged again if the table, its indexes or its companions change from now. */
  void dependOnDefinition();

  /** The snapshot that this commit is judged against. */
  long judgedAt();

  /** Whether that snapshot has a write to these ranges that is later than a commit. */
  boolean isWrittenAfter(long commit, List<KeyRange> ranges);

  /**
   * The commit that a read of the past is to see. If one was under way at the snapshot and may be
   * dated below the bound, this waits for it and returns its number.
   */
  long seenAt(long snapshot, long before, BooleanSupplier cancelled);

  /** As a read of this commit would find them. */
  Sampled sample(long commit);

  /** The same rows, for reads that are refused once a compaction has taken what these need. */
  SharedRows needing(Needs needs);

  /**
   * Shows what the commits up to one wrote after a position, in any order and on any threads.
   *
   * @param upTo no later position is wanted. It may fall meanwhile
   */
  void forEachWritten(
      long after,
      LongSupplier upTo,
      long lastCommit,
      BooleanSupplier cancelled,
      Consumer<Written> action);

  /** In key order. It asks each region. */
  List<Extent> extents(long commit);
}
