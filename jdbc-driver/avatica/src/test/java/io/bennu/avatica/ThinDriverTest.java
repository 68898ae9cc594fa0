package io.bennu.avatica;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.api.Store;
import io.bennu.avatica.thin.Call;
import io.bennu.avatica.thin.ThinProvider;
import io.bennu.jdbc.session.Backend;
import io.bennu.jdbc.session.Compiled;
import io.bennu.jdbc.session.Parameters;
import io.bennu.jdbc.session.Rows;
import io.bennu.jdbc.session.Session;
import io.bennu.jdbc.session.SessionOptions;
import java.net.InetAddress;
import java.net.Socket;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What is peculiar to the thin driver. The conformance tests cover the rest. */
class ThinDriverTest extends Served {
  @Test
  void isValidAsksTheServerAndALostWriteIsNotSentAgain() throws SQLException {
    givenNumbers(1, 1);
    try (Connection reader = thin();
        Connection writer = thin()) {
      PreparedStatement delete = writer.prepareStatement("DELETE FROM n");
      assertThat(reader.isValid(10)).isTrue();
      server.close();
      server = AvaticaServer.start(database, server.port());
      assertThat(reader.isValid(10)).isFalse();
      fails("08006", () -> rows(reader, "SELECT * FROM n"));
      fails("08007", delete::executeUpdate);
    }
    assertThat(stored("SELECT k FROM n")).containsExactly("1");
  }

  @Test
  void aStatementThatTheServerForgotKeepsItsSchema() throws SQLException {
    given(
        "CREATE TABLE a.t (k INTEGER PRIMARY KEY)",
        "CREATE TABLE b.t (k INTEGER PRIMARY KEY)",
        "UPSERT INTO a.t VALUES (1)");
    try (Connection connection = thin()) {
      run(connection, "USE a");
      assertThat(connection.getSchema()).isEqualTo("A");
      PreparedStatement query = connection.prepareStatement("SELECT k FROM t");
      connection.setSchema("B");
      for (int i = 0; i < 300; i++) {
        connection.prepareStatement("SELECT k FROM t WHERE k = " + i).close();
      }
      assertThat(rows(query.executeQuery())).containsExactly("1");
      assertThat(connection.getSchema()).isEqualTo("B");
    }
  }

  @Test
  void resultsOfManyFramesCanBeInterleavedAndAFailureComesAfterItsRows() throws SQLException {
    givenNumbers(10_000, 100);
    try (Connection connection = thin()) {
      ResultSet first = connection.createStatement().executeQuery("SELECT * FROM n ORDER BY k");
      ResultSet second =
          connection.createStatement().executeQuery("SELECT v, 1 / (k - 10000) FROM n");
      for (int key = 1; key <= 5_000; key++) {
        assertThat(first.next() && second.next()).isTrue();
        assertThat(first.getInt(1)).isEqualTo(key);
      }
      fails("22012", () -> rows(second));
      assertThat(rows(first)).hasSize(5_000);
    }
  }

  @Test
  void aFunctionThatAnotherDriverDefinedIsNotRun() throws SQLException {
    try (Store store = database.connect();
        Session session =
            new Session(store, new SessionOptions(Long.MAX_VALUE, false, "", false, null))) {
      for (String sql : List.of(
          "CREATE FUNCTION size_of(INTEGER) RETURNS INTEGER AS 'java.lang.Math.abs'",
          "CREATE VIEW sizes AS SELECT size_of(-1) AS s")) {
        session.updateAll(List.of(sql), count -> {}, session.newInterrupter());
      }
      // Its plan is now in the cache that a database's sessions share.
      session.prepare("SELECT * FROM sizes", null);
    }
    fails("42501", () -> stored("SELECT * FROM sizes"));
    fails("42501", () -> stored("SELECT size_of(-2)"));
  }

  @Test
  void theServerSortsOnlyForTheRowsThatWillBeRead() throws SQLException {
    givenNumbers(50, 1);
    try (Backend session =
        new ThinProvider().connect("avatica:" + address(), Map.of(), Duration.ofSeconds(30))) {
      Compiled sorted = session.prepare("SELECT k FROM n ORDER BY v DESC, k", null);
      for (int maxRows : new int[] {3, 0}) {
        sorted.setMaxRows(maxRows);
        try (Rows sent = session.query(sorted, Parameters.NONE, session.newInterrupter())) {
          assertThat(sent.next().rowCount()).isEqualTo(maxRows == 0 ? 50 : maxRows);
        }
      }
    }
  }

  @Test
  void theQueryOfAClientThatHasDiedIsStopped() throws Exception {
    givenNumbers(5_000, 1);
    Call.Text endless =
        new Call.Text("SELECT a.k FROM n a, n b, n c WHERE a.k + b.k * c.k < 0", "", null);
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
      for (Call call : List.of(
          new Call.Open("key", Map.of(), "UTC"), new Call.Run(endless, true, 1, List.of(), 0, 0))) {
        byte[] body = Call.CODEC.toBytes(call);
        String head = "POST / HTTP/1.1\r\nHost: localhost\r\nContent-Type: " + Call.CONTENT_TYPE
            + "\r\nContent-Length: " + body.length + "\r\n\r\n";
        socket.getOutputStream().write(head.getBytes(UTF_8));
        socket.getOutputStream().write(body);
      }
      socket.shutdownOutput();
      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
          .containsAnyOf("CANCELLED", "CONNECTION_CLOSED");
    }
  }

  @Test
  void badAddressesAreExplained() throws SQLException {
    String own = "127.0.0.1:" + server.port();
    for (String address : List.of("", own, "ftp://" + own, "http://me:secret@" + own)) {
      assertThatThrownBy(() -> DriverManager.getConnection("jdbc:bennu:avatica:" + address))
          .hasMessageContaining("jdbc:bennu:avatica:http://HOST:PORT")
          .hasMessageNotContaining("secret");
    }
    assertThatThrownBy(() -> AvaticaServer.start(database, server.port()))
        .hasMessageContaining("Choose another");
    server.close();
    fails("08001", this::thin);
  }
}
