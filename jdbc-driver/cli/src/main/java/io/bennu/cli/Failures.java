package io.bennu.cli;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.Objects;

/** Turns any failure into a message with a SQLState. */
public final class Failures {
  private Failures() {}

  /** One line, with no character that a terminal would act on. */
  public static String describe(Exception failure) {
    SQLException e = asSql(failure);
    String message = String.valueOf(e.getMessage()).strip().replaceAll("\\s*\\R\\s*", " ");
    return Text.visible(message) + " (SQLState " + e.getSQLState() + ")";
  }

  /** The same failure, with the place in the user's input where it happened. */
  public static SQLException at(String place, Exception failure) {
    SQLException e = asSql(failure);
    return new SQLException(place + ": " + e.getMessage(), e.getSQLState(), failure);
  }

  private static SQLException asSql(Exception failure) {
    if (failure instanceof SQLException e) {
      return e;
    }
    SqlError error = SqlError.INTERNAL;
    String message = failure.toString();
    if (failure instanceof BennuException e) {
      error = e.error();
      message = e.getMessage();
    } else if (failure instanceof IOException || failure instanceof UncheckedIOException) {
      error = SqlError.STORAGE_FAILURE;
      message = Objects.requireNonNullElse(failure.getMessage(), message);
    }
    return new SQLException(message, error.sqlState(), failure);
  }
}
