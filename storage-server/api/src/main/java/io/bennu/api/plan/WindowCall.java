package io.bennu.api.plan;

import io.bennu.api.type.DataType;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** One column that a {@link Window} adds. Its expressions are over the window's input. */
public sealed interface WindowCall {
  DataType type();

  Frame frame();

  List<Expr> expressions();

  WindowCall mapExpressions(UnaryOperator<Expr> mapper);

  /** The functions that exist only over a window. Only the last three look at the frame. */
  enum Kind {
    /** BIGINT, like RANK, DENSE_RANK and NTILE. */
    ROW_NUMBER,
    RANK,
    DENSE_RANK,
    /** DOUBLE, like CUME_DIST. */
    PERCENT_RANK,
    CUME_DIST,
    /** The argument is a positive integer, read in the partition's first row. NULL gives NULL. */
    NTILE,
    /**
     * A value, then optionally an integer distance (1; negative looks the other way, NULL gives
     * NULL), then optionally a default. Value and default are cast to the call's type.
     */
    LAG,
    LEAD,
    FIRST_VALUE,
    LAST_VALUE,
    /** A value and an integer position from 1. A NULL position gives NULL. */
    NTH_VALUE
  }

  /**
   * A call of a {@link Kind}.
   *
   * @param ignoreNulls whether LAG, LEAD and the three values pass over rows whose value is NULL
   */
  record Function(Kind kind, List<Expr> arguments, boolean ignoreNulls, Frame frame, DataType type)
      implements WindowCall {
    @Override
    public List<Expr> expressions() {
      return Stream.concat(arguments.stream(), frame.expressions().stream()).toList();
    }

    @Override
    public Function mapExpressions(UnaryOperator<Expr> mapper) {
      return new Function(
          kind,
          arguments.stream().map(mapper).toList(),
          ignoreNulls,
          frame.mapExpressions(mapper),
          type);
    }
  }

  /** Any aggregate, of the frame's rows in the window's order. */
  record Aggregate(AggregateCall call, Frame frame) implements WindowCall {
    @Override
    public DataType type() {
      return call.type();
    }

    @Override
    public List<Expr> expressions() {
      return Stream.concat(call.expressions().stream(), frame.expressions().stream())
          .toList();
    }

    @Override
    public Aggregate mapExpressions(UnaryOperator<Expr> mapper) {
      return new Aggregate(call.mapExpressions(mapper), frame.mapExpressions(mapper));
    }
  }
}
