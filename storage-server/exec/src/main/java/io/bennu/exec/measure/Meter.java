package io.bennu.exec.measure;

import io.bennu.api.admin.Measures;
import java.util.concurrent.atomic.LongAdder;

/** One operator's {@link Measures} while they grow. Any thread may add to them. */
final class Meter {
  final LongAdder runs = new LongAdder();
  final LongAdder rows = new LongAdder();
  final LongAdder nanos = new LongAdder();
  final LongAdder readRows = new LongAdder();
  final LongAdder readBytes = new LongAdder();
  final LongAdder skippedRows = new LongAdder();
  final LongAdder skippedBytes = new LongAdder();
  final LongAdder spilledBytes = new LongAdder();

  Measures measures() {
    return new Measures(
        runs.sum(),
        rows.sum(),
        nanos.sum(),
        readRows.sum(),
        readBytes.sum(),
        skippedRows.sum(),
        skippedBytes.sum(),
        spilledBytes.sum());
  }

  /** Adds all but the runs. */
  void add(Measures more) {
    rows.add(more.rows());
    nanos.add(more.nanos());
    readRows.add(more.readRows());
    readBytes.add(more.readBytes());
    skippedRows.add(more.skippedRows());
    skippedBytes.add(more.skippedBytes());
    spilledBytes.add(more.spilledBytes());
  }
}
