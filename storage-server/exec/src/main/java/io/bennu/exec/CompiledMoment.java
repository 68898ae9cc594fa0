package io.bennu.exec;

import io.bennu.api.ReadView;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Moment;
import io.bennu.exec.expr.Bindings;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** A {@link Moment} made ready to work out. Any thread may use it. */
public final class CompiledMoment {
  private final Expr value;
  private final Scalar scalar;
  private final ZoneId zone;

  public CompiledMoment(Moment moment) {
    this.value = moment.value();
    this.scalar = Scalar.of(value);
    this.zone = ZoneId.of(moment.zone());
  }

  /** As it was given. */
  public @Nullable Object value(@Nullable Object[] parameters) {
    return value instanceof Expr.Parameter bare
        ? new Bindings(parameters).parameter(bare.index())
        : scalar.evaluate(parameters);
  }

  /** In epoch milliseconds. */
  public long millis(@Nullable Object[] parameters) {
    return Moment.millis(value(parameters), zone);
  }

  /** The {@link ReadView#before} bound of a read as of this time. It is never unbounded. */
  public long before(@Nullable Object[] parameters) {
    return Math.max(0, Math.min(millis(parameters), ReadView.UNBOUNDED - 2) + 1);
  }
}
