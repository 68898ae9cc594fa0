package io.bennu.api.plan;

import io.bennu.api.Lists;
import io.bennu.api.type.DataType;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One aggregate of a {@link Plan.Aggregate} or a {@link Window}. It has one argument, and skips the
 * rows where that is NULL, unless its kind says otherwise.
 *
 * @param distinct whether rows with equal arguments count once. An order must then follow from the
 *     arguments.
 * @param filter if given, only rows where it is true count
 * @param order of the rows, for the kinds that have one. Ties keep the order of the input.
 */
public record AggregateCall(
    Kind kind,
    List<Expr> arguments,
    boolean distinct,
    @Nullable Expr filter,
    List<OrderKey> order,
    DataType type) {
  /** The functions. All but the two counts give NULL over no values. */
  public enum Kind {
    /** BIGINT. Counts the rows where no argument is NULL: none for {@code *}, or any number. */
    COUNT,
    /** BIGINT. Exact up to 16,384 values, and then with a standard error of about 1%. */
    APPROX_COUNT_DISTINCT,
    /** The type is BIGINT for integers, DOUBLE for floating point, else a DECIMAL. */
    SUM,
    /** The type is DOUBLE for floating point, else a DECIMAL, to which the quotient is cast. */
    AVG,
    MIN,
    MAX,
    /** The argument in the only row, even if NULL; more rows are an error. For subqueries. */
    SINGLE_VALUE,
    BOOL_AND,
    BOOL_OR,
    /** These four are of a number, cast to DOUBLE or a DECIMAL. A sample of one gives NULL. */
    VAR_POP,
    VAR_SAMP,
    STDDEV_POP,
    STDDEV_SAMP,
    /**
     * The arguments are a number and a scalar fraction from 0 to 1, and the one order key is that
     * number. Interpolates between the two nearest values, and casts to DOUBLE or a DECIMAL.
     */
    PERCENTILE_CONT,
    /** Likewise of any type, which is the call's: the first value that reaches the fraction. */
    PERCENTILE_DISC,
    /**
     * Phoenix's. The arguments are a value and a scalar of its family, and the one order key is
     * that value. The share of the values that are at most the scalar, or if the key descends, that
     * are greater. DOUBLE or a DECIMAL, and never distinct.
     */
    PERCENT_RANK,
    /** The first value in the order. These five also skip a row where an order key is NULL. */
    FIRST_VALUE,
    LAST_VALUE,
    /** The second argument is a scalar integer n, from 1. NULL if there are fewer values. */
    NTH_VALUE,
    /** An array of the first n values, with n as for NTH_VALUE. */
    FIRST_VALUES,
    /** An array of the last n values, the last one first. */
    LAST_VALUES,
    /** Joins text in the order. A second argument, if any, is a scalar text to put in between. */
    LISTAGG,
    /** An array of the values in the order, NULLs too. */
    ARRAY_AGG
  }

  /** A call with no order and at most one argument. */
  public AggregateCall(
      Kind kind, @Nullable Expr argument, boolean distinct, @Nullable Expr filter, DataType type) {
    this(kind, argument == null ? List.of() : List.of(argument), distinct, filter, List.of(), type);
  }

  public List<Expr> expressions() {
    List<Expr> tested = Lists.concat(arguments, filter == null ? List.of() : List.of(filter));
    return Lists.concat(tested, Lists.map(order, OrderKey::value));
  }

  public AggregateCall mapExpressions(UnaryOperator<Expr> mapper) {
    return new AggregateCall(
        kind,
        Lists.map(arguments, mapper),
        distinct,
        filter == null ? null : mapper.apply(filter),
        Lists.map(order, key -> key.mapExpressions(mapper)),
        type);
  }
}
