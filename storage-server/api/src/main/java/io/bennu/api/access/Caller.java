package io.bennu.api.access;

import io.bennu.api.error.SqlError;
import java.util.function.Supplier;

/** Who one session is, from its log-in to its end. Any thread may use it. */
public final class Caller {
  /** In the place of a user's id. */
  static final long NOBODY = -1;

  private record Known(Accounts accounts, Rights rights) {}

  private final Supplier<Accounts> today;
  private final String user;
  private final String tenant;
  private final String client;
  private final long userId;
  private volatile Known known;

  Caller(Supplier<Accounts> today, long userId, String user, String tenant, String client) {
    this.today = today;
    this.userId = userId;
    this.user = user;
    this.tenant = tenant;
    this.client = client;
    this.known = judge(today.get());
  }

  /** The name of the user who logged in, or empty if none did. */
  public String user() {
    return user;
  }

  /** The session's tenant: the one that its user is bound to, or else the one that it asked for. */
  public String tenant() {
    return tenant;
  }

  /** As {@link Login#client}. */
  public String client() {
    return client;
  }

  /**
   * Today's rights, for the price of two volatile reads. It is the same object until accounts or
   * grants change, so a judgement may be kept for as long as it is.
   *
   * @throws io.bennu.api.error.BennuException {@link SqlError#LOGIN_FAILED} if the session may no
   *     longer go on
   */
  public Rights rights() {
    Known last = known;
    Accounts accounts = today.get();
    if (last.accounts != accounts) {
      last = judge(accounts);
      known = last;
    }
    return last.rights;
  }

  /** Fails as {@link #rights} does. */
  public void requireAdmitted() {
    rights();
  }

  private Known judge(Accounts accounts) {
    if (userId == NOBODY) {
      if (accounts.hasUsers() && !client.isEmpty()) {
        throw SqlError.LOGIN_FAILED.with(
            "The database has users now. Connect again with a user and a password.");
      }
      return new Known(accounts, Rights.OWNER);
    }
    Principal principal = accounts.get(userId);
    if (principal == null) {
      throw SqlError.LOGIN_FAILED.with("User " + user + " was dropped, which ended this session.");
    }
    return new Known(accounts, accounts.rightsOf(principal));
  }
}
