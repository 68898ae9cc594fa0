package io.bennu.conformance.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Database;
import io.bennu.api.Store;
import io.bennu.api.access.Login;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.conformance.Sql;
import io.bennu.engine.DiskImage;
import io.bennu.engine.compaction.Depth;
import io.bennu.jdbc.ServedConnection;
import io.bennu.parser.SqlNames;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Timer;
import java.util.TimerTask;
import java.util.function.Supplier;

/** A copy of a database for one input to work on. */
final class Trial implements AutoCloseable {
  /** A valid request may ask for hours of work. It must then stop when it is told to. */
  static final int PATIENCE_SECONDS = 3;

  static final Login CLIENT = Login.owner("").from("127.0.0.1");

  private static final Timer ALARMS = new Timer("fuzz-patience", true);

  final Database database;
  private final DiskImage image;
  private final List<TimerTask> alarms = new ArrayList<>();

  Trial(DiskImage original) {
    image = original.copy();
    database = image.open();
  }

  /** The owner's connection, which runs no Java function, whatever the input asks. */
  static Connection connect(Database database) {
    return connect(database::connect);
  }

  static Connection connect(Supplier<Store> sessions) {
    Database database = new Database() {
      @Override
      public Store connect(Login login) {
        return sessions.get();
      }

      @Override
      public boolean hasUsers() {
        return false;
      }

      @Override
      public void close() {}
    };
    return new ServedConnection(database, CLIENT, Map.of(), ZoneOffset.UTC)
        .jdbc(connection -> connection);
  }

  void stopIfSlow(Runnable stop) {
    TimerTask alarm = new TimerTask() {
      @Override
      public void run() {
        stop.run();
      }
    };
    alarms.add(alarm);
    ALARMS.schedule(alarm, PATIENCE_SECONDS * 1000L, PATIENCE_SECONDS * 1000L);
  }

  /** Fails if a refusal is no more than an exception that Bennu did not expect. */
  static void assertDeliberate(BennuException refusal) {
    assertNotExhausted(refusal);
    if (refusal.error() == SqlError.INTERNAL
        || refusal.error() == SqlError.COMMIT_OUTCOME_UNKNOWN
        || refusal.getMessage().contains("ran out of memory")
        || refusal.getMessage().contains("could not be planned")) {
      throw finding(refusal);
    }
  }

  /** Fails unless stored bytes were refused as damaged. */
  static void assertDamage(Throwable thrown) {
    if (ServedConnection.failure(thrown).error() != SqlError.DAMAGED_DATA) {
      throw finding(thrown);
    }
  }

  static void assertNotExhausted(Throwable thrown) {
    if (rootOf(thrown) instanceof VirtualMachineError) {
      throw finding(thrown);
    }
  }

  /** It has the trace of the first cause, by which Jazzer tells findings apart. */
  private static AssertionError finding(Throwable failure) {
    AssertionError finding = new AssertionError(failure.getMessage(), failure);
    finding.setStackTrace(rootOf(failure).getStackTrace());
    return finding;
  }

  private static Throwable rootOf(Throwable failure) {
    return failure.getCause() == null ? failure : rootOf(failure.getCause());
  }

  /** Whatever was stored must be readable, and the same after a crash and after compaction. */
  void assertSound() throws SQLException {
    if (image.wasWritten()) {
      List<String> rows = contents(database);
      try (Database recovered = image.copy().open()) {
        assertThat(contents(recovered)).as("after a crash").isEqualTo(rows);
        DiskImage.compact(recovered, Depth.MAJOR);
        assertThat(contents(recovered)).as("after compaction").isEqualTo(rows);
      }
    }
  }

  /**
   * For bytes that were given a right checksum. They may decode to values that fail when they are
   * used, in any way but by exhausting the JVM.
   */
  boolean isReadable() {
    try {
      var unused = contents(database);
      return true;
    } catch (SQLException | RuntimeException e) {
      assertNotExhausted(e);
      return false;
    }
  }

  /** The rows of every table, as sorted text. */
  private static List<String> contents(Database database) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Connection connection = connect(database);
        ResultSet tables =
            connection.getMetaData().getTables(null, null, null, new String[] {"TABLE"})) {
      while (tables.next()) {
        String name =
            SqlNames.name(Objects.requireNonNullElse(tables.getString(2), ""), tables.getString(3));
        rows.addAll(Sql.rows(connection, "SELECT * FROM " + name));
      }
    }
    rows.sort(null);
    return rows;
  }

  @Override
  public void close() {
    alarms.forEach(TimerTask::cancel);
    database.close();
  }
}
