package io.bennu.jdbc.session;

import io.bennu.api.Store;
import io.bennu.api.admin.AccountReply;
import io.bennu.api.admin.AccountRequest;
import io.bennu.api.plan.Expr;
import org.jspecify.annotations.Nullable;

/** One session's CURRENT_USER, which it asks its store for once. */
final class SessionUser implements Expr.RowFunction {
  private final Store store;
  private @Nullable String known;

  SessionUser(Store store) {
    this.store = store;
  }

  /** Empty if the session has no user. */
  synchronized String name() {
    if (known == null) {
      known = ((AccountReply.Identity) store.administer(new AccountRequest.WhoAmI())).user();
    }
    return known;
  }

  /** A session gains a user by making the database's first. */
  synchronized void forget() {
    known = null;
  }

  @Override
  public @Nullable Object apply(@Nullable Object[] arguments) {
    String name = name();
    return name.isEmpty() ? null : name;
  }
}
