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

  /** Whether there are {@code count} more values after the first {@code drawn}. */
  public boolean hasValues(long drawn, long count) {
    return drawn + count > 0 && drawn + count <= valueCount();
  }

  /** How many values can be drawn in all. */
  public long valueCount() {
    return cycle || Long.compareUnsigned(stepsFrom(start), Long.MAX_VALUE) >= 0
        ? Long.MAX_VALUE
        : stepsFrom(start) + 1;
  }

  /** Refuses to give {@code count} more values after {@code drawn}, unless there are so many. */
  public void requireValues(String name, long drawn, long count) {
    if (count < 1 || (cycle && count > 1)) {
      throw SqlError.BAD_ARGUMENT.with("%s cannot give %d values at once%s."
          .formatted(name, count, count < 1 ? "" : ", because it has CYCLE"));
    }
    if (!hasValues(drawn, count)) {
      throw SqlError.SEQUENCE_EXHAUSTED.with("%s would pass its %s of %d."
          .formatted(name, increment > 0 ? "MAXVALUE" : "MINVALUE", increment > 0 ? max : min));
    }
  }

  /** The value that follows so many others. */
  public long valueAt(long position) {
    long firstLap = stepsFrom(start);
    if (Long.compareUnsigned(position, firstLap) <= 0) {
      return start + position * increment;
    }
    long restart = increment > 0 ? min : max;
    long later = position - firstLap - 1;
    long lap = stepsFrom(restart);
    return restart
        + (Long.compareUnsigned(later, lap) <= 0 ? later : later % (lap + 1)) * increment;
  }

  /** How many values follow this one before the bound, as an unsigned number. */
  private long stepsFrom(long value) {
    return increment > 0
        ? Long.divideUnsigned(max - value, increment)
        : Long.divideUnsigned(value - min, -increment);
  }
}
