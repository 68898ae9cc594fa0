package io.bennu.conformance.console;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Makes the calls that the console's page makes, as one browser. A refusal is an SQLException. */
public final class ConsoleClient implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final String url;
  final String setCookie;
  final String cookie;
  final String token;

  /** Logs in at {@link io.bennu.console.ConsoleServer#url}. */
  public ConsoleClient(String url, String user, String password) throws SQLException {
    this.url = url;
    HttpResponse<String> reply =
        send(post(url, "login", Map.of("user", user, "password", password)));
    token = checked(parse(reply)).get("token").asText();
    setCookie = reply.headers().firstValue("Set-Cookie").orElseThrow();
    cookie = setCookie.substring(0, setCookie.indexOf(';'));
  }

  /** Runs a script in the editor, and gives the last statement's rows as text. */
  public List<List<String>> sql(String script) throws SQLException {
    JsonNode results = call("sql", Map.of("sql", script)).get("results");
    return rows(results.path(results.size() - 1).path("grid"));
  }

  /**
   * The call {@code tables} takes a search. The calls {@code table}, {@code rows}, {@code history}
   * and {@code heat} take a schema and a name, and some a key (a list of texts) or asOf (epoch
   * milliseconds).
   */
  public JsonNode call(String name, Map<String, ?> body) throws SQLException {
    return checked(parse(send(request(name, body))));
  }

  public static List<List<String>> rows(JsonNode grid) {
    List<List<String>> rows = new ArrayList<>();
    for (JsonNode row : grid.path("rows")) {
      List<String> values = new ArrayList<>();
      row.forEach(value -> values.add(value.textValue()));
      rows.add(values);
    }
    return rows;
  }

  HttpRequest.Builder request(String name, Map<String, ?> body) {
    return post(url, name, body).header("Cookie", cookie).header("X-Bennu-Token", token);
  }

  /** With neither the cookie nor the token. */
  static HttpRequest.Builder post(String url, String name, Map<String, ?> body) {
    return HttpRequest.newBuilder(URI.create(url + "/api/" + name))
        .header("Content-Type", "application/json")
        .POST(HttpRequest.BodyPublishers.ofString(JSON.valueToTree(body).toString()));
  }

  static HttpResponse<String> send(HttpRequest.Builder request) {
    return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
  }

  private static JsonNode parse(HttpResponse<String> reply) {
    try {
      return JSON.readTree(reply.body());
    } catch (IOException e) {
      throw new UncheckedIOException(reply.statusCode() + " " + reply.body(), e);
    }
  }

  private static JsonNode checked(JsonNode reply) throws SQLException {
    JsonNode error = reply.get("error");
    if (error != null) {
      throw new SQLException(
          error.get("message").asText(), error.get("sqlState").asText());
    }
    return reply;
  }

  /** Logs out, unless the session has ended. */
  @Override
  public void close() {
    send(request("logout", Map.of()));
  }
}
