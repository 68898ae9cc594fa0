package io.bennu.planner.function;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.type.DataType;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.expr.Types;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The functions that give something new for each row. They run in the driver. */
final class RandomCalls {
  private RandomCalls() {}

  /** RAND, with or without a seed. */
  static Expr number(List<Expr> operands) {
    if (operands.isEmpty()) {
      Exprs.Volatile next = arguments -> ThreadLocalRandom.current().nextDouble();
      return new Expr.External("RAND", next, operands, DataType.DOUBLE);
    }
    Expr seed = Types.require(operands.get(0), DataType.BIGINT, "The seed of RAND");
    if (!Exprs.isConstant(seed)) {
      throw SqlError.INVALID_SQL.with("The seed of RAND must be a constant.");
    }
    return new Expr.External("RAND", new Seeded(), List.of(seed), DataType.DOUBLE);
  }

  static Expr uuid() {
    Exprs.Volatile next = arguments -> UUID.randomUUID();
    return new Expr.External("RANDOM_UUID", next, List.of(), DataType.UUID);
  }

  /** Gives the same series of numbers in each run. */
  private static final class Seeded implements Exprs.Volatile, Expr.Restarting {
    private @Nullable Random series;

    @Override
    public Expr.RowFunction forNewRun() {
      return new Seeded();
    }

    @Override
    public synchronized Object apply(@Nullable Object[] arguments) {
      if (series == null) {
        series = arguments[0] instanceof Long seed ? new Random(seed) : new Random();
      }
      return series.nextDouble();
    }
  }
}
