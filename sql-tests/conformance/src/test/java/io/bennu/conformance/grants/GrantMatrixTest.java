package io.bennu.conformance.grants;

import static io.bennu.conformance.Sql.rows;
import static io.bennu.conformance.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Lists;
import io.bennu.api.access.Privilege;
import io.bennu.api.access.Securable;
import io.bennu.cells.CellStore;
import io.bennu.cells.Family;
import io.bennu.engine.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Holds the table in docs/grants.md against what each door lets a user do. */
class GrantMatrixTest {
  private static final Path PAGE = Path.of("../../docs/grants.md");
  private static final int SLICE = 3;
  private static final String NONE_WILL_DO = "\u2013";

  /** In the order of the table's columns. */
  private enum Kind {
    SCHEMA(Securable.Kind.SCHEMA, "SCHEMA s"),
    TABLE(Securable.Kind.TABLE, "s.t, s.r"),
    FAMILY(Securable.Kind.FAMILY, "FAMILY s.t.a, s.r.a"),
    VIEW(Securable.Kind.VIEW, "s.v, s.q"),
    SEQUENCE(Securable.Kind.SEQUENCE, "SEQUENCE s.n");

    final Securable.Kind of;
    final String objects;

    Kind(Securable.Kind of, String objects) {
      this.of = of;
      this.objects = objects;
    }
  }

  private record Row(String operation, List<String> cells) {}

  private final List<String> mismatches = new ArrayList<>();

  /** A backup needs files. */
  @TempDir
  Path folder;

  private String page;
  private Entrance in;
  private boolean pristine;

  private List<Row> table() throws IOException {
    page = Files.readString(PAGE);
    List<Row> rows = page.substring(page.indexOf("| **Reading**"))
        .lines()
        .takeWhile(line -> !line.isEmpty())
        .filter(line -> !line.startsWith("| **"))
        .map(line -> List.of(line.substring(2, line.length() - 2).split(" \\| ")))
        .map(cells -> new Row(cells.get(0), cells.subList(1, cells.size())))
        .toList();
    assertThat(rows).hasSizeGreaterThan(70);
    return rows;
  }

  /** One row in {@link #SLICE}, and those take their doors in turn. */
  @ParameterizedTest
  @EnumSource
  void someRowsHoldAtOneDoor(Door door) throws Exception {
    List<Row> rows = table();
    measure(
        door,
        IntStream.range(0, rows.size())
            .filter(i -> i % SLICE == 0)
            .filter(i -> {
              List<Door> doors =
                  Attempts.doorsOf(rows.get(i).operation).stream().sorted().toList();
              return doors.get(i / SLICE % doors.size()) == door;
            })
            .mapToObj(rows::get)
            .toList());
  }

  @Tag("long")
  @ParameterizedTest
  @EnumSource
  void everyRowHoldsAtEveryDoor(Door door) throws Exception {
    measure(door, Lists.filter(table(), row -> Attempts.doorsOf(row.operation).contains(door)));
  }

  private void measure(Door door, List<Row> rows) throws Exception {
    try (Entrance entrance =
        new Entrance(door, door == Door.WIRE ? Engine.open(folder) : Engine.inMemory())) {
      in = entrance;
      for (Row row : rows) {
        for (int column = 0; column < Kind.values().length; column++) {
          measure(row.operation, Kind.values()[column], row.cells.get(column));
        }
        expect(false, row.operation, List.of(), List.of());
        expect(
            true,
            row.operation,
            List.of("ALTER USER ann ADMIN"),
            List.of("ALTER USER ann NO ADMIN"));
      }
    }
    assertThat(String.join("\n", mismatches)).isEmpty();
  }

  /** A cell is needs joined by +, and a need is privileges joined by /, of which any will do. */
  private void measure(String operation, Kind kind, String cell) throws SQLException {
    List<String> all = kind.of.privileges().stream().map(Privilege::name).toList();
    if (cell.equals(NONE_WILL_DO)) {
      expect(false, operation, kind, all);
      return;
    }
    List<List<String>> enough = List.of(List.of());
    for (String need : cell.split(" \\+ ", -1)) {
      List<String> any = List.of(need.split("/"));
      expect(false, operation, kind, Lists.filter(all, privilege -> !any.contains(privilege)));
      enough = enough.stream()
          .flatMap(others -> any.stream().map(one -> Lists.<String>concat(others, List.of(one))))
          .toList();
    }
    for (List<String> privileges : enough) {
      expect(true, operation, kind, privileges);
    }
  }

  private void expect(boolean allowed, String operation, Kind kind, List<String> privileges)
      throws SQLException {
    String grant = String.join(", ", privileges) + " ON " + kind.objects;
    boolean none = privileges.isEmpty();
    expect(
        allowed,
        operation,
        none ? List.of() : List.of("GRANT " + grant + " TO ann"),
        none ? List.of() : List.of("REVOKE ALL ON " + kind.objects + " FROM ann"));
  }

  private void expect(boolean allowed, String operation, List<String> give, List<String> takeBack)
      throws SQLException {
    if (!pristine) {
      rebuild();
    }
    run(in.root, give.toArray(String[]::new));
    try {
      boolean did = Attempts.isAllowed(operation, in, triesAdminsPlan(operation, give));
      pristine = !did || operation.startsWith("`SELECT");
      if (did != allowed) {
        mismatches.add(operation + (did ? " is allowed after " : " is refused after ") + give);
      }
    } catch (SQLException e) {
      pristine = false;
      mismatches.add(operation + " after " + give + " gives " + e);
    }
    // A grant that is not taken back ends with its object.
    if (pristine || give.toString().contains("ADMIN")) {
      run(in.root, takeBack.toArray(String[]::new));
    }
  }

  /**
   * Not for a listing, whose rows that plan holds; for a new table, which the admin does not yet
   * see; or for a view of a granted table, which that plan would read in the view's place.
   */
  private boolean triesAdminsPlan(String operation, List<String> give) {
    return in.door.isWire()
        && !operation.matches(".*(SYSTEM\\.CATALOG|INFORMATION_SCHEMA|TABLE s.u AS).*")
        && !(operation.matches(".*\\bs\\.[vq]\\b.*") && give.toString().contains("s.t"));
  }

  private void rebuild() throws SQLException {
    run(in.root, "DROP SCHEMA IF EXISTS s CASCADE");
    int start = page.indexOf("CREATE SCHEMA s;");
    run(in.root, page.substring(start, page.indexOf(";\n```", start)).split(";\n"));
    in.root
        .unwrap(CellStore.class)
        .createTable("s.r", Family.named("A"), Family.named("B"))
        .mutate(List.of(Attempts.put("A"), Attempts.put("B")));
    pristine = true;
  }
}
