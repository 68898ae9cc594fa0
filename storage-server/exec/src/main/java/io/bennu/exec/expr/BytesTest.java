package io.bennu.exec.expr;

import io.bennu.api.vector.BytesVector;

/** A test of stored bytes that never fails, even on bytes that are no value of the type. */
interface BytesTest {
  boolean test(byte[] data, int from, int to);

  /** Sets the verdict of each entry to 1 or 0, and returns how many passed. */
  default int testEntries(BytesVector vector, byte[] verdicts) {
    byte[] data = vector.data();
    int[] offsets = vector.offsets();
    int passed = 0;
    for (int entry = 0; entry < vector.entryCount(); entry++) {
      int verdict = test(data, offsets[entry], offsets[entry + 1]) ? 1 : 0;
      verdicts[entry] = (byte) verdict;
      passed += verdict;
    }
    return passed;
  }
}
