package io.bennu.api;

import io.bennu.api.catalog.Column;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.api.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a change through a store's other calls. A remote store runs it on the server instead. */
final class ChangeRunner implements PreparedChange {
  

  private final Store store;
  private final Change change;
  private final PreparedPlan source;
  private final List<DataType> sourceTypes;
  private final List<Target> targets;
  private final Contention contention = new Contention();

  private record Target(
      Change.Action action, List<Integer> columnIds, List<DataType> types, List<Column> dynamic) {
    Target(Change.Action action) {
      this(
          action,
          action.columns().stream().map(Column::id).toList(),
          action.columns().stream().map(Column::type).toList(),
          action.columns().stream().filter(Column::isDynamic).toList());
    }
  }

  ChangeRunner(Store store, Change change) {
    this.store = store;
    this.change = change;
    source = store.prepare(change.source());
    sourceTypes = change.source().types();
    targets = change.actions().stream().map(Target::new).toList();
  }

  @Override
  public long run(@Nullable Object[] parameters) {
    if (!contention.takesLock()) {
      try {
        return attempt(parameters);
      } catch (BennuException e) {
        if (e.error() != SqlError.CONFLICT) {
          throw e;
        }
        contention.lost();
      }
    }
    try {
      store.lockTable(change.table().id());
      return attempt(parameters);
    } finally {
      store.unlockTable();
    }
  }

  private long attempt(@Nullable Object[] parameters) {
    try (Snapshot snapshot = store.snapshot();
        StreamedCommit commit = new StreamedCommit(store)) {
      @Nullable BatchBuilder[] written = new BatchBuilder[targets.size()];
      long count = 0;
      try (Cursor cursor = source.open(parameters, new ReadView(snapshot, ReadView.UNBOUNDED))) {
        for (Batch rows = cursor.next(); rows != null; rows = cursor.next()) {
          count += rows.rowCount();
          long bytes = 0;
          for (int i = 0; i < written.length; i++) {
            Target target = targets.get(i);
            BatchBuilder out = append(target, target.action.select(rows), written[i]);
            written[i] = out;
            bytes += out == null ? 0 : out.byteSize();
          }
          if (bytes > Staging.PIECE_BYTES) {
            commit.add(writes(written, snapshot));
            Arrays.fill(written, null);
          }
        }
      }
      if (count > 0) {
        commit.commit(new Commit(writes(written, snapshot), Commit.CLOCK));
      }
      return count;
    }
  }

  private @Nullable BatchBuilder append(Target target, Batch rows, @Nullable BatchBuilder earlier) {
    if (rows.rowCount() == 0) {
      return earlier;
    }
    BatchBuilder out = earlier != null ? earlier : new BatchBuilder(target.types, rows.rowCount());
    for (int i = 0; i < target.types.size(); i++) {
      Column column = target.action.columns().get(i);
      int field = target.action.fields().get(i);
      Vector values = rows.column(field);
      DataType type = sourceTypes.get(field);
      if (type.equals(column.type())) {
        out.column(i).append(values, rows.selection(), rows.rowCount());
        continue;
      }
      for (int row = 0; row < rows.rowCount(); row++) {
        Object value = column.assign(change.table().name(), values.box(type, rows.position(row)));
        out.column(i).appendValue(column.type(), value);
      }
    }
    for (int row = 0; row < rows.rowCount(); row++) {
      out.endRow();
    }
    return out;
  }

  private List<Write> writes(@Nullable BatchBuilder[] written, Snapshot readAt) {
    List<Write> writes = new ArrayList<>(written.length);
    for (int i = 0; i < written.length; i++) {
      BatchBuilder rows = written[i];
      if (rows != null) {
        Target target = targets.get(i);
        writes.add(new Write(
            change.table().id(),
            change.table().version(),
            target.action.kind(),
            target.columnIds,
            rows.batch(),
            readAt,
            change.via(),
            target.dynamic));
      }
    }
    return writes;
  }
}
