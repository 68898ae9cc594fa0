package io.bennu.conformance.history;

import java.sql.SQLException;
import java.util.Random;

/** A table that takes random steps, and checks each of them against its model. */
interface History {
  void step(Random random) throws SQLException;

  /** The last step, which reads all of the present. */
  void finish(Random random) throws SQLException;
}
