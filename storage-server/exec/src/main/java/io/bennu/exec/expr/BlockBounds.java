package io.bennu.exec.expr;

import static java.util.Objects.requireNonNull;

import io.bennu.api.error.BennuException;
import io.bennu.api.io.Bytes;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.scan.BlockFilter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The bounds that a condition's comparisons, IN lists and ORs put on its fields. Immutable. */
public final class BlockBounds {
  /** A longer OR would cost a small scan more to bind than it could save. */
  private static final int MAX_BRANCHES = 32;

  private record Limited(
      Expr.Field field, Operator operator, List<Expr> values, List<RowExpr> compiled) {}

  private record Bound(int column, long min, long max) {}

  private final List<Limited> tests = new ArrayList<>();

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
        add(Exprs.constantLast(call));
      }
    }
  }

  private boolean isEmpty() {
    return tests.isEmpty() && choices.isEmpty();
  }

  private void add(Expr.Call call) {
    Operator operator = call.operator() == Operator.IN ? Operator.EQUAL : call.operator();
    if (operator.isComparison()
        && operator != Operator.NOT_EQUAL
        && call.operands().get(0) instanceof Expr.Field field
        && Exprs.testsAgainstConstants(call)) {
      List<Expr> values = call.operands().subList(1, call.operands().size());
      tests.add(new Limited(
          field, operator, values, values.stream().map(RowExpr::comparand).toList()));
    }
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
      private volatile @Nullable List<Bound> known;

      @Override
      public boolean mayMatch(Statistics block) {
        List<Bound> bounds = known;
        if (bounds == null) {
          bounds = tests.stream()
              .map(test -> bound(test, bindings))
              .flatMap(Optional::stream)
              .toList();
          known = bounds;
        }
        for (Bound bound : bounds) {
          if (Math.max(bound.min, block.min(bound.column))
              > Math.min(bound.max, block.max(bound.column))) {
            return false;
          }
        }
        return other == null || other.mayMatch(block);
      }
    };
  }

  private static Optional<Bound> bound(Limited test, Bindings bindings) {
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int i = 0; i < test.values.size(); i++) {
      Object value;
      try {
        value = test.compiled.get(i).evaluate(bindings);
      } catch (BennuException e) {
        // The filter reports it, if a row gets that far.
        return Optional.empty();
      }
      StoredRange range = value == null
          ? StoredRange.NONE
          : StoredRange.of(
              test.field.type(), test.operator, value, test.values.get(i).type());
      if (range instanceof StoredRange.Longs longs) {
        min = Math.min(min, longs.min());
        max = Math.max(max, longs.max());
      } else if (range instanceof StoredRange.Slices slices) {
        min = Math.min(min, prefix(slices.low(), Long.MIN_VALUE));
        max = Math.max(max, prefix(slices.high(), Long.MAX_VALUE));
      } else {
        return Optional.empty();
      }
    }
    return Optional.of(new Bound(test.field.index(), min, max));
  }

  private static long prefix(byte @Nullable [] bound, long open) {
    return bound == null ? open : Bytes.prefix(bound, 0, bound.length);
  }
}
