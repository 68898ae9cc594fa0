package io.bennu.engine.block;

import io.bennu.api.catalog.Column;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.exec.expiry.Ttl;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes stored states back to the time of one read, a column at a time, through the block's
 * {@link Layers}. It knows nothing of later changes, of expiry, of simple rows, or of the rows that
 * the layers leave out.
 */
final class Rewind {
  /** A read of less than this fraction of a block is quicker row by row. */
  private static final int MIN_FRACTION = 64;

  private final Rows rows;
  private final long upTo;
  private final List<Layers> all;
  private final int @Nullable [] indexByRow;

  private Rewind(Rows rows, long upTo) {
    this.rows = rows;
    this.upTo = upTo;
    this.all = rows.block().layers();
    if (rows.numbers() == null) {
      indexByRow = null;
    } else {
      indexByRow = new int[rows.block().rowCount()];
      Arrays.fill(indexByRow, -1);
      for (int index = 0; index < rows.count(); index++) {
        indexByRow[rows.row(index)] = index;
      }
    }
  }

  /** Null unless a timestamp alone hides stored states from the read. */
  static @Nullable Rewind of(Rows rows, Visibility read) {
    Block block = rows.block();
    boolean serves = block.maxTimestamp() > read.upTo()
        && rows.count() > Math.max(1, block.rowCount() / MIN_FRACTION)
        && !block.layers().isEmpty()
        && block.maxCommit() <= read.commit()
        && onlyStoredStatesExpire(block, read)
        && ascend(rows);
    return serves ? new Rewind(rows, read.upTo()) : null;
  }

  /**
   * The rows in layers have never lapsed. So under one TTL, each was alive until its next version.
   */
  private static boolean onlyStoredStatesExpire(Block block, Visibility read) {
    Ttl ttl = read.lifetimes().row();
    return ttl.cutoff(read.now()) < block.minTimestamp()
        || (read.lifetimes().rowsLapse() && !ttl.hasChanged() && read.now() <= read.upTo());
  }

  /** If so, no row is listed twice. */
  private static boolean ascend(Rows rows) {
    for (int index = 1; rows.numbers() != null && index < rows.count(); index++) {
      if (rows.row(index - 1) >= rows.row(index)) {
        return false;
      }
    }
    return true;
  }

  /** Whether a simple row may be too late for the read. */
  boolean hidesSimpleRows() {
    return all.get(all.size() - 1).directory().lastSimple() > upTo;
  }

  /** The indexes of the rows that must be resolved from their versions. */
  BitSet leftOut() {
    BitSet indexes = new BitSet();
    for (Layers layers : all) {
      BitSet numbers = layers.directory().leftOut();
      for (int row = numbers.nextSetBit(0); row >= 0; row = numbers.nextSetBit(row + 1)) {
        int index = indexByRow == null ? row - rows.from() : indexByRow[row];
        if (index >= 0 && index < rows.count()) {
          indexes.set(index);
        }
      }
    }
    return indexes;
  }

  /** Takes back the flags of the rows that are absent. Null stands for none, in both. */
  boolean @Nullable [] absent(boolean @Nullable [] stored) {
    boolean[] absent = stored;
    LayerPicks picks = new LayerPicks();
    for (Layers layers : all) {
      for (Layer.Summary layer : layers.directory().at(VersionFinder.MARKER, upTo)) {
        LongVector exists =
            (LongVector) picks.pick(layers.open(layer), layer, upTo, rows, indexByRow);
        absent = absent == null ? new boolean[rows.count()] : absent;
        for (int pick = 0; pick < picks.count; pick++) {
          absent[picks.indexes[pick]] = exists.values()[pick] == 0;
        }
      }
    }
    return absent;
  }

  /** The values of a column outside the key. */
  ColumnPatch read(Column column, ColumnBuffer buffer) {
    ColumnPatch values = null;
    for (Layers layers : all) {
      for (Layer.Summary layer : layers.directory().at(column.id(), upTo)) {
        if (layer.leadingRows() == rows.block().rowCount() && layer.all().contains(upTo)) {
          Vector page = layers.open(layer).values.read(rows, buffer);
          return new ColumnPatch(column, page, rows.count(), buffer);
        }
        values = values == null ? stored(column, buffer) : values;
        LayerPicks picks = buffer.picks();
        Vector picked = picks.pick(layers.open(layer), layer, upTo, rows, indexByRow);
        values.setAll(picks.indexes, picked, picks.count);
      }
    }
    return values == null ? stored(column, buffer) : values;
  }

  private ColumnPatch stored(Column column, ColumnBuffer buffer) {
    return new ColumnPatch(column, rows.block().read(column, rows, buffer), rows.count(), buffer);
  }

  /** Widens the bounds of a column's stored values to those that the read may see. */
  ValueBounds bounds(int columnId, ValueBounds stored) {
    ValueBounds bounds = stored;
    for (Layers layers : all) {
      Layers.Directory directory = layers.directory();
      if (!directory.leftOut().isEmpty()) {
        return ValueBounds.UNKNOWN;
      }
      for (Layer.Summary layer : directory.at(columnId, upTo)) {
        bounds = bounds.union(layer.bounds());
      }
    }
    return bounds;
  }
}
