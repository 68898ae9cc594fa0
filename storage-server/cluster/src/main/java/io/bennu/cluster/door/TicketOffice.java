package io.bennu.cluster.door;

import io.bennu.api.access.Accounts;
import io.bennu.api.access.Login;
import io.bennu.api.access.PasswordHash;
import io.bennu.api.error.SqlError;
import io.bennu.cluster.wire.Signer;
import io.bennu.cluster.wire.Ticket;
import io.bennu.engine.Engine;
import java.security.MessageDigest;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decides who gets tickets, by today's accounts. Any thread may call it, and it may take long. */
final class TicketOffice {
  private final Supplier<Engine> front;
  private final Signer signer;

  TicketOffice(Supplier<Engine> front, Signer signer) {
    this.front = front;
    this.signer = signer;
  }

  /** Null if the log-in is right, and not an admin's. It must name its client. */
  @Nullable
  Admission admit(Login login) {
    // From before the check, so that an old password never earns the pass of a new one.
    Accounts accounts = today();
    if (!accounts.hasUsers()) {
      return new Admission(Pass.ANYONE, signer.current());
    }
    Pass pass = passOf(front.get().monitor().admit(login).id(), accounts);
    return pass == null ? null : new Admission(pass, signer.current());
  }

  Ticket renew(Pass shown) {
    if (shown.userId() == Pass.OWNER) {
      require(
          matches(shown, Pass.ofOwner(signer)),
          "The password of " + ClusterClient.OWNER + " is not the region servers' secret.");
    } else if (shown.userId() == Pass.ANYONE.userId()) {
      require(
          !today().hasUsers(),
          "The database has users now. Connect again with a user and a password.");
    } else {
      require(
          matches(shown, passOf(shown.userId(), today())),
          "The user was dropped, is no longer an admin, or has a new password. Connect again.");
    }
    return signer.current();
  }

  private Accounts today() {
    Engine engine = front.get();
    engine.catchUp();
    return engine.doorkeeper().accounts();
  }

  private @Nullable Pass passOf(long userId, Accounts accounts) {
    PasswordHash password = accounts.passwordOfAdmin(userId);
    return password == null ? null : Pass.ofAdmin(userId, password, signer);
  }

  private static boolean matches(Pass shown, @Nullable Pass right) {
    return right != null && MessageDigest.isEqual(right.signature(), shown.signature());
  }

  private static void require(boolean allowed, String refusal) {
    if (!allowed) {
      throw SqlError.LOGIN_FAILED.with(refusal);
    }
  }
}
