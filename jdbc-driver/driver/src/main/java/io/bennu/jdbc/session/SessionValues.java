package io.bennu.jdbc.session;

import io.bennu.api.Store;
import io.bennu.api.admin.AccountReply;
import io.bennu.api.admin.AccountRequest;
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
  static Expr bind(Expr expr, Store store) {
    if (expr instanceof Expr.External call && call.function() instanceof CurrentUser) {
      return new Expr.External(call.name(), new UserName(store), List.of(), call.type());
    }
    return expr instanceof Expr.External call && call.function() instanceof LastCommit
        ? new Expr.External(call.name(), unused -> lastCommit(store), List.of(), call.type())
        : expr.mapOperands(operand -> bind(operand, store));
  }

  /** A session may gain a user, by making the first one, and then keeps it. */
  private static final class UserName implements Expr.RowFunction {
    private final Store store;
    private volatile String known = "";

    UserName(Store store) {
      this.store = store;
    }

    @Override
    public @Nullable Object apply(@Nullable Object[] arguments) {
      if (known.isEmpty()) {
        known = ((AccountReply.Identity) store.administer(new AccountRequest.WhoAmI())).user();
      }
      return known.isEmpty() ? null : known;
    }
  }

  private static @Nullable Instant lastCommit(Store store) {
    OptionalLong timestamp = store.lastCommitTimestamp();
    return timestamp.isPresent() ? Instant.ofEpochMilli(timestamp.getAsLong()) : null;
  }
}
