package io.bennu.conformance.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.conformance.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Random;

/** Takes tables of ever new names through their whole life, and alters one that others use. */
final class Builder implements Client {
  private final int owner;
  private int built;

  Builder(int owner) {
    this.owner = owner;
  }

  @Override
  public void step(Connection connection, Random random) throws SQLException {
    String name = "made_" + owner + "_" + built++;
    long rows = 1L + random.nextInt(5_000);
    run(
        connection,
        name,
        "CREATE TABLE @ (id INTEGER PRIMARY KEY, kind INTEGER) HISTORY='30 seconds'",
        "CREATE SEQUENCE @_ids START WITH 0",
        "UPSERT INTO @ SELECT NEXT VALUE FOR @_ids, kind FROM catalogue WHERE id < " + rows,
        "CREATE INDEX @_kinds ON @ (kind)",
        "ALTER TABLE @ ADD more.twice BIGINT",
        "UPDATE @ SET twice = id * 2",
        "CREATE VIEW @_all AS SELECT * FROM @ WHERE kind >= 0");
    // A statement that is run again draws its values anew.
    long first =
        Long.parseLong(Sql.rows(connection, "SELECT MIN(id) FROM " + name).get(0));
    String expected = rows + " | " + rows * (2 * first + rows - 1);
    assertThat(Sql.rows(connection, "SELECT COUNT(*), SUM(twice) FROM " + name + "_all"))
        .containsExactly(expected);
    run(
        connection,
        name,
        "DROP VIEW @_all",
        "DROP TABLE @",
        "FLASHBACK TABLE @ TO BEFORE DROP",
        "COMPACT TABLE @");
    assertThat(Sql.rows(connection, "SELECT COUNT(*), SUM(twice) FROM " + name))
        .containsExactly(expected);
    run(connection, name, "TRUNCATE TABLE @", "DROP TABLE @", "DROP SEQUENCE @_ids");
    if (built % 4 == 0) {
      run(
          connection,
          name,
          "CREATE INDEX @_slots ON shelf (slot, n)",
          "DROP INDEX @_slots ON shelf",
          "CREATE INDEX @_balances ON account (balance DESC)",
          "DROP INDEX @_balances ON account");
    }
  }

  private static void run(Connection connection, String name, String... statements)
      throws SQLException {
    for (String sql : statements) {
      Sql.run(connection, sql.replace("@", name));
    }
  }
}
