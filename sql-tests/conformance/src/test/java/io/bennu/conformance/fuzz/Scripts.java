package io.bennu.conformance.fuzz;

import io.bennu.api.Change;
import io.bennu.api.Database;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.RecordCodec;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.PlanCheck;
import io.bennu.conformance.Sql;
import io.bennu.engine.DiskImage;
import io.bennu.jdbc.ServedConnection;
import io.bennu.rpc.wire.Messages;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The statements of {@code src/test/sql}, and a way to try others on each script's tables. */
final class Scripts {
  /** A statement, and the number of the script whose tables it runs on. */
  record Line(int script, String sql) {}

  final List<Line> lines = new ArrayList<>();
  private int scriptCount;
  private final Map<Integer, DiskImage> tables = new HashMap<>();

  Scripts() {
    try (Stream<Path> files = Files.list(Path.of("src/test/sql"))) {
      for (Path file : files.sorted().toList()) {
        String text = Files.readString(file).replaceAll("(?m)^([=*!+@-] |#).*\n", "");
        for (String sql : text.split(";\n", -1)) {
          if (!sql.isBlank()) {
            lines.add(new Line(scriptCount, sql.strip()));
          }
        }
        scriptCount++;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Throws unless it works or is refused on purpose, and a server would take its plans. */
  boolean runs(int script, String sql) throws SQLException {
    return runs(new Line(script % scriptCount, sql), Scripts::receive);
  }

  boolean runs(Line line, Spy spy) throws SQLException {
    try (Trial trial = new Trial(tablesOf(line.script));
        Connection connection = Trial.connect(() -> spy.on(trial.database.connect()))) {
      return runs(connection, line.sql);
    }
  }

  DiskImage tablesOf(int script) {
    return tables.computeIfAbsent(script, this::build);
  }

  private static void receive(String method, Object[] arguments) {
    try {
      switch (method) {
        case "open" -> PlanCheck.checked(sent(Messages.PLAN, (Plan) arguments[0]));
        case "run" -> PlanCheck.checked(sent(Messages.CHANGE, (Change) arguments[0]));
        case "define" -> sent(Messages.DDL, (Ddl) arguments[0]);
        default -> {}
      }
    } catch (BennuException e) {
      if (e.error() == SqlError.PROTOCOL_VIOLATION || e.error() == SqlError.DAMAGED_DATA) {
        throw new IllegalStateException("A server would refuse " + arguments[0], e);
      }
    }
  }

  private static <T> T sent(RecordCodec<T> codec, T value) {
    return codec.fromBytes(codec.toBytes(value));
  }

  private DiskImage build(int script) {
    DiskImage image = new DiskImage();
    try (Database database = image.open();
        Connection connection = Trial.connect(database)) {
      for (Line line : lines) {
        if (line.script == script && line.sql.matches("(?s)(CREATE|UPSERT|INSERT) .*")) {
          var unused = runs(connection, line.sql);
        }
      }
      return image.copy();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private static boolean runs(Connection connection, String sql) {
    try (Statement statement = connection.createStatement()) {
      statement.setQueryTimeout(Trial.PATIENCE_SECONDS);
      statement.setMaxRows(1000);
      if (statement.execute(sql)) {
        Sql.rows(statement.getResultSet());
      }
      return true;
    } catch (SQLException e) {
      Trial.assertDeliberate(ServedConnection.failure(e).at(sql));
      return false;
    }
  }
}
