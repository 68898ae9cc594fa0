package io.bennu.api.catalog;

import io.bennu.api.error.SqlError;

/**
 * The numbers that a sequence or an identity column gives.
 *
 * @param cycle whether the other bound follows the last value
 * @param cache how many values a crash may skip
 */
public record SequenceOptions(
    long start, long increment, long min, long max, boolean cycle, long cache) {
  public SequenceOptions {
    if (increment == 0) {
      throw SqlError.INVALID_SQL.with("INCREMENT BY must not be 0.");
    }
    if (min > max) {
      throw SqlError.INVALID_SQL.with("MINVALUE " + min + " is above MAXVALUE " + max + ".");
    }
    if (start < min || start > max) {
      throw SqlError.INVALID_SQL.with(
          "START WITH %d is not between MINVALUE %d and MAXVALUE %d.".formatted(start, min, max));
    }
    if (cache < 0) {
      throw SqlError.INVALID_SQL.with("CACHE must not be negative.");
    }
  }
}
