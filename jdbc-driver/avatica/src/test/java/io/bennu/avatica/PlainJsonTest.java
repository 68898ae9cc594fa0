package io.bennu.avatica;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** What a user of curl sends. */
class PlainJsonTest extends Served {
  private static final String HOST = "Host: localhost:8765";
  private static final String OPEN = "{'request':'openConnection','connectionId':'c'}";

  private Http send(String json, String... headers) throws IOException {
    return Http.send(server.port(), "POST", json.getBytes(UTF_8), headers);
  }

  private JsonNode post(String request, String fields) throws IOException {
    return send("{'request':'" + request + "','connectionId':'c'" + fields + "}", HOST)
        .json();
  }

  private JsonNode firstFrame(String sql, int rows) throws IOException {
    post("openConnection", "");
    post("createStatement", "");
    return post(
            "prepareAndExecute",
            ",'statementId':1,'sql':'" + sql + "','maxRowsInFirstFrame':" + rows)
        .at("/results/0/firstFrame");
  }

  private JsonNode fetch(long offset, int rows) throws IOException {
    return post("fetch", ",'statementId':1,'offset':" + offset + ",'fetchMaxRowCount':" + rows);
  }

  @Test
  void theManualsRequestsWork() throws IOException {
    Matcher request = Pattern.compile("curl .* -d '(.*)'")
        .matcher(Files.readString(Path.of("../../docs/avatica.md")));
    List<JsonNode> answers = new ArrayList<>();
    while (request.find()) {
      Http response =
          send(request.group(1), HOST, "Content-Type: application/x-www-form-urlencoded");
      assertThat(response.status()).as(request.group()).isEqualTo(200);
      answers.add(response.json());
    }
    assertThat(answers.get(2).at("/results/0/firstFrame/rows")).hasToString("[[42]]");
  }

  @Test
  void theRequestMayBeAHeader() throws IOException {
    assertThat(send("", HOST, "request: " + OPEN).json().get("response").asText())
        .isEqualTo("openConnection");
  }

  @Test
  void aRepeatedFetchGetsTheSameRowsAndNoneAreSkipped() throws Exception {
    givenNumbers(6, 1);
    assertThat(firstFrame("SELECT k FROM n ORDER BY k", 2).get("rows")).hasToString("[[1],[2]]");
    assertThat(fetch(2, 2).at("/frame/rows")).hasToString("[[3],[4]]");
    assertThat(fetch(2, 2).at("/frame/rows")).hasToString("[[3],[4]]");
    assertThat(fetch(5, 2).get("sqlState").asText()).isEqualTo("24000");
    assertThat(fetch(0, 2).get("sqlState").asText()).isEqualTo("24000");
    assertThat(fetch(4, 2).get("frame"))
        .hasToString("{\"offset\":4,\"done\":true,\"rows\":[[5],[6]]}");
  }

  @Test
  void framesAreCappedByBytesAndNeverEmpty() throws Exception {
    givenNumbers(400, 10_000);
    JsonNode frame = firstFrame("SELECT * FROM n", -1);
    int rows = frame.get("rows").size();
    while (!frame.get("done").asBoolean()) {
      frame = fetch(rows, -1).get("frame");
      assertThat(frame.get("rows").size()).isBetween(1, 110);
      rows += frame.get("rows").size();
    }
    assertThat(rows).isEqualTo(400);
  }

  @Test
  void theFirstFrameCanHaveMoreThanAHundredRows() throws Exception {
    givenNumbers(3_000, 1);
    assertThat(firstFrame("SELECT k FROM n", 2_000).get("rows")).hasSize(2_000);
  }

  @Test
  void aFailedResultStaysFailed() throws Exception {
    givenNumbers(5_000, 1);
    firstFrame("SELECT 1 / (k - 5000) FROM n", 10);
    assertThat(fetch(10, -1).get("sqlState").asText()).isEqualTo("22012");
    assertThat(fetch(10, -1).get("sqlState").asText()).isEqualTo("22012");
  }

