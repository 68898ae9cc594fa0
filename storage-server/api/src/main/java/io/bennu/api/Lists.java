package io.bennu.api;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * What planning does with short lists hundreds of times for each statement, where a stream would
 * cost several times the work itself.
 */
public final class Lists {
  private Lists() {}

  /** An immutable list of what the mapper makes of each item, in their order. */
  @SuppressWarnings("unchecked") // List.of copies the array, and so never shows it as one of R.
  public static <T, R> List<R> map(List<T> items, Function<? super T, ? extends R> mapper) {
    int size = items.size();
    if (size <= 1) {
      return size == 0 ? List.of() : List.of(mapper.apply(items.get(0)));
    }
    Object[] mapped = new Object[size];
    for (int i = 0; i < size; i++) {
      mapped[i] = mapper.apply(items.get(i));
    }
    return (List<R>) List.of(mapped);
  }

  /** As {@link #map}, but it gives the same list if the mapper keeps every item. */
  public static <T> List<T> replace(List<T> items, UnaryOperator<T> mapper) {
    List<T> replaced = items;
    boolean changed = false;
    for (int i = 0; i < items.size(); i++) {
      T item = mapper.apply(items.get(i));
      if (item != items.get(i)) {
        replaced = changed ? replaced : new ArrayList<>(items);
        replaced.set(i, item);
        changed = true;
      }
    }
    return changed ? List.copyOf(replaced) : items;
  }

  public static <T> List<T> filter(List<T> items, Predicate<? super T> test) {
    List<T> kept = new ArrayList<>(items.size());
    for (int i = 0; i < items.size(); i++) {
      if (test.test(items.get(i))) {
        kept.add(items.get(i));
      }
    }
    return List.copyOf(kept);
  }

  public static <T> List<T> concat(List<? extends T> first, List<? extends T> second) {
    if (first.isEmpty() || second.isEmpty()) {
      return List.copyOf(first.isEmpty() ? second : first);
    }
    List<T> both = new ArrayList<>(first.size() + second.size());
    both.addAll(first);
    both.addAll(second);
    return List.copyOf(both);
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
}
