package io.bennu.planner.rule;

import io.bennu.api.catalog.KeyPart;
import io.bennu.api.plan.AggregateCall;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.Plan.Direction;
import io.bennu.api.plan.Plan.SortKey;
import io.bennu.planner.expr.Exprs;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Chooses the direction of each scan, and drops each sort that a scan makes needless. */
final class ScanOrder {
  private ScanOrder() {}

  /** {@code seen} says whether the order of the plan's rows reaches the user, or a limit. */
  static Plan apply(Plan plan, boolean seen) {
    if (plan instanceof Plan.Scan scan) {
      return directed(scan, seen ? Direction.FORWARD : Direction.ANY);
    } else if (plan instanceof Plan.Sort sort && !seen) {
      return apply(sort.input(), false);
    } else if (plan instanceof Plan.Sort sort) {
      return inOrder(sort.input(), sort.keys())
          .orElseGet(() -> Plans.mapInputs(sort, input -> apply(input, false)));
    } else if (plan instanceof Plan.Join join) {
      return new Plan.Join(
          join.type(),
          apply(join.left(), seen),
          apply(join.right(), false),
          join.keys(),
          join.residual());
    }
    Optional<Plan> extreme =
        plan instanceof Plan.Aggregate aggregate ? rowOfExtreme(aggregate) : Optional.empty();
    if (extreme.isPresent()) {
      return Plans.mapInputs(plan, input -> extreme.get());
    }
    boolean below = plan instanceof Plan.Limit || (seen && !(plan instanceof Plan.Aggregate));
    return Plans.mapInputs(plan, input -> apply(input, below));
  }

  /** For a lone MIN or MAX that a scan finds in its first row, the plan of just that row. */
  private static Optional<Plan> rowOfExtreme(Plan.Aggregate aggregate) {
    Plan input = aggregate.input();
    Plan source = input instanceof Plan.Project project ? project.input() : input;
    if (!aggregate.keys().isEmpty()
        || aggregate.calls().size() != 1
        || !(source instanceof Plan.Scan)) {
      return Optional.empty();
    }
    AggregateCall call = aggregate.calls().get(0);
    boolean greatest = call.kind() == AggregateCall.Kind.MAX;
    if ((greatest || call.kind() == AggregateCall.Kind.MIN)
        && call.filter() == null
        && call.argument() instanceof Expr.Field field) {
      return inOrder(input, List.of(new SortKey(field.index(), greatest, false)))
          .map(Plans::firstRow);
    }
    return Optional.empty();
  }

  /** The plan with its scan turned so that its rows come in this order, if that can be done. */
  private static Optional<Plan> inOrder(Plan plan, List<SortKey> keys) {
    if (plan instanceof Plan.Scan scan) {
      return List.of(Direction.FORWARD, Direction.REVERSE).stream()
          .filter(direction -> gives(scan, direction == Direction.REVERSE, keys))
          .findFirst()
          .map(direction -> directed(scan, direction));
    }
    List<SortKey> below = keys;
    if (plan instanceof Plan.Project project) {
      below = new ArrayList<>();
      for (SortKey key : keys) {
        Expr value = project.expressions().get(key.field());
        if (value instanceof Expr.Field field) {
          below.add(new SortKey(field.index(), key.descending(), key.nullsFirst()));
        } else if (!Exprs.isConstant(value)) {
          return Optional.empty();
        }
      }
    } else if (!(plan instanceof Plan.Filter)) {
      return Optional.empty();
    }
    return inOrder(plan.inputs().get(0), below).map(input -> Plans.mapInputs(plan, old -> input));
  }

  private static boolean gives(Plan.Scan scan, boolean reverse, List<SortKey> keys) {
    List<KeyPart> parts = scan.table().key();
    Set<Integer> settled = KeyPredicates.fixedParts(scan);
    int next = 0;
    for (SortKey key : keys) {
      while (settled.contains(next)) {
        next++;
      }
      if (next == parts.size()) {
        return true; // No two rows tie on the whole key.
      }
      int part = scan.table().keyIndex(scan.columns().get(key.field()));
      if (settled.contains(part)) {
        continue;
      }
      // NULLs are stored first, so a reverse scan has them last.
      boolean nullsFit = key.nullsFirst() != reverse || !mayBeNull(scan, next);
      if (part != next
          || (key.descending() != parts.get(next).descending()) != reverse
          || !nullsFit) {
        return false;
      }
      settled.add(part);
    }
    return true;
  }

  private static boolean mayBeNull(Plan.Scan scan, int part) {
    Expr filter = scan.keyFilter();
    return scan.table().key().get(part).column().nullable()
        && (filter == null || !Conditions.rejectsNulls(filter, field -> field == part));
  }

  private static Plan directed(Plan.Scan scan, Direction direction) {
    return scan.withDirection(direction);
  }
}
