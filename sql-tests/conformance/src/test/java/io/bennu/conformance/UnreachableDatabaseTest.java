package io.bennu.conformance;

import static io.bennu.conformance.Sql.fails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.api.Database;
import io.bennu.engine.Engine;
import io.bennu.rpc.StorageServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLTimeoutException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What a JDBC user sees when there is no database behind the URL, or it is taken. */
@Timeout(60)
class UnreachableDatabaseTest {
  private static final InetSocketAddress LOOPBACK =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

  @Test
  void unknownKindOfUrl() {
    assertThat(fails("08001", () -> DriverManager.getConnection("jdbc:bennu:disk:x"))
            .getMessage())
        .contains("jdbc:bennu:file:PATH");
  }

  @Test
  void serverThatGoesDown() throws Exception {
    try (Database database = Engine.inMemory()) {
      StorageServer server = StorageServer.start(database, LOOPBACK);
      String url = "jdbc:bennu://127.0.0.1:" + server.port();
      try (Connection connection = DriverManager.getConnection(url)) {
        server.close();
        assertThat(connection.isValid(5)).isFalse();
        assertThatThrownBy(() -> Sql.rows(connection, "SELECT * FROM t"))
            .isInstanceOf(SQLNonTransientConnectionException.class);
      }
      fails("08001", () -> DriverManager.getConnection(url));
    }
  }

  @Test
  void portThatStaysSilent() throws Exception {
    try (ServerSocket listener = new ServerSocket(0, 1, LOOPBACK.getAddress())) {
      String url = "jdbc:bennu://127.0.0.1:" + listener.getLocalPort() + ";loginTimeout=1";
      assertThat((Throwable) fails("08001", () -> DriverManager.getConnection(url)))
          .isInstanceOf(SQLTimeoutException.class)
          .hasMessageContaining("no answer in 1000 ms");
    }
  }

  @Test
  void portThatAnswersWithGarbage() throws Exception {
    try (ServerSocket listener = new ServerSocket(0, 1, LOOPBACK.getAddress())) {
      CompletableFuture<Void> answered = CompletableFuture.runAsync(() -> {
        try (Socket socket = listener.accept()) {
          socket.getOutputStream().write("HTTP/1.1 400 Bad Request\r\n\r\n".getBytes(UTF_8));
          socket.getInputStream().readAllBytes();
        } catch (IOException e) {
          // The client may reset the connection.
        }
      });
      assertThatThrownBy(() ->
              DriverManager.getConnection("jdbc:bennu://127.0.0.1:" + listener.getLocalPort()))
          .isInstanceOf(SQLNonTransientConnectionException.class)
          .hasMessageContaining("Bennu");
      answered.get();
    }
  }

  @Test
  void folderThatAnotherProcessHasOpen(@TempDir Path folder) throws Exception {
    String url = "jdbc:bennu:file:" + folder;
    try (Connection first = DriverManager.getConnection(url)) {
      Sql.run(first, "CREATE TABLE t (k INTEGER PRIMARY KEY)", "UPSERT INTO t VALUES (1)");
      assertThat(JavaProcess.run(folder, SecondProcess.class.getName(), url))
          .contains("SQLState 55006");
      assertThat(Sql.rows(first, "SELECT k FROM t")).containsExactly("1");
    }
  }

  static final class SecondProcess {
    private SecondProcess() {}

    public static void main(String[] arguments) {
      try {
        DriverManager.getConnection(arguments[0]).close();
      } catch (SQLException e) {
        System.out.println("SQLState " + e.getSQLState());
      }
    }
  }
}
