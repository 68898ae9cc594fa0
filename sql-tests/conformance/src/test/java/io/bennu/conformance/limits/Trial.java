package io.bennu.conformance.limits;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.conformance.Sql;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * Work of any size, of the kind that one limit bounds.
 *
 * @param margin how far from the limit the sizes must be, as a share of it, where the work takes a
 *     little more or less than it is asked to
 * @param slow whether it takes too long for every build
 */
record Trial(Work work, double margin, boolean slow) {
  interface Work {
    /** It checks its own result. */
    void run(Connection connection, int size) throws Exception;
  }

  static Trial of(Work work) {
    return new Trial(work, 0, false);
  }

  Trial within(double share) {
    return new Trial(work, share, slow);
  }

  Trial slowly() {
    return new Trial(work, margin, true);
  }

  /** The tables that the trials use: T has the rows 1 and 2, and SINK is empty. */
  static void prepare(Connection connection) throws SQLException {
    Sql.run(
        connection,
        "CREATE TABLE t (k INTEGER PRIMARY KEY, a INTEGER)",
        "UPSERT INTO t VALUES (1, 1), (2, 2)",
        "CREATE TABLE sink (k VARCHAR PRIMARY KEY, v VARCHAR)");
  }

  /** Past the limit it is refused and leaves nothing. Then the same connection does it within. */
  void hold(LimitTable.Row row, long limit, Connection connection) throws Exception {
    int slack = (int) (limit * margin);
    SQLException refusal =
        Sql.fails(row.sqlState(), () -> work.run(connection, (int) limit + slack + 1));
    for (Throwable cause = refusal; cause != null; cause = cause.getCause()) {
      assertThat(cause).isNotInstanceOf(VirtualMachineError.class);
    }
    assertThat(refusal.getMessage()).doesNotContain("stack", "ran out").hasSizeLessThan(1_500);
    assertThat(Sql.rows(connection, "SELECT COUNT(*) FROM sink")).containsExactly("0");
    work.run(connection, (int) limit - slack);
  }
}
