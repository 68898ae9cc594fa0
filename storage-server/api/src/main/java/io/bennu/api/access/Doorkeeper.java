package io.bennu.api.access;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decides who gets into one database. Any thread may use it. */
public final class Doorkeeper {
  /** Hears of the first user, and of new passwords, that sessions of this process have stored. */
  public interface Listener {
    void passwordSet(long userId, Login login);
  }

  private final Supplier<Accounts> today;
  private volatile @Nullable Listener listener;

  /** Made at first use, as a database without users needs no cryptography loaded. */
  private @Nullable PasswordChecks checks;

  public Doorkeeper(Supplier<Accounts> today) {
    this.today = today;
  }

  public Accounts accounts() {
    return today.get();
  }

  public void setListener(Listener listener) {
    this.listener = listener;
  }

  void passwordSet(String name, Password password) {
    Listener told = listener;
    Principal user = today.get().find(name);
    if (told != null && user != null) {
      told.passwordSet(user.id(), new Login(user.name(), password.text(), "", ""));
    }
  }

  /** As {@link io.bennu.api.Database#connect(Login)}. */
  public Caller admit(Login login) {
    Accounts accounts = today.get();
    if (!accounts.hasUsers() && !login.isLocal()) {
      // The last user was dropped under a server that listens on a network.
      throw SqlError.LOGIN_FAILED.with(
          "The database has no users, so it lets in only its own machine. Run bennu secure there.");
    } else if (!accounts.hasUsers() || (login.isEmbedded() && login.user().isEmpty())) {
      return new Caller(today, Caller.NOBODY, "", login.tenant(), login.client());
    } else if (login.user().isEmpty()) {
      throw SqlError.LOGIN_FAILED.with(
          "The database has users. Connect with a user and a password.");
    } else if (login.user().length() > Principal.MAX_NAME_LENGTH) {
      throw wrong();
    }
    Principal named = accounts.find(login.user());
    Principal.Account checked = named == null ? null : named.account();
    boolean right = checks().matches(login, checked == null ? null : checked.password());
    // The check took a while, in which the password may have been changed.
    Principal user = named == null ? null : today.get().get(named.id());
    Principal.Account account = user == null ? null : user.account();
    if (!right
        || checked == null
        || user == null
        || account == null
        || !account.password().equals(checked.password())) {
      throw wrong();
    }
    String tenant = login.tenant().isEmpty() ? account.tenant() : login.tenant();
    return new Caller(today, user.id(), user.name(), tenant, login.client());
  }

  /** Whether a log-in with this name means a user or a role that exists. */
  public boolean knows(String name) {
    return name.length() <= Principal.MAX_NAME_LENGTH && today.get().find(name) != null;
  }

  /** Names no user, since people type a password in that field too. */
  private static BennuException wrong() {
    return SqlError.LOGIN_FAILED.with("The user or the password is wrong.");
  }

  PasswordHash hash(Password password, Caller caller) {
    return checks().hash(password, caller.client());
  }

  private synchronized PasswordChecks checks() {
    if (checks == null) {
      checks = new PasswordChecks();
    }
    return checks;
  }
}
