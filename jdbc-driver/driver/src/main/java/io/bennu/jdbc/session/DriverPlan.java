package io.bennu.jdbc.session;

import io.bennu.api.Cursor;
import io.bennu.api.plan.Plan;
import io.bennu.api.scan.TableReader;
import io.bennu.api.vector.Batch;
import io.bennu.exec.CompiledPlan;
import io.bennu.exec.measure.Meters;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Operators that run in the driver, over inputs that are already open. */
final class DriverPlan {
  private static final TableReader NO_TABLES = (request, keys, rowGoal, blocks) -> {
    throw new IllegalStateException("Every scan is delegated");
  };

  private final CompiledPlan compiled;

  /** The predicate picks the inputs, and must accept every scan. */
  DriverPlan(Plan plan, Predicate<Plan> isInput) {
    this(plan, isInput, Meters.NONE);
  }

  DriverPlan(Plan plan, Predicate<Plan> isInput, Meters meters) {
    compiled = CompiledPlan.of(plan, isInput, meters);
  }

  List<Plan> inputs() {
    return compiled.delegatedPlans();
  }

  /**
   * Opens every input at once, so that a stale one fails before any row is returned.
   *
   * @param opener opens one of the {@link #inputs}
   */
  Cursor open(@Nullable Object[] arguments, IntFunction<Cursor> opener, BooleanSupplier cancelled) {
    List<Cursor> inputs = new ArrayList<>(inputs().size());
    Cursor rows;
    try {
      while (inputs.size() < inputs().size()) {
        inputs.add(opener.apply(inputs.size()));
      }
      rows = compiled.open(arguments, NO_TABLES, cancelled, inputs::get);
    } catch (RuntimeException | Error e) {
      inputs.forEach(Cursor::close);
      throw e;
    }
    return new Cursor() {
      @Override
      public @Nullable Batch next() {
        return rows.next();
      }

      @Override
      public void close() {
        rows.close();
        inputs.forEach(Cursor::close);
      }
    };
  }
}
