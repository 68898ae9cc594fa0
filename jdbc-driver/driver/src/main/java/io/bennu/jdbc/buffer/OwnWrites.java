package io.bennu.jdbc.buffer;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Lists;
import io.bennu.api.key.KeySelection;
import io.bennu.api.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A transaction's writes as they stood when a statement began. Later ones do not show in it. */
public final class OwnWrites {
  private final List<Layer> layers;

  /**
   * The first {@code count} writes to a table, or to an index's storage.
   *
   * @param owner for an index, its table's layer, whose rows' stored entries no longer hold
   * @param rowKey for an index, the places of that table's key among the storage's columns
   */
  public record Layer(
      TableWrites writes, long count, @Nullable Layer owner, List<Integer> rowKey) {
    public PendingRows select(KeySelection keys, boolean reverse) {
      return new PendingRows(writes, count, keys, reverse);
    }

    /** Whether a row, whose first columns are the table's key, has been written. */
    public boolean holds(Batch rows, int position) {
      return find(rows, position) != null;
    }

    /** For a row that it {@link #holds}. */
    public DynamicCells dynamicCells(Batch rows, int position) {
      return requireNonNull(find(rows, position)).dynamicCells();
    }

    private @Nullable RowWrite find(Batch rows, int position) {
      RowWrite newest = writes.find(writes.key(rows, position));
      return newest == null ? null : newest.asOf(count);
    }
  }

  OwnWrites(List<Layer> layers) {
    this.layers = layers;
  }

  /** Null if nothing was written to the table or storage with this id. */
  public @Nullable Layer find(long id) {
    for (int i = 0; i < layers.size(); i++) {
      if (layers.get(i).writes.table().id() == id) {
        return layers.get(i);
      }
    }
    return null;
  }

  /** Those of the tables and storages that were written. */
  public List<Long> ids() {
    return Lists.map(layers, layer -> layer.writes.table().id());
  }

  public OwnWrites with(Layer index) {
    List<Layer> more = new ArrayList<>(layers);
    more.add(index);
    return new OwnWrites(more);
  }
}
