package io.bennu.api.guard;

import io.bennu.api.access.Privilege;
import io.bennu.api.access.Rights;
import io.bennu.api.catalog.SchemaRules;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.util.Set;

/** Words what a user is told, so that it holds no name or value that they may not see. */
final class Refusals {
  /** The classes of SQLState whose messages may quote a row, or name a view's table. */
  private static final Set<String> ABOUT_ROWS = Set.of("22", "23", "40", "72");

  private Refusals() {}

  static BennuException lacking(Rights rights, Privilege needed, String what) {
    return SqlError.NOT_PERMITTED.with(
        "User %s needs %s on %s. Ask an admin to grant it.".formatted(rights.user(), needed, what));
  }

  /** The user must know the table. */
  static BennuException lacking(Rights rights, Privilege needed, TableSchema table) {
    return lacking(
        rights,
        needed,
        (rights.onSomeFamily(needed, table) ? "more of table " : "table ") + table.name());
  }

  /** The same whether or not it exists. */
  static BennuException unknown(Rights rights, String what) {
    return SqlError.NOT_PERMITTED.with(
        "%s does not exist, or user %s has no grant on it. Check its name, or ask an admin."
            .formatted(what, rights.user()));
  }

  /** A plan that was made under other grants is made again, and may then be allowed. */
  static BennuException orStale(BennuException failure, boolean outdated) {
    return outdated && failure.error() == SqlError.NOT_PERMITTED
        ? SchemaRules.staleObject()
        : failure;
  }

  static BennuException uncommitted(String view) {
    return SqlError.BAD_TRANSACTION_STATE.with(
        view + " is read by its own grant, so it cannot show this"
            + " transaction's uncommitted writes to its tables. Commit or roll back first.");
  }

  static BennuException adminOnly(String act) {
    return SqlError.NOT_PERMITTED.with("Only an admin may " + act + ".");
  }

  /**
   * The failure as a user who is no admin may be told it.
   *
   * @param hiding whether the work touched values that they may not read
   */
  static BennuException discreet(BennuException failure, boolean hiding) {
    SqlError error = failure.error();
    if (error == SqlError.STALE_SCHEMA) {
      return SchemaRules.staleObject();
    } else if (!hiding || !ABOUT_ROWS.contains(error.sqlState().substring(0, 2))) {
      return failure;
    }
    String what = switch (error) {
      case CONFLICT -> "Another transaction changed a row after this one read it. Run it again";
      case DUPLICATE_KEY -> "A row with that primary key exists";
      case UNIQUE_VIOLATED -> "A unique constraint does not allow one of the rows";
      case CHECK_VIOLATED -> "A CHECK constraint does not allow one of the rows";
      case NULL_NOT_ALLOWED -> "One of the rows lacks a value for a NOT NULL column";
      case SNAPSHOT_TOO_OLD -> "That time is older than the history that is kept";
      case DIVISION_BY_ZERO -> "Division by zero";
      default -> "A value is out of range, or does not suit its use";
    };
    return error.with(what + ". The details need SELECT on the whole table.");
  }
}
