package io.bennu.jdbc.session;

/**
 * A write statement to run once for each row of its parameters.
 *
 * @param firstEntry the place of its first row in the batch, and so in the update counts
 */
record Step(Command command, Parameters bound, int firstEntry) {
  PreparedWrite write() {
    return command.prepared.write();
  }

  int entries() {
    return bound.rowCount();
  }

  /** The values to run the plan with. */
  Parameters values() {
    return command.values(bound);
  }

  /** About what a step of a batch of texts holds until it runs: its command, and its values. */
  static long bytesFor(String sql) {
    return 200 + 3L * sql.length();
  }
}
