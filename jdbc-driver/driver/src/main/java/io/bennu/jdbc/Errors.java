package io.bennu.jdbc;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLInvalidAuthorizationSpecException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransactionRollbackException;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes the SQLExceptions that users see. */
final class Errors {
  /** Not 0A000, on which pools drop the connection. */
  private static final String FEATURE_NOT_SUPPORTED = "HYC00";

  private Errors() {}

  /** The subclass is the one that JDBC names for the SQLState's class. */
  static SQLException of(SqlError error, String message, @Nullable Throwable cause) {
    String state = error.sqlState();
    return switch (state.substring(0, 2)) {
      case "08" -> new SQLNonTransientConnectionException(message, state, cause);
      case "22" -> new SQLDataException(message, state, cause);
      case "23" -> new SQLIntegrityConstraintViolationException(message, state, cause);
      case "28" -> new SQLInvalidAuthorizationSpecException(message, state, cause);
      case "40" -> new SQLTransactionRollbackException(message, state, cause);
      case "42" -> new SQLSyntaxErrorException(message, state, cause);
      default -> new SQLException(message, state, cause);
    };
  }

  static SQLException of(SqlError error, String message) {
    return of(error, message, null);
  }

  static SQLException translate(Throwable failure) {
    if (failure instanceof BennuException known) {
      return known.error() == SqlError.CANNOT_CONNECT
              && known.getCause() instanceof TimeoutException
          ? new SQLTimeoutException(known.getMessage(), known.error().sqlState(), known)
          : of(known.error(), known.getMessage(), known);
    } else if (failure instanceof OutOfMemoryError) {
      return of(
          SqlError.OUT_OF_MEMORY,
          "The statement ran out of memory. Work in smaller steps, or raise -Xmx.",
          failure);
    } else if (failure instanceof StackOverflowError) {
      return of(SqlError.LIMIT_EXCEEDED, "The statement is nested too deeply. Simplify it.");
    }
    return of(SqlError.INTERNAL, "Internal error: " + failure, failure);
  }

  /** For a failure of a statement, which may have been stopped by its timeout. */
  static SQLException translate(Throwable failure, boolean timedOut) {
    if (timedOut
        && failure instanceof BennuException known
        && known.error() == SqlError.CANCELLED) {
      return new SQLTimeoutException(
          "The statement ran longer than its query timeout.", known.error().sqlState(), known);
    }
    return translate(failure);
  }

  /** For calls off the hot paths. */
  static <T extends @Nullable Object> T guard(Supplier<T> work) throws SQLException {
    try {
      return work.get();
    } catch (RuntimeException | VirtualMachineError e) {
      throw translate(e);
    }
  }

  static void guard(Runnable work) throws SQLException {
    try {
      work.run();
    } catch (RuntimeException | VirtualMachineError e) {
      throw translate(e);
    }
  }

  static SQLFeatureNotSupportedException unsupported(String feature) {
    return new SQLFeatureNotSupportedException(
        "Bennu does not support " + feature + ".", FEATURE_NOT_SUPPORTED);
  }

  static <T> T required(@Nullable T value, String what) throws SQLException {
    if (value == null) {
      throw of(SqlError.BAD_ARGUMENT, what + " is null.");
    }
    return value;
  }

  static void requireNotNegative(long value, String what) throws SQLException {
    if (value < 0) {
      throw of(SqlError.BAD_ARGUMENT, what + " is " + value + ". It must be 0 or more.");
    }
  }

  /** Turns a JDBC index, from 1, into one from 0. */
  static int index(int index, int count, String what) throws SQLException {
    if (index < 1 || index > count) {
      throw badIndex(index, count, what);
    }
    return index - 1;
  }

  private static SQLException badIndex(int index, int count, String what) {
    return of(
        SqlError.BAD_INDEX,
        "There is no %s %d. There are %d, counted from 1.".formatted(what, index, count));
  }
}
