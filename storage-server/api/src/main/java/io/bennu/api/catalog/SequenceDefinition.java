package io.bennu.api.catalog;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;

/** A sequence's options as DDL gives them: null where it gives none. */
public record SequenceDefinition(
    @Nullable Long start,
    @Nullable Long increment,
    @Nullable Long min,
    @Nullable Long max,
    boolean cycle,
    @Nullable Long cache) {
  public static final SequenceDefinition DEFAULT =
      new SequenceDefinition(null, null, null, null, false, null);

  /** Starts at 1, unless a bound is given: then at the end that the increment leads away from. */
  public SequenceOptions resolve(long defaultCache) {
    long step = requireNonNullElse(increment, 1L);
    long lowest = requireNonNullElse(min, Long.MIN_VALUE);
    long highest = requireNonNullElse(max, Long.MAX_VALUE);
    long first = min == null && max == null ? 1 : step > 0 ? lowest : highest;
    return new SequenceOptions(
        requireNonNullElse(start, first),
        step,
        lowest,
        highest,
        cycle,
        requireNonNullElse(cache, defaultCache));
  }
}
