package io.bennu.cluster.read;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.bennu.api.ReadView;
import io.bennu.api.key.Key;
import io.bennu.cluster.row.State;
import org.jspecify.annotations.Nullable;

/**
 * What a server remembers of rows with many versions, such as counters, so that a read of a column
 * that was set long ago does not walk back to it each time. Nothing here is ever out of date: no
 * transaction with a smaller id commits to a row after one with a greater. Any thread may call it.
 */
final class DeepRows {
  private static final long MAX_BYTES = 16 << 20;
  private static final int ENTRY_BYTES = 256;

  /** The versions that decide a state as of one transaction's commit, in commit order. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Digest(long transaction, long commit, byte[] changes, int count) {}

  record Row(String table, Key key, State state) {}

  /** The earlier one serves the reads that began before the later was made. */
  private record Digests(Digest later, Digest earlier) {}

  private final Cache<Row, Digests> known = Caffeine.newBuilder()
      .maximumWeight(MAX_BYTES)
      .<Row, Digests>weigher((row, digests) -> ENTRY_BYTES
          + row.key.bytes().length
          + Integer.BYTES * row.state.columnIds().size()
          + digests.later.changes.length
          + digests.earlier.changes.length)
      .executor(Runnable::run)
      .build();

  /** Whether a row's older versions always decide the same for it. */
  static boolean serves(State state) {
    return state.before() == ReadView.UNBOUNDED
        && !state.lapses()
        && state.order() != State.Order.BY_ANY_DATE;
  }

  @Nullable
  Digest upTo(Row row, long commit) {
    Digests digests = known.getIfPresent(row);
    if (digests == null || digests.earlier.commit > commit) {
      return null;
    }
    return digests.later.commit <= commit ? digests.later : digests.earlier;
  }

  void add(Row row, Digest digest) {
    known
        .asMap()
        .merge(
            row,
            new Digests(digest, digest),
            (old, fresh) ->
                old.later.commit < digest.commit ? new Digests(digest, old.later) : old);
  }

  void forget(Row row) {
    known.invalidate(row);
  }
}
