package io.bennu.avatica.stock;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.Database;
import io.bennu.api.access.Login;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.security.MessageDigest;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The HTTP Basic credentials of one socket's requests. The database checks them when the socket
 * first shows them, so a guess is slowed here as it is anywhere else. For the socket's thread.
 */
public final class SocketLogin {
  private final Database database;
  private Login presented = Login.owner("");
  private @Nullable Login checked;
  private boolean refused;
  private boolean admitted;
  private volatile boolean closed;

  public SocketLogin(Database database) {
    this.database = database;
  }

  /** A request begins, with these credentials. */
  public void present(Login basic) {
    presented = basic;
    refused = false;
  }

  Login presented() {
    return presented;
  }

  /** Has the database judge the request's credentials, in the course of this work. */
  <T> T logIn(Function<Login, T> work) {
    try {
      T result = work.apply(presented);
      checked = presented;
      return result;
    } catch (BennuException e) {
      refused = e.error() == SqlError.LOGIN_FAILED;
      throw e;
    }
  }

  /** Whether the request has the credentials that a connection was opened with. */
  boolean proves(Login opener) {
    if (presented.user().isEmpty()) {
      refused = true;
      throw SqlError.LOGIN_FAILED.with(
          "The connection was opened with HTTP Basic, so send that with each of its requests.");
    }
    if (checked == null || !same(presented, checked)) {
      logIn(database::connect).close();
    }
    return same(presented, opener);
  }

  private static boolean same(Login one, Login other) {
    return one.user().equals(other.user())
        && MessageDigest.isEqual(
            one.password().getBytes(UTF_8), other.password().getBytes(UTF_8));
  }

  void admit() {
    admitted = true;
  }

  public void socketClosed() {
    closed = true;
  }

  /** Any thread may ask. */
  boolean isClosed() {
    return closed;
  }

  /** Whether the socket has ever reached a connection. */
  public boolean wasAdmitted() {
    return admitted;
  }

  /**
   * Whether the request's failure is to be sent as 401. The Java client sends its credentials only
   * after one, but reads no error from one.
   */
  public boolean needsChallenge(ClientKind client) {
    return refused && (client != ClientKind.JAVA || presented.user().isEmpty());
  }
}
