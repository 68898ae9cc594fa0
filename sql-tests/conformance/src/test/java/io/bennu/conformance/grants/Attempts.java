package io.bennu.conformance.grants;

import static io.bennu.conformance.Sql.rows;

import io.bennu.api.Commit;
import io.bennu.api.Lists;
import io.bennu.api.ReadView;
import io.bennu.api.Staging;
import io.bennu.api.Write;
import io.bennu.api.admin.BackupRequest;
import io.bennu.api.admin.CheckRequest;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.BennuException;
import io.bennu.cells.CellStore;
import io.bennu.cells.CellTable;
import io.bennu.cells.Condition;
import io.bennu.cells.Mutation;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Does the operations that docs/grants.md names, as the user. */
final class Attempts {
  /** One that is not a statement. It returns whether it found or did what it names. */
  private record Special(Set<Door> doors, Attempt attempt) {}

  private interface Attempt {
    boolean run(Entrance in) throws SQLException;
  }

  private interface Edit {
    void run(CellTable table) throws SQLException;
  }

  private static final Set<Door> WITH_CELLS =
      EnumSet.of(Door.EMBEDDED, Door.SERVER, Door.THIN, Door.HOSTED, Door.FRONTED);

  private static final Map<String, Special> SPECIAL = Map.ofEntries(
      get("A"),
      get("B"),
      edit("Put into `A`", table -> table.mutate(put("A"))),
      edit("Put into `B`", table -> table.mutate(put("B"))),
      edit(
          "Put into `A`, if a cell of `B` exists",
          table -> table.checkAndMutate(Condition.exists("B", "q"), put("A"))),
      edit("Increment in `A`", table -> table.increment("one", "A", "n", 1)),
      edit(
          "Delete a cell of `A`", table -> table.mutate(Mutation.of("one").deleteColumn("A", "q"))),
      edit("Delete a row", table -> table.mutate(Mutation.of("one").deleteRow())),
      edit("Add a family", table -> table.addFamily("C")),
      only(Door.WIRE, "A bulk load into `t` (`k`, `x`)", Attempts::load),
      only(Door.WIRE, "Back up", in -> in.wire.administer(new BackupRequest.Begin()) != null),
      only(Door.WIRE, "Check the database", in -> in.wire.administer(new CheckRequest()) != null),
      only(Door.CONSOLE, "The console's history of `y` in a row", Attempts::history),
      Map.entry(
          "Cancel another user's session",
          new Special(EnumSet.allOf(Door.class), Attempts::cancel)));

  private Attempts() {}

  static Mutation put(String family) {
    return Mutation.of("one").put(family, "q", "value");
  }

  private static Map.Entry<String, Special> only(Door door, String name, Attempt attempt) {
    return Map.entry(name, new Special(Set.of(door), attempt));
  }

  private static Map.Entry<String, Special> get(String family) {
    Attempt attempt = in -> Lists.any(raw(in).get("one"), cell -> cell.family().equals(family));
    return Map.entry("Get from `" + family + "`", new Special(WITH_CELLS, attempt));
  }

  private static Map.Entry<String, Special> edit(String name, Edit edit) {
    return Map.entry(name, new Special(WITH_CELLS, in -> {
      edit.run(raw(in));
      return true;
    }));
  }

  private static CellTable raw(Entrance in) throws SQLException {
    return in.ann.unwrap(CellStore.class).table("s.r");
  }

  private static boolean load(Entrance in) {
    TableSchema table =
        in.admins.table(new TableName("S", "T"), ReadView.UNBOUNDED).orElseThrow();
    try (Staging staging = in.wire.stage()) {
      staging.add(List.of(HandMade.write(table, Write.Kind.UPSERT, List.of(), "new", 3L)));
      return staging.commit(Commit.CLOCK, null) > 0;
    }
  }

  private static boolean history(Entrance in) throws SQLException {
    Map<String, Object> row = Map.of("schema", "S", "name", "T", "key", List.of("one"));
    return unlessRefused(
        in, same -> in.console.call("history", row).toString().contains("\"Y\""), "42S02");
  }

  private static boolean cancel(Entrance in) throws SQLException {
    try (Connection other = in.connectAsRoot()) {
      String mine = "SELECT session_id FROM SYSTEM.SESSIONS WHERE is_current";
      String cancel = "CANCEL SESSION " + rows(other, mine).get(0);
      return unlessRefused(in, same -> sql(in, cancel), "42704");
    }
  }

  static Set<Door> doorsOf(String operation) {
    Set<Door> doors = EnumSet.copyOf(
        operation.startsWith("`") ? EnumSet.allOf(Door.class) : SPECIAL.get(operation).doors);
    if (operation.matches("(?i).*session.*")) {
      doors.removeIf(Door::isOnCluster); // There the admin's session is another process's.
    }
    return doors;
  }

  /**
   * False if it is refused with 42501, or is a query that finds nothing.
   *
   * @param knowing whether to try the admin's plan for it first
   */
  static boolean isAllowed(String operation, Entrance in, boolean knowing) throws SQLException {
    if (!operation.startsWith("`")) {
      return unlessRefused(in, SPECIAL.get(operation).attempt, "");
    }
    String sql = operation.replace("`", "");
    return (knowing && unlessRefused(in, same -> execute(in.knowing, sql), ""))
        || unlessRefused(in, same -> sql(in, sql), "");
  }

  private static boolean unlessRefused(Entrance in, Attempt attempt, String alsoHidden)
      throws SQLException {
    try {
      return attempt.run(in);
    } catch (SQLException | BennuException e) {
      String state = e instanceof BennuException own
          ? own.error().sqlState()
          : ((SQLException) e).getSQLState();
      if (!state.equals("42501") && !state.equals(alsoHidden)) {
        throw e;
      }
      return false;
    }
  }

  private static boolean sql(Entrance in, String sql) throws SQLException {
    if (in.door == Door.CONSOLE) {
      return !in.console.sql(sql).isEmpty() || !sql.startsWith("SELECT");
    }
    return execute(in.ann, sql);
  }

  private static boolean execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return !statement.execute(sql) || !rows(statement.getResultSet()).isEmpty();
    }
  }
}
