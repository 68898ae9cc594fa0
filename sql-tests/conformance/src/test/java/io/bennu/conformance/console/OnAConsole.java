package io.bennu.conformance.console;

import io.bennu.api.Database;
import io.bennu.api.access.Login;
import io.bennu.console.ConsoleServer;
import io.bennu.engine.Engine;
import io.bennu.jdbc.ServedConnection;
import io.bennu.rpc.net.Endpoint;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/** Gives each test a console, on an empty database without users. */
@Timeout(120)
abstract class OnAConsole {
  private final Database database = Engine.inMemory();
  private final ConsoleServer server = ConsoleServer.start(database, Endpoint.loopback(0));

  final String url = server.url();
  final Connection connection = new ServedConnection(
          database, new Login("", "", "", "127.0.0.1"), Map.of(), ZoneId.systemDefault())
      .jdbc(opened -> opened);

  /** Its session ends when the first user is made. */
  ConsoleClient client;

  @BeforeEach
  final void logIn() throws SQLException {
    client = new ConsoleClient(url, "", "");
  }

  @AfterEach
  final void stop() throws SQLException {
    connection.close();
    server.close();
    database.close();
  }
}
