package io.bennu.console;

import static java.util.Objects.requireNonNullElse;

import io.bennu.api.access.Login;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.avatica.http.Handler;
import io.bennu.avatica.http.Request;
import io.bennu.avatica.http.Response;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The JSON calls. Each but the log-in needs both of a visit's secrets. No script can read the
 * cookie, but the browser also sends it to the host's other ports. No other origin can read the
 * token or send its header, which stops forged requests.
 */
final class Api implements Handler {
  static final String PATH = "/api/";
  static final String TOKEN_HEADER = "X-Bennu-Token";

  record Credentials(
      @Nullable String user,
      @Nullable String password,
      @Nullable String zone) {
    @Override
    public String toString() {
      return "Credentials";
    }
  }

  record Script(@Nullable String sql) {}

  record Search(@Nullable String search) {}

  private final Visits visits;
  private final String cookieName;

  Api(Visits visits, int port) {
    this.visits = visits;
    cookieName = "bennu-" + port;
  }

  @Override
  public Response answer(Request request) {
    if (!request.method().equals("POST")) {
      return refusal(405, "Use POST.").header("Allow", "POST");
    } else if (!request.header("Content-Type").startsWith(Json.TYPE)) {
      // A form cannot send this type.
      return refusal(415, "Send " + Json.TYPE + ".");
    }
    String call = request.path().substring(PATH.length());
    Visit visit = null;
    Failure failure;
    try {
      if (call.equals("start")) {
        return Json.reply(200, Map.of("loginNeeded", visits.needLogin()));
      } else if (call.equals("login")) {
        return logIn(request);
      }
      visit = visits.find(cookies(request), request.header(TOKEN_HEADER));
      return answer(call, visit, request);
    } catch (BennuException e) {
      failure = Failure.of(e);
    } catch (SQLException e) {
      failure = Failure.of(e);
    }
    if (visit != null && failure.endsVisit()) {
      visits.end(visit);
    }
    return Json.reply(failure.httpStatus(), Map.of("error", failure));
  }

  private Response answer(String call, Visit visit, Request request) throws SQLException {
    return switch (call) {
      case "session" -> ok(Map.of("user", visit.user()));
      case "logout" -> {
        visits.end(visit);
        yield withCookie(ok(Map.of()), request, "; Max-Age=0");
      }
      case "cancel" -> {
        visit.editor().cancel();
        yield ok(Map.of());
      }
      case "sql" -> {
        String sql = requireNonNullElse(Json.read(request, Script.class).sql(), "");
        yield ok(visit.editor().use(request, line -> Scripts.run(line, sql)));
      }
      case "tables" -> {
        String search = requireNonNullElse(Json.read(request, Search.class).search(), "");
        yield ok(visit.browser().use(request, line -> Schemas.list(line, search)));
      }
      case "table" -> browse(visit, request, Schemas::describe);
      case "rows" -> browse(visit, request, TableRows::page);
      case "history" -> browse(visit, request, RowHistory::read);
      case "heat" -> browse(visit, request, HeatMap::read);
      default -> refusal(404, "There is no such call. Reload the page.");
    };
  }

  private interface Look {
    Object at(Line line, Target target) throws SQLException;
  }

  private static Response browse(Visit visit, Request request, Look look) throws SQLException {
    Target target = Json.read(request, Target.class);
    return ok(visit.browser().use(request, line -> look.at(line, target)));
  }

  private Response logIn(Request request) throws SQLException {
    Credentials given = Json.read(request, Credentials.class);
    Login login = new Login(
        requireNonNullElse(given.user(), ""),
        requireNonNullElse(given.password(), ""),
        "",
        request.client());
    Visit visit = visits.begin(login, zone(given.zone()));
    return withCookie(
        ok(Map.of("token", visit.token(), "user", visit.user())), request, visit.cookie());
  }

  /** A browser may know a zone that is newer than the JVM. */
  private static ZoneId zone(@Nullable String name) {
    try {
      return name == null ? ZoneId.systemDefault() : ZoneId.of(name);
    } catch (DateTimeException e) {
      return ZoneId.systemDefault();
    }
  }

  private Response withCookie(Response response, Request request, String value) {
    return response.header(
        "Set-Cookie",
        cookieName + "=" + value + "; Path=/; HttpOnly; SameSite=Strict"
            + (request.isSecure() ? "; Secure" : ""));
  }

  private List<String> cookies(Request request) {
    return Arrays.stream(request.header("Cookie").split(";", -1))
        .map(String::strip)
        .filter(pair -> pair.startsWith(cookieName + "="))
        .map(pair -> pair.substring(cookieName.length() + 1))
        .toList();
  }

  private static Response ok(Object value) {
    return Json.reply(200, value);
  }

  private static Response refusal(int status, String message) {
    return Json.reply(
        status, Map.of("error", new Failure(SqlError.PROTOCOL_VIOLATION.sqlState(), message)));
  }
}
