package io.bennu.api.catalog;

import io.bennu.api.type.Values;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Estimates for the planner, which no answer depends on.
 *
 * @param columns by column id; one that nothing is known of is absent
 */
public record TableStatistics(long rows, Map<Integer, ColumnStatistics> columns) {
  /** The bounds are {@link Values canonical values}, or null if they are not known. */
  public record ColumnStatistics(
      long distinct,
      double nullFraction,
      @Nullable Object min,
      @Nullable Object max) {}
}
