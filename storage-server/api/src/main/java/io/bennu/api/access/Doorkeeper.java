package io.bennu.api.access;

import io.bennu.api.error.SqlError;
import java.util.function.Supplier;

/** Decides who gets into one database. Any thread may use it. */
public final class Doorkeeper {
  private final Supplier<Accounts> today;

  public Doorkeeper(Supplier<Accounts> today) {
    this.today = today;
  }

  /** As {@link io.bennu.api.Database#connect(Login)}. */
  public Caller admit(Login login) {
    Accounts accounts = today.get();
    if (!accounts.hasUsers() || (login.isEmbedded() && login.user().isEmpty())) {
      return new Caller(today, Caller.NOBODY, "", login.tenant(), login.client());
    }
    Principal user = accounts.find(login.user());
    Principal.Account account = user == null ? null : user.account();
    if (user == null || account == null || !account.password().matches(login.password())) {
      throw SqlError.LOGIN_FAILED.with("The user or the password is wrong.");
    }
    String tenant = account.tenant().isEmpty() ? login.tenant() : account.tenant();
    return new Caller(today, user.id(), user.name(), tenant, login.client());
  }
}
