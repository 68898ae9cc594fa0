package io.bennu.engine.flashback;

import io.bennu.api.catalog.Column;
import io.bennu.api.key.KeyRange;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.engine.block.ColumnBuffer;
import io.bennu.engine.block.Group;
import io.bennu.engine.block.ResolvedRows;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Visibility;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds how a table's rows differ from those of an earlier state. A key stays in its block, so two
 * states of one table are compared block by block, and untouched groups are not read.
 */
final class Comparison {
  private final Corrections out;
  private final List<Column> columns;
  private final KeyRange keys;
  private final FormerCells formerCells;
  private final Runnable checkpoint;
  private final ColumnBuffer[] pastBuffers;
  private final ColumnBuffer[] presentBuffers;

  /** What a row that does not exist would read as, were only its key written. */
  private final Batch defaults;

  /** {@code checkpoint} is run between blocks, and may throw. */
  Comparison(Corrections out, KeyRange keys, FormerCells formerCells, Runnable checkpoint) {
    this.formerCells = formerCells;
    this.out = out;
    this.columns = out.columns();
    this.keys = keys;
    this.checkpoint = checkpoint;
    this.pastBuffers =
        columns.stream().map(column -> new ColumnBuffer()).toArray(ColumnBuffer[]::new);
    this.presentBuffers =
        columns.stream().map(column -> new ColumnBuffer()).toArray(ColumnBuffer[]::new);
    this.defaults =
        new Batch(columns.stream().map(Comparison::defaultOf).toArray(Vector[]::new), 1);
  }

  private static Vector defaultOf(Column column) {
    VectorBuilder value = VectorBuilder.of(column.type(), 1);
    value.appendValue(column.type(), column.defaultValue());
    return value.vector();
  }

  /** For two states of the same table, of which the past was taken first. */
  void ofOneTable(TableState past, TableState latest) {
    TableState present = past.as(latest);
    for (Rows rows : present.stored(keys)) {
      if (!present.expires() && isUntouched(rows, past.visibility())) {
        continue;
      }
      checkpoint.run();
      ResolvedRows then = past.resolve(rows);
      ResolvedRows now = present.resolve(rows);
      Batch old = pastValues(then);
      Batch current = values(now, presentBuffers);
      IntPredicate existed = past.existing(then);
      IntPredicate exists = present.existing(now);
      for (int index = 0; index < rows.count(); index++) {
        if (existed.test(index)) {
          restore(old, index, exists.test(index) ? current : null, index);
        } else if (exists.test(index)) {
          out.delete(current, index);
        }
      }
    }
  }

  private static boolean isUntouched(Rows rows, Visibility past) {
    return rows.block() instanceof Group group && !rows.isChanged() && group.isVisible(past);
  }

  /** For states of two tables with the same key. The past is null if there was no such table. */
  void ofTwoTables(@Nullable TableState past, TableState present) {
    if (past != null) {
      for (Rows rows : past.stored(keys)) {
        restoreInto(present, past, rows);
      }
    }
    for (Rows rows : present.stored(keys)) {
      checkpoint.run();
      ResolvedRows now = present.resolve(rows);
      Batch current = values(now, presentBuffers);
      BytesVector stored = rows.block().keys();
      IntPredicate exists = present.existing(now);
      for (int index = 0; index < rows.count(); index++) {
        if (exists.test(index) && (past == null || past.find(stored, rows.row(index)) == null)) {
          out.delete(current, index);
        }
      }
    }
  }

  private void restoreInto(TableState present, TableState past, Rows rows) {
    checkpoint.run();
    ResolvedRows then = past.resolve(rows);
    IntPredicate existed = past.existing(then);
    Batch old = pastValues(then);
    BytesVector stored = rows.block().keys();
    for (int index = 0; index < rows.count(); index++) {
      if (existed.test(index)) {
        ResolvedRows now = present.find(stored, rows.row(index));
        restore(old, index, now == null ? null : values(now, presentBuffers), 0);
      }
    }
  }

  private Batch pastValues(ResolvedRows rows) {
    Batch own = values(rows, pastBuffers);
    return Batch.lazy(
        columns.size(),
        own.size(),
        i -> formerCells.overlay(columns.get(i), rows.rows(), own.column(i)));
  }

  private Batch values(ResolvedRows rows, ColumnBuffer[] buffers) {
    return Batch.lazy(
        columns.size(), rows.rows().count(), i -> rows.read(columns.get(i), buffers[i]));
  }

  /** {@code current} is null if the row does not exist now. */
  private void restore(Batch old, int position, @Nullable Batch current, int currentPosition) {
    Batch base = current == null ? defaults : current;
    int basePosition = current == null ? 0 : currentPosition;
    BitSet cells = current == null ? new BitSet() : null;
    for (int i = out.keyParts(); i < columns.size(); i++) {
      if (!isSame(old.column(i), position, base.column(i), basePosition)) {
        cells = cells == null ? new BitSet() : cells;
        cells.set(i);
      }
    }
    if (cells != null) {
      out.upsert(old, position, cells);
    }
  }

  private static boolean isSame(Vector one, int position, Vector other, int otherPosition) {
    if (one.isNull(position) || other.isNull(otherPosition)) {
      return one.isNull(position) == other.isNull(otherPosition);
    } else if (one instanceof BytesVector left && other instanceof BytesVector right) {
      return Arrays.equals(
          left.data(),
          left.start(position),
          left.end(position),
          right.data(),
          right.start(otherPosition),
          right.end(otherPosition));
    }
    return ((LongVector) one).values()[position] == ((LongVector) other).values()[otherPosition];
  }
}
