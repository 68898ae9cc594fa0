package io.bennu.jdbc.session;

import io.bennu.api.error.BennuException;
import org.jspecify.annotations.Nullable;

/** What one call's writes report: an update count for each entry, and the rows of RETURNING. */
final class Outcome {
  final long[] counts;
  final Interrupter interrupter;

  @Nullable
  HeldRows returned;

  Outcome(long[] counts, Interrupter interrupter) {
    this.counts = counts;
    this.interrupter = interrupter;
  }

  BennuException inBatch(BennuException failure, int entry) {
    return counts.length == 1 ? failure : failure.at("Batch entry " + (entry + 1));
  }
}
