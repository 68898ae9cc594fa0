package io.bennu.exec.expr;

import static java.util.Objects.requireNonNull;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.scan.BlockFilter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The bounds that a condition's tests and ORs put on its fields. Immutable. */
public final class BlockBounds {
  /** A longer OR would cost a small scan more to bind than it could save. */
  private static final int MAX_BRANCHES = 32;

  private final List<FieldLimit> tests = new ArrayList<>();

  /** For each OR whose every branch has bounds, those bounds. */
  private final List<List<BlockBounds>> choices = new ArrayList<>();

  public BlockBounds(Expr condition) {
    for (Expr term : Exprs.flatten(Operator.AND, condition)) {
      if (term instanceof Expr.Call call && call.operator() == Operator.OR) {
        List<Expr> branches = Exprs.flatten(Operator.OR, call);
        List<BlockBounds> bounds =
            branches.stream().limit(MAX_BRANCHES).map(BlockBounds::new).toList();
        if (bounds.size() == branches.size() && bounds.stream().noneMatch(BlockBounds::isEmpty)) {
          choices.add(bounds);
        }
      } else if (term instanceof Expr.Call call) {
        FieldLimit limit = FieldLimit.of(call);
        if (limit != null) {
          tests.add(limit);
        }
      }
    }
  }

  private boolean isEmpty() {
    return tests.isEmpty() && choices.isEmpty();
  }

  /** Passes the blocks that are within the bounds and pass the other filter, if there is one. */
  public @Nullable BlockFilter bind(Bindings bindings, @Nullable BlockFilter other) {
    BlockFilter all = bindTests(bindings, other);
    for (List<BlockBounds> choice : choices) {
      List<BlockFilter> branches = choice.stream()
          .map(branch -> requireNonNull(branch.bind(bindings, null)))
          .toList();
      BlockFilter rest = all;
      all = block -> branches.stream().anyMatch(branch -> branch.mayMatch(block))
          && (rest == null || rest.mayMatch(block));
    }
    return all;
  }

  private @Nullable BlockFilter bindTests(Bindings bindings, @Nullable BlockFilter other) {
    if (tests.isEmpty()) {
      return other;
    }
    return new BlockFilter() {
      // Worked out at the first block, since a small scan never asks.
      private volatile @Nullable List<BlockFilter> known;

      @Override
      public boolean mayMatch(Statistics block) {
        List<BlockFilter> bounds = known;
        if (bounds == null) {
          bounds = tests.stream().map(test -> test.bind(bindings)).toList();
          known = bounds;
        }
        for (BlockFilter bound : bounds) {
          if (!bound.mayMatch(block)) {
            return false;
          }
        }
        return other == null || other.mayMatch(block);
      }
    };
  }
}