  @Test
  void parametersAreCheckedAndNoSignatureIsRead() throws Exception {
    givenNumbers(0, 1);
    post("openConnection", "");
    post("prepare", ",'sql':'UPSERT INTO n (k) VALUES (?)'");
    String handle =
        ",'statementHandle':{'connectionId':'c','id':1,'signature':{'cursorFactory':{'clazz':'no.Such'}}}";
    Map.of(
            "{'type':'INTEGER','value':4294967297}",
            "22003",
            "null",
            "07001",
            "",
            "07001",
            "7",
            "08P01")
        .forEach((value, state) -> {
          try {
            assertThat(post("execute", handle + ",'parameterValues':[" + value + "]")
                    .get("sqlState")
                    .asText())
                .isEqualTo(state);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
    post("execute", handle + ",'parameterValues':[{'type':'INTEGER','value':7}]");
    assertThat(stored("SELECT k FROM n")).containsExactly("7");
  }

  @Test
  void aClientThatHangsUpStopsItsQueryAndKeepsItsConnection() throws Exception {
    givenNumbers(5_000, 1);
    firstFrame("SELECT 1", 1);
    String endless = "{'request':'prepareAndExecute','connectionId':'c','statementId':1,'sql':"
        + "'SELECT a.k FROM n a, n b, n c WHERE a.k + b.k * c.k < 0'}";
    try (Socket socket = Http.begin(server.port(), "POST", endless.getBytes(UTF_8), HOST)) {
      socket.shutdownOutput();
      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8)).contains("57014");
    }
    assertThat(firstFrame("SELECT 2", 1).get("rows")).hasToString("[[2]]");
  }

  @Test
  void badRequestsAreExplained() throws IOException {
    for (String body : List.of(
        "",
        "{",
        "[]",
        "null",
        "{'request':'nonsense'}",
        "{'request':'openConnection'}",
        "[".repeat(5_000))) {
      Http response = send(body, HOST);
      assertThat(response.status()).isEqualTo(500);
      assertThat(response.json().get("sqlState").asText()).as(body).isEqualTo("08P01");
    }
    post("openConnection", "");
    assertThat(post("openConnection", "").get("sqlState").asText()).isEqualTo("08001");
    assertThat(fetch(0, 1).get("sqlState").asText()).isEqualTo("24000");
  }

  @Test
  void aForeignHostOrOriginIsRefused() throws IOException {
    for (List<String> headers : List.of(
        List.of("Host: example.com"),
        List.of("Host: localhost.example.com:8765"),
        List.of("Accept: */*"),
        List.of(HOST, "Origin: http://example.com"),
        List.of(HOST, "Origin: http://localhost:3000"),
        List.of(HOST, "Origin: null"))) {
      assertThat(send(OPEN, headers.toArray(String[]::new)).status())
          .as("%s", headers)
          .isEqualTo(403);
    }
    assertThat(send(OPEN, HOST, "Origin: http://localhost:8765").status()).isEqualTo(200);
  }

  @Test
  void aDeadClientsScanEndsBeforeAConnectionThatHoldsNothing() throws Exception {
    givenNumbers(10, 1);
    server.close();
    server = AvaticaServer.start(database, 0, Duration.ofSeconds(12));
    String other = "{'connectionId':'other','request':";
    send(other + "'openConnection'}", HOST);
    send(other + "'createStatement'}", HOST);
    firstFrame("SELECT k FROM n", 2);
    while (!stored(
            "SELECT session_id FROM SYSTEM.SESSIONS WHERE open_cursors > 0 AND NOT is_current")
        .isEmpty()) {
      Thread.sleep(50);
    }
    assertThat(fetch(2, 2).get("sqlState").asText()).isEqualTo("08003");
    assertThat(send(other + "'createStatement'}", HOST).status()).isEqualTo(200);
  }

  @Test
  void anIdleConnectionEndsWithoutItsWrites() throws Exception {
    givenNumbers(1, 1);
    server.close();
    server = AvaticaServer.start(database, 0, Duration.ofMillis(200));
    post("openConnection", ",'info':{'Mode':'phoenix'}");
    post("createStatement", "");
    post("prepareAndExecute", ",'statementId':1,'sql':'DELETE FROM n'");
    JsonNode answer;
    do {
      Thread.sleep(400);
      answer = post("createStatement", "");
    } while (!answer.has("sqlState"));
    assertThat(answer.get("sqlState").asText()).isEqualTo("08003");
    assertThat(answer.get("exceptions").toString())
        .contains("org.apache.calcite.avatica.NoSuchConnectionException");
    assertThat(stored("SELECT k FROM n")).containsExactly("1");
  }
}
