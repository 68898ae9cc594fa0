package io.bennu.api.catalog;

import io.bennu.api.Store;

/** Where a writer gets a column's value for a new row that is given none. */
public sealed interface Generator {
  /**
   * From {@link Store#nextValues}.
   *
   * @param always whether a statement is refused if it gives a value of its own
   */
  record Identity(long sequenceId, SequenceOptions options, boolean always) implements Generator {}

  /** By evaluating a scalar expression. It is {@code NULL} after DROP DEFAULT. */
  record Expression(String sql) implements Generator {}

  /**
   * The time of the write. It marks the key column that is the {@link RowTimestamps row's
   * timestamp}.
   *
   * @param zone the id of the zone whose clocks a date is a reading of; UTC for a number
   */
  record RowTimestamp(String zone) implements Generator {}
}
