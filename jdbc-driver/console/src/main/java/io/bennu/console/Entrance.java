package io.bennu.console;

import static java.util.Objects.requireNonNullElse;

import io.bennu.api.access.Login;
import io.bennu.api.error.SqlError;
import io.bennu.avatica.http.Request;
import io.bennu.avatica.http.Response;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Logs browsers in and out, and tells whose a request is. That takes both of a visit's secrets. No
 * script can read the cookie, but the browser also sends it to the host's other ports. No other
 * origin can read the token or send its header, which stops forged requests.
 */
final class Entrance {
  private static final String TOKEN_HEADER = "X-Bennu-Token";

  record Credentials(
      @Nullable String user,
      @Nullable String password,
      @Nullable String tenant,
      @Nullable String zone) {
    @Override
    public String toString() {
      return "Credentials";
    }
  }

  record Session(String token, String user, String tenant) {
    static Session of(Visit visit) {
      return new Session(visit.token(), visit.user(), visit.tenant());
    }
  }

  /** @param session the browser's, if it has one */
  record Start(boolean loginNeeded, @Nullable Session session) {}

  private final Visits visits;
  private final int port;

  Entrance(Visits visits, int port) {
    this.visits = visits;
    this.port = port;
  }

  Response start(Request request) {
    return Json.ok(
        new Start(visits.needLogin(), find(request, false).map(Session::of).orElse(null)));
  }

  Response logIn(Request request) throws SQLException {
    Credentials given = Json.read(request, Credentials.class);
    Login login = new Login(
        requireNonNullElse(given.user(), ""),
        requireNonNullElse(given.password(), ""),
        requireNonNullElse(given.tenant(), ""),
        request.client());
    Visit visit = visits.begin(login, zone(given.zone()));
    if (!visit.user().isEmpty()) {
      request.trustHost();
    }
    return withCookie(Json.ok(Session.of(visit)), request, visit.cookie());
  }

  /** A browser may know a zone that is newer than the JVM. */
  private static ZoneId zone(@Nullable String name) {
    try {
      return name == null ? ZoneId.systemDefault() : ZoneId.of(name);
    } catch (DateTimeException e) {
      return ZoneId.systemDefault();
    }
  }

  Response logOut(Visit visit, Request request) {
    visits.end(visit);
    return withCookie(Json.ok(Map.of()), request, "; Max-Age=0");
  }

  /** @param isActivity whether the request keeps its visit from being idle */
  Visit require(Request request, boolean isActivity) {
    return find(request, isActivity)
        .orElseThrow(() -> SqlError.LOGIN_FAILED.with("The session has ended. Log in again."));
  }

  private Optional<Visit> find(Request request, boolean isActivity) {
    String start = cookieStart(request);
    List<String> cookies = Arrays.stream(request.header("Cookie").split(";", -1))
        .map(String::strip)
        .filter(pair -> pair.startsWith(start))
        .map(pair -> pair.substring(start.length()))
        .toList();
    return visits.find(cookies, request.header(TOKEN_HEADER), isActivity);
  }

  private Response withCookie(Response response, Request request, String value) {
    return response.header(
        "Set-Cookie",
        cookieStart(request) + value + "; Path=/; HttpOnly; SameSite=Strict"
            + (request.isSecure() ? "; Secure" : ""));
  }

  /** With the prefix, a browser takes the cookie only from this very host, over TLS. */
  private String cookieStart(Request request) {
    return (request.isSecure() ? "__Host-" : "") + "bennu-" + port + "=";
  }
}
