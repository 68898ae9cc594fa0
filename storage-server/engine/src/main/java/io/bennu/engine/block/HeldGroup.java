package io.bennu.engine.block;

import io.bennu.api.catalog.Column;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.engine.blob.Admission;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A group for one thread that goes through a stretch of its rows one by one. It reads each thing
 * once for the whole stretch and holds on to it, whatever the cache keeps.
 */
public final class HeldGroup implements Block {
  private final Group group;
  private final Rows stretch;
  private final Versions versions;
  private final Map<Integer, Vector> columnsById = new HashMap<>();
  private @Nullable BytesVector keys;
  private @Nullable ChangeList patch;
  private ChangeList history = ChangeList.EMPTY;

  private HeldGroup(Group group, Rows stretch) {
    this.group = group;
    this.stretch = stretch;
    this.versions = group.versions();
  }

  /** The same rows; in a held group if they are a stretch of one. */
  public static Rows hold(Rows rows) {
    return rows.numbers() == null && rows.block() instanceof Group group
        ? new Rows(new HeldGroup(group, rows), rows.changes(), null, rows.from(), rows.count())
        : rows;
  }

  @Override
  public Vector read(Column column, Rows rows, ColumnBuffer buffer) {
    if (rows.count() != 1) {
      return group.read(column, rows, buffer);
    }
    Vector all = columnsById.get(column.id());
    if (all == null) {
      all = group.read(column, stretch, new ColumnBuffer(Admission.NEVER));
      columnsById.put(column.id(), all);
    }
    int index = rows.row(0) - stretch.from();
    boolean[] nulls = all.isNull(index) ? new boolean[] {true} : null;
    if (all instanceof BytesVector bytes) {
      int[] code = buffer.ints(1);
      code[0] = bytes.entry(index);
      return new BytesVector(bytes.data(), bytes.offsets(), bytes.entryCount(), code, nulls);
    }
    long[] value = buffer.longs(1);
    value[0] = ((LongVector) all).values()[index];
    return new LongVector(value, nulls);
  }

  @Override
  public BytesVector keys() {
    if (keys == null) {
      keys = group.keys();
    }
    return keys;
  }

  @Override
  public Versions versions() {
    return versions;
  }

  @Override
  public ChangeList history(int row) {
    if (!history.touches(row)) {
      history = group.summary().history().of(row, stretch.count() == group.rowCount());
    }
    return history;
  }

  @Override
  public ChangeList patch() {
    if (patch == null) {
      patch = group.patch();
    }
    return patch;
  }

  @Override
  public Patch patches() {
    return group.patches();
  }

  @Override
  public List<Archive> archives(int row) {
    return group.archives(row);
  }

  @Override
  public List<Layers> layers() {
    return group.layers();
  }

  @Override
  public int rowCount() {
    return group.rowCount();
  }

  @Override
  public boolean isLive(int row) {
    return group.isLive(row);
  }

  @Override
  public boolean allLive() {
    return group.allLive();
  }

  @Override
  public long minTimestamp() {
    return group.minTimestamp();
  }

  @Override
  public long maxTimestamp() {
    return group.maxTimestamp();
  }

  @Override
  public long maxCommit() {
    return group.maxCommit();
  }

  @Override
  public boolean storesOnly(IntPredicate columnId) {
    return group.storesOnly(columnId);
  }

  @Override
  public int bytesPerRow() {
    return group.bytesPerRow();
  }
}
