package io.bennu.conformance.cluster;

import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.cluster.base.Cell;
import io.bennu.cluster.base.Region;
import io.bennu.cluster.base.RegionGone;
import io.bennu.cluster.base.Rewrite;
import io.bennu.cluster.base.RowReader;
import io.bennu.cluster.node.Node;
import java.util.Arrays;
import java.util.List;

/** One opening of a region. It refuses what HBase would refuse. */
public final class SimulatedRegion implements Region {
  private enum State {
    OPEN,
    /** Another server has it, and this one finds that out only when it writes. */
    FENCED,
    CLOSED
  }

  private final SimulatedCluster cluster;
  private final SimulatedTable table;
  private final KeyRange range;
  private final int server;
  private final Node node;
  private final Object merging = new Object();
  private volatile State state = State.OPEN;

  SimulatedRegion(SimulatedCluster cluster, SimulatedTable table, KeyRange range, int server) {
    this.cluster = cluster;
    this.table = table;
    this.range = range;
    this.server = server;
    node = cluster.node(server);
  }

  public int server() {
    return server;
  }

  public Node node() {
    return node;
  }

  @Override
  public String table() {
    return table.name();
  }

  @Override
  public KeyRange range() {
    return range;
  }

  @Override
  public long byteSize() {
    checkOpen();
    return table.rows().byteSize(range);
  }

  /** The rows that have cells, or markers of deleted ones. */
  public List<Key> keys() {
    return table.rows().keys(range);
  }

  @Override
  public RowReader scan(KeyRange rows, boolean reverse, List<String> families, Versions versions) {
    checkOpen();
    if (rows.start().compareTo(range.start()) < 0 || rows.end().compareTo(range.end()) > 0) {
      throw new IllegalArgumentException(rows + " is not within " + range);
    }
    return table.rows().scan(rows, reverse, families, versions, this::checkOpen);
  }

  @Override
  public void put(List<Cell> cells, boolean force) {
    store(cells, false);
  }

  @Override
  public void delete(List<Cell> cells) {
    store(cells, true);
  }

  private void store(List<Cell> cells, boolean deletes) {
    cells.forEach(this::check);
    int from = 0;
    for (int to = 1; to <= cells.size(); to++) {
      if (to == cells.size()
          || !Arrays.equals(cells.get(to).row(), cells.get(from).row())) {
        cluster.writeHook().run();
        List<Cell> row = cells.subList(from, to);
        whileOwned(() -> table.rows().store(row, deletes));
        from = to;
      }
    }
    cluster.writeHook().run();
  }

  private void check(Cell cell) {
    Key row = Key.wrap(cell.row());
    if (cell.row().length == 0
        || cell.row().length > Short.MAX_VALUE
        || row.compareTo(range.start()) < 0
        || row.compareTo(range.end()) >= 0
        || cell.timestamp() < 0
        || !table.families().contains(cell.family())) {
      throw new IllegalArgumentException("%s %s has no place for row %s, family %s, timestamp %d"
          .formatted(table(), range, row, cell.family(), cell.timestamp()));
    }
  }

  private synchronized void whileOwned(Runnable change) {
    if (state != State.OPEN) {
      throw gone();
    }
    change.run();
  }

  private void checkOpen() {
    if (state == State.CLOSED) {
      throw gone();
    }
  }

  private RegionGone gone() {
    return new RegionGone(table() + " " + range + " has left server " + server, null);
  }

  /** Writes each family's memstore as a new file. */
  public void flush() {
    table.families().forEach(this::flush);
  }

  private void flush(String family) {
    synchronized (merging) {
      checkOpen();
      long file = table.rows().seal(range, family);
      merge(family, file, file, false, true);
    }
  }

  /** A minor compaction of each family's newest files, which sees none of its other cells. */
  public void compactNewest(int fileCount) {
    for (String family : table.families()) {
      synchronized (merging) {
        List<Long> files = table.rows().files(range, family);
        if (!files.isEmpty()) {
          long first = files.get(Math.max(0, files.size() - fileCount));
          merge(family, first, files.get(files.size() - 1), false, false);
        }
      }
    }
  }

  /** A flush, and then a major compaction. */
  public void compact() {
    table.families().forEach(this::compact);
  }

  void compact(String family) {
    synchronized (merging) {
      flush(family);
      List<Long> files = table.rows().files(range, family);
      if (!files.isEmpty()) {
        merge(family, 0, files.get(files.size() - 1), true, false);
      }
    }
  }

  private void merge(String family, long first, long last, boolean major, boolean flush) {
    boolean all =
        table.rows().files(range, family).stream().allMatch(file -> file >= first && file <= last);
    Rewrite rewrite = node.rewrite(
        this,
        family,
        flush ? Rewrite.Scope.FLUSH : all ? Rewrite.Scope.ALL_FILES : Rewrite.Scope.SOME_FILES);
    try {
      whileOwned(table.rows().merge(range, family, first, last, major, rewrite));
    } finally {
      if (rewrite != null) {
        rewrite.close();
      }
    }
  }

  /** A reply that is not out when the server dies is lost. */
  byte[] answer(byte[] request) {
    checkOpen();
    byte[] reply = node.answer(this, request);
    if (state == State.CLOSED && cluster.node(server) != node) {
      throw gone();
    }
    return reply;
  }

  synchronized void fence() {
    state = State.FENCED;
  }

  synchronized void close() {
    state = State.CLOSED;
  }
}
