package io.bennu.conformance.hbase;

import io.bennu.conformance.history.HistoryModelTest;
import io.bennu.conformance.history.Subject;
import org.junit.jupiter.api.Tag;

/** The model of history, on HBase. */
@Tag("hbase")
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
