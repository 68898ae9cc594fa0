package io.bennu.planner.function;

import io.bennu.api.catalog.Sequence;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.type.DataType;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.expr.Types;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Stands for a value of a sequence, until the driver puts its session's code in this place. The
 * call's one operand, if it has one, is the count of {@code NEXT n VALUES FOR}.
 */
public record SequenceCall(Sequence sequence, Kind kind) implements Exprs.Volatile {
  /** NEXT VALUE FOR, or CURRENT VALUE FOR. */
  public enum Kind {
    NEXT,
    CURRENT
  }

  /** The call, with no operand or with a count. */
  public Expr over(List<Expr> count) {
    List<Expr> operands = count.stream()
        .map(each -> Types.require(each, DataType.BIGINT, "NEXT n VALUES FOR"))
        .toList();
    return new Expr.External(
        kind + " VALUE FOR " + sequence.name(), this, operands, DataType.BIGINT);
  }

  @Override
  public Object apply(@Nullable Object[] arguments) {
    throw SqlError.UNSUPPORTED.with(
        "Sequence " + sequence.name() + " cannot be used here. Use it in a query or a write.");
  }
}
