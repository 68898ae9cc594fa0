package io.bennu.engine.feed;

import io.bennu.api.key.Key;
import io.bennu.api.vector.BytesVector;
import io.bennu.engine.block.Rows;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.journal.Mark;
import io.bennu.engine.journal.MarkedKeys;
import io.bennu.engine.shared.SharedRows;
import io.bennu.engine.tablet.Tablets;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** The keys that commits wrote to one table, and those rows with their versions. */
sealed interface Source permits JournalSource, SharedSource {
  /** The entries from {@code first} on are still to read. */
  record Page(MarkedKeys keys, int first) {}

  /** Goes through the entries that may be wanted, in order. One thread at a time. */
  interface Walk {
    /** Null at the end. */
    @Nullable
    Page next();

    /**
     * Readies {@link #find} for those wanted of some entries, or of the first few. Returns where
     * the ready ones end.
     */
    default int prepare(MarkedKeys keys, int from, int to, IntPredicate wanted) {
      return to;
    }

    /** Null only for an entry of a commit that was taken back. */
    @Nullable
    Rows find(BytesVector keys, int entry);

    /** Is told what reading an entry's row lost to its not being compacted. */
    default void noteWaste(BytesVector keys, int entry, long nanos) {}
  }

  /** The tablets come first, since entries are given up before their versions are. */
  static Source of(Table table) {
    Tablets tablets = table.tablets();
    SharedRows shared = tablets.shared();
    return shared == null
        ? new JournalSource(table, tablets, table.journal().entries())
        : new SharedSource(table, shared, tablets.horizons());
  }

  Table table();

  /** As {@link io.bennu.engine.journal.Losses#of}. */
  Mark lastLost(Key tenant);

  /**
   * The last entry of the commits up to one, kept or not. If that is not after a position, any mark
   * from it up to the position will do.
   */
  Mark lastBy(long commit, long after, Feed.Reader reader);

  Walk walk(Wanted wanted, ChangeLayout layout, Feed.Reader reader);
}
