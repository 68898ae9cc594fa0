package io.bennu.parser;

import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** A statement that changes a session's own state, and so needs no plan. */
public sealed interface SessionCommand {
  /** What it says of a transaction. */
  default Characteristics characteristics() {
    return Characteristics.NONE;
  }

  /** USE, of no schema if the name is empty. */
  record Use(String schema) implements SessionCommand {}

  /**
   * How a transaction runs. What is null was not said.
   *
   * @param asOf the time that it reads at
   */
  record Characteristics(
      @Nullable Isolation isolation,
      @Nullable Boolean readOnly,
      @Nullable SqlNode asOf) {
    public static final Characteristics NONE = new Characteristics(null, null);

    public Characteristics(@Nullable Isolation isolation, @Nullable Boolean readOnly) {
      this(isolation, readOnly, null);
    }

    /** These, and the others where these say nothing. */
    public Characteristics over(Characteristics others) {
      return new Characteristics(
          isolation != null ? isolation : others.isolation,
          readOnly != null ? readOnly : others.readOnly,
          asOf != null ? asOf : others.asOf);
    }
  }

  /** BEGIN or START TRANSACTION. */
  record Begin(Characteristics characteristics) implements SessionCommand {}

  /** SET TRANSACTION, or with {@code forSession} SET SESSION CHARACTERISTICS. */
  record SetTransaction(Characteristics characteristics, boolean forSession)
      implements SessionCommand {}

  /** COMMIT, or else ROLLBACK. */
  record End(boolean commit) implements SessionCommand {}

  /** SAVEPOINT. */
  record Savepoint(String name) implements SessionCommand {}

  /** ROLLBACK TO SAVEPOINT. */
  record RollbackTo(String savepoint) implements SessionCommand {}

  /** RELEASE SAVEPOINT. */
  record Release(String savepoint) implements SessionCommand {}

  /** DECLARE, with the text of the cursor's query. */
  record Declare(String cursor, String query) implements SessionCommand {}

  /** OPEN. */
  record Open(String cursor) implements SessionCommand {}

  /** FETCH. */
  record Fetch(String cursor, int rows) implements SessionCommand {}

  /** CLOSE. */
  record Close(String cursor) implements SessionCommand {}
}
