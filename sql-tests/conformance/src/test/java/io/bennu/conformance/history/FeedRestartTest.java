package io.bennu.conformance.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.conformance.history.Server.Route;
import io.bennu.engine.TinyEngine;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Not every commit number reaches the disk, so a restart may give one out again. */
class FeedRestartTest {
  @TempDir
  Path folder;

  private Server open() throws SQLException {
    return new Server(TinyEngine.open(folder, () -> 1_000), Route.LARGE_COMMITS);
  }

  @Test
  void aPositionMissesNoChangeAfterARestartThatTheClockDidNotNotice() throws SQLException {
    long position;
    try (Server server = open()) {
      Call.run(server.usual(), "CREATE TABLE t (k INTEGER PRIMARY KEY)");
      Call.run(server.usual(), "UPSERT INTO t VALUES (1), (2)");
      position =
          Long.parseLong(Call.run(server.usual(), "SELECT CHANGE_POSITION('t')").get(0));
    }
    try (Server server = open()) {
      Call.run(server.usual(), "UPSERT INTO t VALUES (3)");

      assertThat(Call.run(server.usual(), "SELECT k FROM TABLE(CHANGES('t', ?))", position))
          .containsExactly("3");
    }
  }
}
