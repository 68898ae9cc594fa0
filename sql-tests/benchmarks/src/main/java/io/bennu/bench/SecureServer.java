package io.bennu.bench;

import io.bennu.bench.client.FirstQuery;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;

/**
 * A server as {@code bennu secure} sets it up, for a user who is no admin and has a role's grants.
 */
final class SecureServer {
  private SecureServer() {}

  static Contestant.Urls start(Workspace space, Jvm jvm) throws IOException, InterruptedException {
    String password = UUID.randomUUID().toString();
    ProcessBuilder secure = BennuServer.onData(space, jvm, "secure", "--host=localhost")
        .redirectOutput(Redirect.DISCARD)
        .redirectError(Redirect.INHERIT);
    secure.environment().put(FirstQuery.PASSWORD, password);
    if (space.start(secure).waitFor() != 0) {
      throw new IOException("bennu secure failed");
    }
    String url = BennuServer.start(space, jvm);
    try (Connection admin = DriverManager.getConnection(url, "admin", password);
        Statement statement = admin.createStatement()) {
      statement.execute("CREATE USER racer PASSWORD '" + password + "'");
      statement.execute("CREATE ROLE racers");
      statement.execute("GRANT ALL ON DEFAULT SCHEMA TO racers");
      statement.execute("GRANT racers TO racer");
    } catch (SQLException e) {
      throw new IOException(e);
    }
    String asRacer = url + ";user=racer";
    return new Contestant.Urls(asRacer, asRacer, password);
  }
}
