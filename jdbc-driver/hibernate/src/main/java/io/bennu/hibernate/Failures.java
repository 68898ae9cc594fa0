package io.bennu.hibernate;

import static org.hibernate.exception.spi.TemplatedViolatedConstraintNameExtractor.extractUsingTemplate;

import java.sql.SQLException;
import org.hibernate.JDBCException;
import org.hibernate.exception.ConstraintViolationException;
import org.hibernate.exception.ConstraintViolationException.ConstraintKind;
import org.jspecify.annotations.Nullable;

/** What Hibernate cannot tell from a standard SQLState. */
final class Failures {
  private Failures() {}

  /** Null leaves the failure to Hibernate's own rules. */
  static @Nullable JDBCException convert(SQLException failure, String message, String sql) {
    return "23505".equals(failure.getSQLState())
        ? new ConstraintViolationException(
            message, failure, sql, ConstraintKind.UNIQUE, constraintName(failure))
        : null;
  }

  static @Nullable String constraintName(SQLException failure) {
    String start = "23505".equals(failure.getSQLState()) ? "Unique constraint " : "Constraint ";
    return extractUsingTemplate(start, " ", String.valueOf(failure.getMessage()));
  }
}
