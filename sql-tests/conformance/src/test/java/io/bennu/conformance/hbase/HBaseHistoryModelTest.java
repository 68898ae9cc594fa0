package io.bennu.conformance.hbase;

import io.bennu.conformance.history.HistoryModelTest;
import io.bennu.conformance.history.Subject;

/** The model of history, on HBase. */
class HBaseHistoryModelTest extends HistoryModelTest {
  @Override
  protected Subject subject(long seed) {
    return new HBaseSubject();
  }

  @Override
  protected int usualSeeds() {
    return 4;
  }
}
