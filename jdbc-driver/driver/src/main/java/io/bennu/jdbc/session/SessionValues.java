package io.bennu.jdbc.session;

import io.bennu.api.Store;
import io.bennu.api.plan.Expr;
import io.bennu.planner.function.LastCommit;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Gives a plan's expressions the values that belong to one session. */
final class SessionValues {
  private SessionValues() {}

  /** The expression, with each LAST_COMMIT_TIMESTAMP() asking this store. */
  static Expr bind(Expr expr, Store store) {
    return expr instanceof Expr.External call && call.function() instanceof LastCommit
        ? new Expr.External(call.name(), unused -> lastCommit(store), List.of(), call.type())
        : expr.mapOperands(operand -> bind(operand, store));
  }

  private static @Nullable Instant lastCommit(Store store) {
    OptionalLong timestamp = store.lastCommitTimestamp();
    return timestamp.isPresent() ? Instant.ofEpochMilli(timestamp.getAsLong()) : null;
  }
}
