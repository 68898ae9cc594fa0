package io.bennu.conformance.history;

import io.bennu.conformance.history.Server.Route;
import io.bennu.engine.TinyEngine;
import io.bennu.engine.compaction.Depth;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;

/**
 * The database under test, and its twin, which gets the same writes but is never compacted or
 * restarted. Where the model leaves a choice, the two must still agree.
 */
final class Run implements AutoCloseable {
  private static final String TOO_OLD = "72000";
  private static final long[] PAUSES = {1, 1, 1, 2, 3, 5, 9, 10, 29, 30, 60, 150, 400, 1_000};

  final Clock clock;
  final Route route;
  private final List<String> log = new ArrayList<>();
  private final Map<String, Integer> tally;
  private final Subject subject;

  private final Server twin;
  private Server tested;

  /** @param tally counts how often each kind of call was answered and refused */
  Run(Subject subject, Route route, Map<String, Integer> tally) throws SQLException {
    this.subject = subject;
    this.clock = new Clock(subject::setTime);
    this.route = route;
    this.tally = tally;
    tested = new Server(subject, route);
    twin = new Server(TinyEngine.inMemory(clock::now), Route.EMBEDDED);
  }

  static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  void pause(Random random) {
    // Background compaction takes up small gains only after ten quiet minutes.
    clock.advance(random.nextInt(50) == 0 ? 700_000 : PAUSES[random.nextInt(PAUSES.length)]);
  }

  void compact(Random random) throws SQLException {
    int kind = random.nextInt(5);
    if (kind < 2) {
      Depth depth = kind == 0 ? Depth.MINOR : Depth.MERGE;
      log(depth + " compaction");
      subject.compactAll(depth);
    } else if (kind == 2) {
      sweep();
    } else {
      ask("", false, Call.sql("COMPACT TABLE t"));
    }
  }

  void sweep() {
    log("sweep");
    subject.sweep();
  }

  Connection connect() throws SQLException {
    return tested.connect(Map.of());
  }

  void restart() throws SQLException {
    log("restart");
    clock.advance(subject.restart(tested.usual(), tested::close) - clock.now());
    tested = new Server(subject, route);
  }

  /** Asks the tested database alone. Empty if it refuses. */
  Optional<List<String>> ask(String kind, boolean mayRefuse, Call call) throws SQLException {
    log(call.text());
    Optional<List<String>> answer = attempt(tested, mayRefuse, call);
    if (answer.isEmpty()) {
      log("  refused");
    }
    if (!kind.isEmpty()) {
      tally.merge(kind + (answer.isEmpty() ? " refused" : " answered"), 1, Integer::sum);
    }
    return answer;
  }

  private static Optional<List<String>> attempt(Server server, boolean mayRefuse, Call call)
      throws SQLException {
    try {
      return Optional.of(call.work().on(server));
    } catch (SQLException e) {
      if (mayRefuse && TOO_OLD.equals(e.getSQLState())) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** Asks both databases, unless the tested one refuses. */
  Optional<List<String>> askBoth(String kind, boolean mayRefuse, Call call) throws SQLException {
    Optional<List<String>> answer = ask(kind, mayRefuse, call);
    if (answer.isPresent()) {
      log("  against the twin");
      attempt(twin, mayRefuse, call).ifPresent(rows -> Bounds.exactly(rows).check(answer.get()));
      log.remove(log.size() - 1);
    }
    return answer;
  }

  List<String> write(Call call) throws SQLException {
    return askBoth("", false, call).orElseThrow();
  }

  /** Requires exactly these rows, in any order. */
  void expect(String kind, boolean mayRefuse, Call call, List<String> expected)
      throws SQLException {
    ask(kind, mayRefuse, call).ifPresent(Bounds.exactly(expected)::check);
  }

  private void log(String line) {
    log.add("at " + clock.now() + ": " + line);
  }

  List<String> log() {
    return log;
  }

  @Override
  public void close() throws SQLException {
    tested.close();
    twin.close();
    subject.close();
  }
}
