package io.bennu.cli;

import static java.util.Objects.requireNonNull;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.FileErrors;
import io.bennu.api.error.SqlError;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.Objects;
import java.util.regex.Pattern;

/** Turns any failure into a message with a SQLState. */
public final class Failures {
  private static final Pattern POSITION = Pattern.compile(" at line (\\d{1,9}), column (\\d{1,9})");

  private Failures() {}

  /** One line, with no character that a terminal would act on. */
  public static String describe(Exception failure) {
    SQLException e = asSql(failure);
    String message = String.valueOf(e.getMessage()).strip().replaceAll("\\s*\\R\\s*", " ");
    return Text.visible(message) + " (SQLState " + e.getSQLState() + ")";
  }

  /** The same failure, with a sentence on what it has left. */
  public static SQLException followedBy(Exception failure, String outcome) {
    SQLException e = asSql(failure);
    String message = String.valueOf(e.getMessage()).strip().replaceFirst("(?<![.?])$", ".");
    return new SQLException(message + " " + outcome, e.getSQLState(), failure);
  }

  public static BennuException outOfMemory() {
    return SqlError.OUT_OF_MEMORY.with(
        "Out of memory. Give Java a larger heap, as in BENNU_OPTS=-Xmx8g.");
  }

  /**
   * The failure of the statement that starts at this place in a script. Positions in its message
   * then count from the start of the script. Where scripts run each other, the innermost is named.
   */
  static SQLException inScript(String name, int line, int column, Exception failure) {
    if (failure instanceof ScriptFailure placed) {
      return placed;
    }
    SQLException e = asSql(failure);
    String message = POSITION.matcher(String.valueOf(e.getMessage())).replaceAll(position -> {
      int down = Integer.parseInt(position.group(1)) - 1;
      int across = Integer.parseInt(position.group(2)) + (down == 0 ? column - 1 : 0);
      return " at line " + (line + down) + ", column " + across;
    });
    return new ScriptFailure(name + ", statement at line " + line + ": " + message, e);
  }

  private static final class ScriptFailure extends SQLException {
    private static final long serialVersionUID = 1;

    ScriptFailure(String message, SQLException cause) {
      super(message, cause.getSQLState(), cause);
    }
  }

  static SQLException asSql(Exception failure) {
    if (failure instanceof SQLException e) {
      return e;
    }
    if (failure instanceof UncheckedIOException e) {
      return asSql(requireNonNull(e.getCause()));
    }
    SqlError error = SqlError.INTERNAL;
    String message = failure.toString();
    if (failure instanceof BennuException e) {
      error = e.error();
      message = e.getMessage();
    } else if (failure instanceof IOException e) {
      error = FileErrors.of(e);
      message = Objects.requireNonNullElse(failure.getMessage(), message);
    }
    return new SQLException(message, error.sqlState(), failure);
  }
}
