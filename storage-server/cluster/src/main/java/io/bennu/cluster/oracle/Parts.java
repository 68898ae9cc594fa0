package io.bennu.cluster.oracle;

import io.bennu.api.io.ByteReader;
import io.bennu.cluster.base.Cell;
import io.bennu.cluster.base.Region;
import java.util.List;
import java.util.UUID;
import java.util.function.LongSupplier;

/** The state of one oracle. All of it needs the lock of its log. */
record Parts(
    SystemLog log,
    Tenure tenure,
    Leases leases,
    Locks locks,
    Entries entries,
    Counts counts,
    Ledger ledger,
    Conflicts conflicts,
    Milestones milestones) {
  /** Reads what the last oracle left in the region. In an empty one, it starts a database. */
  static Parts load(Region region, LongSupplier wallMillis, OracleTiming timing) {
    List<Cell> state = SystemCells.readState(region);
    Root root = state.stream()
        .filter(cell -> cell.qualifier()[0] == SystemCells.ROOT)
        .map(cell -> Root.read(new ByteReader(cell.value())))
        .findFirst()
        .orElseGet(() -> new Root(UUID.randomUUID().toString()));
    SystemLog log = new SystemLog(region, root, timing.nanoTime());
    Tenure tenure = new Tenure(log, wallMillis, timing);
    Leases leases = new Leases(log, tenure);
    Counts counts = new Counts(log, tenure);
    Milestones milestones = new Milestones();
    for (Cell cell : state) {
      switch (cell.qualifier()[0]) {
        case SystemCells.FRONT ->
          leases.restore(SystemCells.number(cell.qualifier()), SystemCells.longValue(cell));
        case SystemCells.COUNTER -> counts.restore(cell);
        case SystemCells.MILESTONES -> milestones.read(new ByteReader(cell.value()));
        default -> {}
      }
    }
    milestones.add(tenure.epoch(), tenure.epoch() + 1);
    return new Parts(
        log,
        tenure,
        leases,
        new Locks(log, tenure.clock(), timing.nanoTime()),
        new Entries(log, tenure, region),
        counts,
        new Ledger(log, region, tenure, leases),
        new Conflicts(tenure.epoch(), root.lockedUpTo),
        milestones);
  }
}
