package io.bennu.console;

import static java.util.Objects.requireNonNullElse;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.avatica.http.Handler;
import io.bennu.avatica.http.Request;
import io.bennu.avatica.http.Response;
import java.sql.SQLException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The JSON calls. Each but the first two needs a visit, by the rules of {@link Entrance}. */
final class Api implements Handler {
  static final String PATH = "/api/";

  record Run(@Nullable String sql, boolean explain) {}

  record Search(@Nullable String search) {}

  private interface Look {
    Object at(Line line, Target target) throws SQLException;
  }

  private final Visits visits;
  private final Entrance entrance;

  Api(Visits visits, int port) {
    this.visits = visits;
    entrance = new Entrance(visits, port);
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
        return entrance.start(request);
      } else if (call.equals("login")) {
        return entrance.logIn(request);
      }
      // A heat map refreshes by itself, also when nobody is there.
      visit = entrance.require(request, !call.equals("heat"));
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
      case "ping" -> Json.ok(Map.of());
      case "logout" -> entrance.logOut(visit, request);
      case "cancel" -> {
        visit.editor().cancel();
        yield Json.ok(Map.of());
      }
      case "sql" -> Json.ok(run(visit, request));
      case "recent" -> Json.ok(visit.recent().newestFirst());
      case "tables" -> {
        String search = requireNonNullElse(Json.read(request, Search.class).search(), "");
        yield Json.ok(visit.browser().use(request, line -> Schemas.list(line, search)));
      }
      case "table" -> browse(visit, request, Schemas::describe);
      case "rows" -> browse(visit, request, TableRows::page);
      case "history" -> browse(visit, request, RowHistory::read);
      case "heat" -> browse(visit, request, HeatMap::read);
      case "spots" -> Json.ok(visit.browser().use(request, HeatMap::allSpots));
      default -> refusal(404, "There is no such call. Reload the page.");
    };
  }

  private Editor.Outcome run(Visit visit, Request request) throws SQLException {
    Run run = Json.read(request, Run.class);
    Script script = Script.of(requireNonNullElse(run.sql(), ""));
    if (!run.explain()) {
      visit.recent().add(script.text());
    }
    Editor.Outcome outcome =
        visit.editor().use(request, line -> Editor.run(line, script, run.explain()));
    if (outcome.error() != null && outcome.error().endsVisit()) {
      visits.end(visit);
    }
    return outcome;
  }

  private static Response browse(Visit visit, Request request, Look look) throws SQLException {
    Target target = Json.read(request, Target.class);
    return Json.ok(visit.browser().use(request, line -> look.at(line, target)));
  }

  private static Response refusal(int status, String message) {
    return Json.reply(
        status, Map.of("error", new Failure(SqlError.PROTOCOL_VIOLATION.sqlState(), message)));
  }
}
