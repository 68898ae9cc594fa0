package io.bennu.exec.sort;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.OrderKey;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.Window;
import io.bennu.exec.join.JoinMethod;
import io.bennu.exec.keys.ScanPath;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The order in which an operator needs its input.
 *
 * @param keys each one's field is an index into the expressions
 */
public record Ordering(List<Expr> expressions, List<Plan.SortKey> keys) {
  /** An order of a join's keys for both inputs: that of either one's table, if it can be. */
  public static List<Plan.SortKey> forMerge(Plan.Join join, Predicate<Plan> delegated) {
    List<Plan.SortKey> left = grouping(join.left(), JoinMethod.leftKeys(join), delegated);
    return new Ordering(JoinMethod.leftKeys(join), left).scanInOrder(join.left(), delegated) != null
        ? left
        : grouping(join.right(), JoinMethod.rightKeys(join), delegated);
  }

  /** Each partition together and in the window's order. The partition's expressions come first. */
  public static Ordering forWindow(Window window, Predicate<Plan> delegated) {
    List<Expr> expressions = new ArrayList<>(window.partition());
    List<Plan.SortKey> keys = new ArrayList<>(grouping(window.input(), expressions, delegated));
    for (OrderKey key : window.order()) {
      keys.add(new Plan.SortKey(expressions.size(), key.descending(), key.nullsFirst()));
      expressions.add(key.value());
    }
    Ordering forward = new Ordering(expressions, List.copyOf(keys));
    keys.subList(0, window.partition().size())
        .replaceAll(key -> new Plan.SortKey(key.field(), !key.descending(), !key.nullsFirst()));
    Ordering backward = new Ordering(expressions, keys);
    return forward.scanInOrder(window.input(), delegated) == null
            && backward.scanInOrder(window.input(), delegated) != null
        ? backward
        : forward;
  }

  /** Some order that puts rows with equal values together. */
  private static List<Plan.SortKey> grouping(
      Plan input, List<Expr> expressions, Predicate<Plan> delegated) {
    ScanPath path = ScanPath.of(input, delegated);
    List<Plan.SortKey> natural = path == null ? List.of() : path.orderOf(expressions);
    return natural.size() == expressions.size()
        ? natural
        : IntStream.range(0, expressions.size())
            .mapToObj(i -> new Plan.SortKey(i, false, true))
            .toList();
  }

  /** The input, changed so that its table's key gives this order; null if it must be sorted. */
  public @Nullable Plan scanInOrder(Plan input, Predicate<Plan> delegated) {
    if (keys.isEmpty()) {
      return input;
    }
    ScanPath path = ScanPath.of(input, delegated);
    return path == null ? null : path.inOrder(expressions, keys);
  }
}
