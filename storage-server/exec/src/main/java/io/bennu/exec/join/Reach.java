package io.bennu.exec.join;

import io.bennu.api.Lists;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Vectors;
import io.bennu.exec.expr.Bindings;
import io.bennu.exec.expr.Comparisons;
import io.bennu.exec.expr.Exprs;
import io.bennu.exec.expr.Kernel;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives each row of a join's two sides a span of longs, such that a condition can hold only for a
 * pair whose spans overlap. An equality makes points of hashes, and an inequality gives one side a
 * start and the other an end. Immutable.
 */
record Reach(Ends left, Ends right) {
  private static final int MOST_ALTERNATIVES = 8;
  private static final long MIXER = 0x9E3779B97F4A7C15L;

  /** A term, as a comparison of a value of the left row with one of the right row. */
  private record Test(Expr left, Operator operator, Expr right) {}

  /**
   * One side's. An end that has no values is open.
   *
   * @param hashed whether both ends are the hash of their values, or each is its one value
   */
  record Ends(List<Kernel.Factory> start, List<Kernel.Factory> end, boolean hashed) {
    /** Writes each row's span at its position plus the offset. A NULL makes an empty span. */
    void measure(Batch rows, Bindings bindings, long[] starts, long[] ends, int offset) {
      measure(start, rows, bindings, starts, offset, Long.MIN_VALUE);
      measure(end, rows, bindings, ends, offset, Long.MAX_VALUE);
    }

    private void measure(
        List<Kernel.Factory> values,
        Batch rows,
        Bindings bindings,
        long[] out,
        int offset,
        long open) {
      Kernel[] kernels = Kernel.bindAll(values, bindings);
      Vector[] columns = new Vector[kernels.length];
      for (int i = 0; i < columns.length; i++) {
        columns[i] = kernels[i].evaluate(rows);
      }
      for (int row = 0; row < rows.rowCount(); row++) {
        int position = rows.position(row);
        out[offset + position] = endOf(columns, position, open);
      }
    }

    private long endOf(Vector[] columns, int position, long open) {
      long value = open;
      long hash = 0;
      for (Vector column : columns) {
        if (column.isNull(position)) {
          return ~open;
        }
        hash = hashed ? hash * MIXER + Vectors.fingerprint(column, position) : 0;
        value = hashed ? hash : Vectors.prefix(column, position);
      }
      return value;
    }
  }

  /** One for each alternative, of which a pair must meet some. Empty if there are no such. */
  static List<Reach> of(Expr condition, int leftWidth) {
    List<Expr> terms = Exprs.flatten(Operator.AND, condition);
    Reach whole = ofAll(terms, leftWidth);
    if (whole != null && !whole.left.start.isEmpty() && !whole.left.end.isEmpty()) {
      return List.of(whole);
    }
    for (Expr term : terms) {
      List<Reach> reaches = ofAny(alternatives(term), leftWidth);
      if (reaches.size() > 1) {
        return reaches;
      }
    }
    return whole == null ? List.of() : List.of(whole);
  }

  private static List<Expr> alternatives(Expr term) {
    if (!(term instanceof Expr.Call call) || call.operator() != Operator.IN) {
      return Exprs.flatten(Operator.OR, term);
    }
    List<Expr> operands = call.operands();
    return Lists.map(
        operands.subList(1, operands.size()),
        item -> new Expr.Call(Operator.EQUAL, List.of(operands.get(0), item), DataType.BOOLEAN));
  }

  private static List<Reach> ofAny(List<Expr> alternatives, int leftWidth) {
    if (alternatives.size() < 2 || alternatives.size() > MOST_ALTERNATIVES) {
      return List.of();
    }
    List<Reach> reaches = new ArrayList<>();
    for (Expr alternative : alternatives) {
      Reach reach = ofAll(Exprs.flatten(Operator.AND, alternative), leftWidth);
      if (reach == null) {
        return List.of();
      }
      reaches.add(reach);
    }
    return reaches;
  }

  private static @Nullable Reach ofAll(List<Expr> terms, int leftWidth) {
    List<Test> equal = new ArrayList<>();
    List<Test> less = List.of();
    List<Test> greater = List.of();
    for (Expr term : terms) {
      Test test = test(term, leftWidth);
      if (test != null) {
        switch (test.operator) {
          case EQUAL -> equal.add(test);
          case LESS, LESS_OR_EQUAL -> less = less.isEmpty() ? List.of(test) : less;
          case GREATER, GREATER_OR_EQUAL -> greater = greater.isEmpty() ? List.of(test) : greater;
          default -> {}
        }
      }
    }
    if (!equal.isEmpty()) {
      return of(equal, equal, true);
    }
    return less.isEmpty() && greater.isEmpty() ? null : of(less, greater, false);
  }

  private static Reach of(List<Test> less, List<Test> greater, boolean hashed) {
    return new Reach(
        new Ends(
            Lists.map(less, test -> Kernel.compile(test.left)),
            Lists.map(greater, test -> Kernel.compile(test.left)),
            hashed),
        new Ends(
            Lists.map(greater, test -> Kernel.compile(test.right)),
            Lists.map(less, test -> Kernel.compile(test.right)),
            hashed));
  }

  private static @Nullable Test test(Expr term, int leftWidth) {
    if (!(term instanceof Expr.Call call) || !call.operator().isComparison() || !call.portable()) {
      return null;
    }
    for (int side = 0; side < 2; side++) {
      Expr left = call.operands().get(side);
      Expr right = call.operands().get(1 - side);
      if (!left.scalar()
          && !right.scalar()
          && Exprs.readsOnly(left, 0, leftWidth)
          && Exprs.readsOnly(right, leftWidth, Integer.MAX_VALUE)
          && !left.type().isArray()
          && Comparisons.sameStoredForm(left.type(), right.type())) {
        return new Test(
            left,
            side == 0 ? call.operator() : call.operator().mirror(),
            Exprs.moveFields(right, field -> field - leftWidth));
      }
    }
    return null;
  }
}
