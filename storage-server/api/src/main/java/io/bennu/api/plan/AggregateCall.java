package io.bennu.api.plan;

import io.bennu.api.type.DataType;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One aggregate of a {@link Plan.Aggregate}. NULL arguments are skipped.
 *
 * @param argument null for {@code COUNT(*)}
 * @param filter if given, only rows where it is true count
 */
public record AggregateCall(
    Kind kind,
    @Nullable Expr argument,
    boolean distinct,
    @Nullable Expr filter,
    DataType type) {
  /** The functions. All but COUNT give NULL over no values. */
  public enum Kind {
    COUNT,
    /** The type is BIGINT for integers, DOUBLE for floating point, else a DECIMAL. */
    SUM,
    /** The type is DOUBLE for floating point, else a DECIMAL, to which the quotient is cast. */
    AVG,
    MIN,
    MAX,
    /** The argument in the only row, even if NULL; more rows are an error. For subqueries. */
    SINGLE_VALUE
  }

  public List<Expr> expressions() {
    return Stream.of(argument, filter).filter(Objects::nonNull).toList();
  }
}
