package io.bennu.api;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;

/**
 * What planning does with short lists hundreds of times for each statement, where a stream would
 * cost several times the work itself.
 */
public final class Lists {
  private Lists() {}

  /** An immutable list of what the mapper makes of each item, in their order. */
  public static <T, R> List<R> map(List<T> items, Function<? super T, ? extends R> mapper) {
    int size = items.size();
    if (size <= 1) {
      return size == 0 ? List.of() : List.of(mapper.apply(items.get(0)));
    }
    Object[] mapped = new Object[size];
    for (int i = 0; i < size; i++) {
      mapped[i] = mapper.apply(items.get(i));
    }
    return listOf(mapped);
  }

  /** As {@link #map}, but it gives the same list if the mapper keeps every item. */
  public static <T> List<T> replace(List<T> items, UnaryOperator<T> mapper) {
    Object[] replaced = null;
    for (int i = 0, size = items.size(); i < size; i++) {
      T old = items.get(i);
      T item = mapper.apply(old);
      if (item != old) {
        replaced = replaced == null ? items.toArray() : replaced;
        replaced[i] = item;
      }
    }
    return replaced == null ? items : listOf(replaced);
  }

  public static <T> int[] mapToInts(List<T> items, ToIntFunction<? super T> mapper) {
    int[] mapped = new int[items.size()];
    for (int i = 0; i < mapped.length; i++) {
      mapped[i] = mapper.applyAsInt(items.get(i));
    }
    return mapped;
  }

  @SuppressWarnings("unchecked") // List.of copies the array, and so never shows it as one of T.
  private static <T> List<T> listOf(Object[] items) {
    return (List<T>) List.of(items);
  }

  public static <T> List<T> filter(List<T> items, Predicate<? super T> test) {
    Object[] kept = items.toArray();
    int count = 0;
    for (int i = 0; i < kept.length; i++) {
      if (test.test(items.get(i))) {
        kept[count++] = kept[i];
      }
    }
    return count == kept.length ? List.copyOf(items) : listOf(Arrays.copyOf(kept, count));
  }

  public static <T> List<T> concat(List<? extends T> first, List<? extends T> second) {
    if (first.isEmpty() || second.isEmpty()) {
      return List.copyOf(first.isEmpty() ? second : first);
    }
    Object[] both = Arrays.copyOf(first.toArray(), first.size() + second.size(), Object[].class);
    System.arraycopy(second.toArray(), 0, both, first.size(), second.size());
    return listOf(both);
  }

  public static <T> boolean all(List<T> items, Predicate<? super T> test) {
    for (int i = 0; i < items.size(); i++) {
      if (!test.test(items.get(i))) {
        return false;
      }
    }
    return true;
  }

  public static <T> boolean any(List<T> items, Predicate<? super T> test) {
    for (int i = 0; i < items.size(); i++) {
      if (test.test(items.get(i))) {
        return true;
      }
    }
    return false;
  }

  public static <T> T last(List<T> items) {
    return items.get(items.size() - 1);
  }
}
