package io.bennu.api.access;

import static java.util.Objects.requireNonNull;

import io.bennu.api.error.SqlError;
import java.util.function.Supplier;

/** Who one session is, from its log-in to its end. Any thread may use it. */
public final class Caller {
  /** In the place of a user's id. */
  static final long NOBODY = -1;

  private record Known(Accounts accounts, long userId, Rights rights) {}

  private final Supplier<Accounts> today;
  private final long loggedIn;
  private final String tenant;
  private final String client;

  /** The database's first user, if this session made it, and so goes on as that user. */
  private volatile long firstUser = NOBODY;

  private volatile String user;
  private volatile Known known;

  Caller(Supplier<Accounts> today, long userId, String user, String tenant, String client) {
    this.today = today;
    this.loggedIn = userId;
    this.user = user;
    this.tenant = tenant;
    this.client = client;
    this.known = judge(today.get());
  }

  /** The name of the session's user, or empty if it has none. Never fails. */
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
    return known().rights;
  }

  /** Fails as {@link #rights} does. */
  public void requireAdmitted() {
    known();
  }

  /** Tells its user from any other, also from a later one of the same name. Never fails. */
  public long id() {
    return known.userId;
  }

  /** That of its user, or {@link #NOBODY}. */
  long userId() {
    return known().userId;
  }

  /** To be called before that user is stored. */
  void makesFirstUser(long id) {
    firstUser = id;
  }

  private Known known() {
    Known last = known;
    Accounts accounts = today.get();
    if (last.accounts != accounts) {
      last = judge(accounts);
      known = last;
    }
    return last;
  }

  private Known judge(Accounts accounts) {
    if (loggedIn == NOBODY && (client.isEmpty() || !accounts.hasUsers())) {
      return new Known(accounts, NOBODY, Rights.OWNER);
    }
    Principal principal = accounts.get(loggedIn == NOBODY ? firstUser : loggedIn);
    if (principal == null) {
      throw SqlError.LOGIN_FAILED.with(
          user.isEmpty()
              ? "The database has users now. Connect again with a user and a password."
              : "User " + user + " was dropped, which ended this session.");
    }
    String bound = requireNonNull(principal.account()).tenant();
    if (!bound.isEmpty() && !bound.equals(tenant)) {
      throw SqlError.LOGIN_FAILED.with(
          "User %s is bound to tenant '%s'. Connect with that TenantId, or with none."
              .formatted(principal.name(), bound));
    }
    user = principal.name();
    return new Known(accounts, principal.id(), accounts.rightsOf(principal));
  }
}
