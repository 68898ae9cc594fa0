package io.bennu.jdbc.session;

import io.bennu.api.Store;
import io.bennu.api.plan.Expr;
import io.bennu.planner.function.CurrentUser;
import io.bennu.planner.function.LastCommit;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Gives a plan's expressions the values that belong to one session. */
final class SessionValues {
  private SessionValues() {}

  /** The expression, with each LAST_COMMIT_TIMESTAMP() and CURRENT_USER asking this store. */
  static Expr bind(Expr expr, Store store, SessionUser user) {
    if (expr instanceof Expr.External call && call.function() instanceof CurrentUser) {
      return new Expr.External(call.name(), user, List.of(), call.type());
    }
    return expr instanceof Expr.External call && call.function() instanceof LastCommit
        ? new Expr.External(call.name(), unused -> lastCommit(store), List.of(), call.type())
        : expr.mapOperands(operand -> bind(operand, store, user));
  }

  private static @Nullable Instant lastCommit(Store store) {
    OptionalLong timestamp = store.lastCommitTimestamp();
    return timestamp.isPresent() ? Instant.ofEpochMilli(timestamp.getAsLong()) : null;
  }
}
