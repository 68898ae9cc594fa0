package io.bennu.engine.shared;

import io.bennu.api.ReadView;

/**
 * How far back a read reaches, beyond its snapshot. A cluster may compact a table while it is read,
 * so each region holds this against the table's {@link Horizons}.
 *
 * @param before the earliest time bound that it reads at
 * @param position it reads the feed's changes after this
 */
public record Needs(long before, long position) {
  public static final Needs PRESENT = new Needs(ReadView.UNBOUNDED, Long.MAX_VALUE);

  public static Needs stateBefore(long before) {
    return new Needs(before, PRESENT.position);
  }

  public static Needs changesAfter(long position) {
    return new Needs(PRESENT.before, position);
  }

  public Needs and(Needs other) {
    return new Needs(Math.min(before, other.before), Math.min(position, other.position));
  }
}
