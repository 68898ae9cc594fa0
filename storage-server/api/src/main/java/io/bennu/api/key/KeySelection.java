package io.bennu.api.key;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows that a scan visits. Any thread may use it. */
public sealed interface KeySelection {
  KeySelection ALL = new Ranges(List.of(KeyRange.ALL), null);

  /** Exactly the rows with these whole keys, which are ascending and distinct. */
  record Points(List<Key> keys) implements KeySelection {}

  /**
   * The rows in these ranges, which are ascending and disjoint.
   *
   * @param skips if given, the scan may leave out any rows that it passes over, but need not:
   *     whoever gives it must still filter the rows
   */
  record Ranges(List<KeyRange> ranges, @Nullable SkipPattern skips) implements KeySelection {}

  /** Tells a skip scan where the next keys of interest are. */
  interface SkipPattern {
    /**
     * Returns a range that ends after the given whole row key, such that no key from that one up to
     * the range's start can match; null if no key from that one on can match. The range holds the
     * key if the key matches. The scan reads the range and asks again at the first key after it.
     */
    @Nullable
    KeyRange next(Key rowKey);
  }
}
