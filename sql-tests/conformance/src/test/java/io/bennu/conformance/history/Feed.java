package io.bennu.conformance.history;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;

/** A consumer of the change feed, and the changes that it has yet to see. */
final class Feed {
  /** An image is null if the row is not there. A TRUNCATE has no key. */
  private record Change(
      Stamp commit, Key key, Map<Column, String> before, Map<Column, String> after) {
    String text(List<Column> columns) {
      String operation = key == null
          ? "TRUNCATE"
          : before == null ? "INSERT" : after == null ? "DELETE" : "UPDATE";
      return operation + "|" + commit.time() + "|" + (key == null ? "null|null" : key)
          + columns.stream()
              .map(column -> "|" + value(before, column) + "|" + value(after, column))
              .collect(joining());
    }

    private static String value(Map<Column, String> image, Column column) {
      return image == null ? null : image.get(column);
    }
  }

  private final Run run;
  private final TableModel table;
  private final List<Change> unseen = new ArrayList<>();

  /** The commits after the position that wrote to the table, even if they changed nothing. */
  private final List<Stamp> commits = new ArrayList<>();

  private long position;
  private long releasedCommit;
  private long droppedCommit;

  Feed(Run run, TableModel table) {
    this.run = run;
    this.table = table;
  }

  /** Call once the model has the commit's writes. */
  void committed(Stamp commit, Collection<Key> keys) {
    Map<Key, RowVersion> before =
        table.life().rows(write -> write.stamp().commit() < commit.commit(), commit.time());
    Map<Key, RowVersion> after = table.present();
    for (Key key : keys) {
      if (before.containsKey(key) || after.containsKey(key)) {
        unseen.add(
            new Change(commit, key, image(before.get(key), commit), image(after.get(key), commit)));
      }
    }
    commits.add(commit);
  }

  private static Map<Column, String> image(RowVersion row, Stamp commit) {
    return row == null ? null : row.values(commit.time());
  }

  void truncated(Stamp commit) {
    unseen.add(new Change(commit, null, null, null));
    commits.add(commit);
  }

  void age(Rules rules) {
    for (Stamp commit : commits) {
      if (run.clock.now() - commit.time() >= rules.shortestHistory()) {
        releasedCommit = Math.max(releasedCommit, commit.commit());
      }
    }
  }

  void compacted() {
    droppedCommit = releasedCommit;
  }

  /** Reads a page, which may end inside a commit. A commit's changes come in any order. */
  void read(Random random) throws SQLException {
    int limit = Run.pick(random, List.of(2, 7, 1_000));
    List<Column> columns = table.declared();
    Optional<List<String>> page = run.ask(
        "feed",
        commits.stream().anyMatch(commit -> commit.commit() <= droppedCommit),
        Call.sql(
            "SELECT _position, _operation, _commit_time, k, j"
                + columns.stream()
                    .map(column -> ", old_" + column.name() + ", new_" + column.name())
                    .collect(joining())
                + " FROM TABLE(CHANGES('t', ?)) ORDER BY _position LIMIT " + limit,
            position));
    if (page.isEmpty()) {
      skipToEnd();
      return;
    }
    assertThat(page.get())
        .as("a page of %s", unseen.stream().map(change -> change.text(columns)).toList())
        .hasSize(Math.min(limit, unseen.size()));
    for (String row : page.get()) {
      String[] parts = row.split("\\|", 2);
      assertThat(Long.parseLong(parts[0])).isGreaterThan(position);
      position = Long.parseLong(parts[0]);
      Stamp commit = unseen.get(0).commit;
      List<String> due = unseen.stream()
          .filter(change -> change.commit.equals(commit))
          .map(change -> change.text(columns))
          .toList();
      assertThat(parts[1]).isIn(due);
      unseen.remove(due.indexOf(parts[1]));
      commits.removeIf(earlier -> earlier.commit() < commit.commit());
    }
  }

  void skipToEnd() throws SQLException {
    position = Long.parseLong(run.ask("", false, Call.sql("SELECT CHANGE_POSITION('t')"))
        .orElseThrow()
        .get(0));
    unseen.clear();
    commits.clear();
  }
}
