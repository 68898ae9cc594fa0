package io.bennu.api.access;

/**
 * Who a new session says that it is. Each part is empty if it was not given.
 *
 * @param client the peer's address, as HOST or HOST:PORT. A server must fill it in: a login with
 *     neither a client nor a user is the database's owner.
 */
public record Login(String user, String password, String tenant, String client) {
  /** Whoever opened the database's files, and so has every right. */
  public static Login owner(String tenant) {
    return new Login("", "", tenant, "");
  }

  /** The same claim, made from that address. */
  public Login from(String address) {
    return new Login(user, password, tenant, address);
  }

  public boolean isEmbedded() {
    return client.isEmpty();
  }

  /** Whether it is embedded, or came through loopback. */
  boolean isLocal() {
    return isEmbedded() || client.matches("(127(\\.\\d+){3}|\\[?(::|(0:){7})1(%\\w+)?]?)(:\\d+)?");
  }

  @Override
  public String toString() {
    return "Login[user=" + user + ", tenant=" + tenant + ", client=" + client + "]";
  }
}
