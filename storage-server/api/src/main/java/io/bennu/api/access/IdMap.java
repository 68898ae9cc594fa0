package io.bennu.api.access;

import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A map from ids, which are not negative. Immutable: a changed one shares all but one path of its
 * tree with the old.
 */
final class IdMap<V> {
  private static final int BITS = 5;
  private static final int WIDTH = 1 << BITS;

  /** Each level holds arrays of the next, and the last holds the values. */
  private final @Nullable Object[] root;

  /** That of an id's digit at the root. */
  private final int shift;

  IdMap() {
    this(new Object[WIDTH], 0);
  }

  private IdMap(@Nullable Object[] root, int shift) {
    this.root = root;
    this.shift = shift;
  }

  private boolean reaches(long id) {
    return id >>> shift < WIDTH && id >= 0;
  }

  private static int digit(long id, int shift) {
    return (int) (id >>> shift) & (WIDTH - 1);
  }

  @SuppressWarnings("unchecked")
  @Nullable
  V get(long id) {
    Object node = reaches(id) ? root : null;
    for (int at = shift; at >= 0 && node != null; at -= BITS) {
      node = ((@Nullable Object[]) node)[digit(id, at)];
    }
    return (V) node;
  }

  /** A null value removes the id. */
  IdMap<V> with(long id, @Nullable V value) {
    if (id < 0) {
      throw new IllegalArgumentException("id " + id);
    } else if (!reaches(id)) {
      Object[] above = new Object[WIDTH];
      above[0] = root;
      return new IdMap<V>(above, shift + BITS).with(id, value);
    }
    Object next = with(root, shift, id, value);
    return next == null ? new IdMap<>() : new IdMap<>((Object[]) next, shift);
  }

  /** Null if nothing is left in the node. */
  private static @Nullable Object with(
      @Nullable Object node, int shift, long id, @Nullable Object value) {
    if (shift < 0) {
      return value;
    }
    @Nullable Object[] copy = node == null ? new Object[WIDTH] : ((Object[]) node).clone();
    copy[digit(id, shift)] = with(copy[digit(id, shift)], shift - BITS, id, value);
    return Arrays.stream(copy).allMatch(Objects::isNull) ? null : copy;
  }

  /** In the order of their ids. */
  @SuppressWarnings("unchecked")
  Stream<V> values() {
    Stream<Object> level = Stream.of((Object) root);
    for (int at = shift; at >= 0; at -= BITS) {
      level = level.flatMap(node -> Arrays.stream((Object[]) node)).filter(Objects::nonNull);
    }
    return (Stream<V>) level;
  }
}
