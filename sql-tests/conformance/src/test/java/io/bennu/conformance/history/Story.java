package io.bennu.conformance.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.cells.CellStore;
import io.bennu.cells.CellTable;
import io.bennu.cells.Family;
import io.bennu.cells.Mutation;
import io.bennu.cells.Read;
import io.bennu.conformance.history.Server.Route;
import io.bennu.engine.TinyEngine;
import io.bennu.engine.compaction.Depth;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A short history that is told by hand, on a clock that starts at 1000. Every answer must be the
 * same from a database that is compacted on request and from a twin that never is.
 */
final class Story implements AutoCloseable {
  private final AtomicLong now = new AtomicLong(1_000);
  private final Subject subject;
  private final Server compacted;
  private final Server twin = new Server(TinyEngine.inMemory(now::get), Route.EMBEDDED);

  Story(Subject subject) throws SQLException {
    this.subject = subject;
    subject.setTime(now.get());
    compacted = new Server(subject, Route.EMBEDDED);
  }

  Story at(long millis) {
    now.set(millis);
    subject.setTime(millis);
    return this;
  }

  Story sql(String... statements) throws SQLException {
    for (String statement : statements) {
      ask(Call.sql(statement));
    }
    return this;
  }

  Story atScn(long scn, String statement) throws SQLException {
    ask(Call.atScn(scn, statement));
    return this;
  }

  Story compact() {
    subject.compactAll(Depth.MAJOR);
    return this;
  }

  /** Fails if the background would never be done. */
  Story sweep() {
    subject.sweep();
    return this;
  }

  Story createRaw(Family family) throws SQLException {
    ask(new Call("", server -> {
      server.usual().unwrap(CellStore.class).createTable("t", family);
      return List.of();
    }));
    return this;
  }

  Story mutate(Mutation mutation) throws SQLException {
    ask(new Call("", server -> List.of("" + table(server).mutate(mutation))));
    return this;
  }

  /** Each as {@code value@timestamp}. */
  List<String> cells(Read read) throws SQLException {
    return ask(new Call(
        "",
        server -> table(server).get(read).stream()
            .map(cell -> cell.value().toText() + "@" + cell.timestamp())
            .toList()));
  }

  List<String> rows(String query) throws SQLException {
    return ask(Call.sql(query));
  }

  List<String> ask(Call call) throws SQLException {
    List<String> answer = call.work().on(compacted);
    assertThat(call.work().on(twin)).as("the twin's answer").isEqualTo(answer);
    return answer;
  }

  private static CellTable table(Server server) throws SQLException {
    return server.usual().unwrap(CellStore.class).table("t");
  }

  @Override
  public void close() throws SQLException {
    compacted.close();
    twin.close();
    subject.close();
  }
}
