package io.bennu.avatica;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.sql.SQLException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a host can do to a database with users, before it has logged in. */
class StrangersTest extends Served {
  private static final String HOST = "Host: localhost";
  private static final String OPEN = """
      {"request":"openConnection","connectionId":"a-name-that-nobody-guesses",
       "info":{"user":"ann","password":"hush"}}""";
  private static final String CREATE = """
      {"request":"createStatement","connectionId":"a-name-that-nobody-guesses"}""";

  @BeforeEach
  void addUserAndForgetThisHost() throws SQLException {
    given("CREATE USER ann PASSWORD 'hush' ADMIN");
    server.close();
    server = AvaticaServer.start(database, 0);
  }

  @Test
  void largeBodiesWaitForALogIn() throws IOException {
    String padding = " ".repeat(100_000);
    assertThat(post(OPEN + padding).json().get("errorMessage").asText()).contains("16 KB");

    assertThat(post(OPEN).status()).isEqualTo(200);
    assertThat(post(CREATE + padding).status()).isEqualTo(200);
  }

  @Test
  void aLargeRequestFromAnotherOriginHearsWhy() throws IOException {
    assertThat(Http.send(server.port(), "POST", new byte[300_000], HOST, "Origin: null")
            .status())
        .isEqualTo(403);
  }

  @Test
  void headsAndTrailersAreSmall() throws IOException {
    String lines = ("A: " + "a".repeat(1_000) + "\r\n").repeat(17);
    String start = "POST / HTTP/1.1\r\n" + HOST + "\r\n";

    assertThat(answerTo(start + lines)).contains(" 431 ");
    assertThat(answerTo(start + "Transfer-Encoding: chunked\r\n\r\n0\r\n" + lines + lines))
        .doesNotContain("Avatica request");
    post(OPEN);
    assertThat(answerTo(start + lines + "\r\n")).contains("Avatica request");
  }

  @Test
  void noErrorQuotesAPassword() throws IOException {
    for (String body : new String[] {
      OPEN.replace("\"hush\"", "hush"), OPEN.replaceFirst("\\{\"user.*", "\"password=hush\"}")
    }) {
      assertThat(new String(post(body).body(), UTF_8)).contains("JSON").doesNotContain("hush");
    }
    assertThat(answerTo("POST /?password=a&hush HTTP/1.1\r\n" + HOST + "\r\nContent-Length: "
            + OPEN.length() + "\r\n\r\n" + OPEN))
        .contains("percent-encoded")
        .doesNotContain("hush");
  }

  private Http post(String body) throws IOException {
    return Http.send(server.port(), "POST", body.getBytes(UTF_8), HOST);
  }

  /** Empty if the server hangs up without one. */
  private String answerTo(String request) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
      socket.getOutputStream().write(request.getBytes(UTF_8));
      socket.shutdownOutput();
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }
}
