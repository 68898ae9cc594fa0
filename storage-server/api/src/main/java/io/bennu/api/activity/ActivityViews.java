package io.bennu.api.activity;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.bennu.api.access.Caller;
import io.bennu.api.error.SqlError;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The sessions and statements that one session may see, and so also stop: its user's, or anyone's
 * if that is an admin. A session with a tenant sees only that tenant's.
 */
public final class ActivityViews {
  private final TrackedSession viewer;
  private final Sessions sessions;
  private final boolean admin;

  public ActivityViews(TrackedSession viewer) {
    this.viewer = viewer;
    this.sessions = viewer.sessions;
    this.admin = viewer.caller.rights().isAdmin();
  }

  private boolean sees(long userId, String tenant) {
    Caller own = viewer.caller;
    return (admin || userId == own.id())
        && (own.tenant().isEmpty() || own.tenant().equals(tenant));
  }

  private boolean sees(TrackedSession session) {
    return sees(session.caller.id(), session.caller.tenant());
  }

  private Stream<TrackedSession> seen() {
    return sessions.all().stream().filter(this::sees);
  }

  public List<List<@Nullable Object>> sessions() {
    return seen().map(this::row).toList();
  }

  private List<@Nullable Object> row(TrackedSession session) {
    TrackedSession.Handle store = requireNonNull(session.handle);
    Long queryId = session.queryId();
    boolean inTransaction = session.inTransaction;
    return row(
        session.id,
        session.equals(viewer),
        session.caller.user(),
        session.caller.tenant(),
        session.caller.client(),
        session.application,
        CoarseClock.instantOf(session.connected),
        queryId,
        queryId == null ? CoarseClock.millisSince(session.lastWorked) : 0,
        inTransaction,
        inTransaction ? CoarseClock.instantOf(session.transactionStarted) : null,
        (long) store.openCursors(),
        (long) store.openSnapshots(),
        session.statements);
  }

  public List<List<@Nullable Object>> queries() {
    return seen()
        .flatMap(session -> session.unfinished().stream()
            .map(statement -> row(
                statement.id(),
                session.id,
                session.caller.user(),
                session.caller.tenant(),
                statement.state(),
                statement.started(),
                statement.millis(),
                statement.sql())))
        .toList();
  }

  public List<List<@Nullable Object>> slowQueries() {
    return sessions.slow().stream()
        .filter(query -> sees(query.userId(), query.tenant()))
        .map(query -> row(
            query.sessionId(),
            query.user(),
            query.tenant(),
            query.client(),
            query.application(),
            query.started(),
            query.millis(),
            query.sqlState(),
            query.sql()))
        .toList();
  }

  /** Half of a surrogate pair in one session's text must not fail the view for all. */
  private static List<@Nullable Object> row(@Nullable Object... values) {
    List<@Nullable Object> row = new ArrayList<>(values.length);
    for (Object value : values) {
      row.add(
          value instanceof String text
              ? text.isEmpty() ? null : new String(text.getBytes(UTF_8), UTF_8)
              : value);
    }
    return row;
  }

  /** One that may not be seen is reported like one that has ended. */
  public void cancelQuery(long id) {
    TrackedSession session = sessions.find(id / TrackedSession.QUERY_NUMBERS);
    if (session == null || !sees(session) || !session.cancelQuery(id)) {
      throw SqlError.UNKNOWN_ACTIVITY.with(
          "No query " + id + " is running. SYSTEM.QUERIES has the QUERY_ID of those that are.");
    }
  }

  public void cancelSession(long id) {
    TrackedSession session = sessions.find(id);
    if (session == null || !sees(session)) {
      throw SqlError.UNKNOWN_ACTIVITY.with(
          "No session " + id + " is open. SYSTEM.SESSIONS has the SESSION_ID of those that are.");
    }
    session.cancel();
  }
}
