package io.bennu.api;

import io.bennu.api.catalog.Column;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.api.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a change through a store's other calls. A remote store runs it on the server instead. */
final class ChangeRunner implements PreparedChange {
  private final Store store;
  private final Change change;
  private final List<Branch> branches;
  private final Contention contention = new Contention();

  private record Branch(
      PreparedPlan source,
      List<DataType> sourceTypes,
      @Nullable Target target) {}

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
    branches = change.branches().stream()
        .map(branch -> new Branch(
            store.prepare(branch.source()),
            branch.source().types(),
            branch.action() == null ? null : new Target(branch.action())))
        .toList();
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
    try (Snapshot snapshot = store.snapshot()) {
      ReadView view = new ReadView(snapshot, ReadView.UNBOUNDED);
      for (int i = 0; i < branches.size(); i++) {
        Branch branch = branches.get(i);
        try (Cursor source = branch.source.open(parameters, view)) {
          Batch first = source.next();
          if (first != null) {
            return branch.target == null
                ? 0
                : write(first, source, branch.sourceTypes, branch.target, snapshot);
          }
        }
      }
      return 0;
    }
  }

  private long write(
      Batch first, Cursor rest, List<DataType> types, Target target, Snapshot readAt) {
    try (StreamedCommit commit = new StreamedCommit(store)) {
      BatchBuilder out = new BatchBuilder(target.types, first.rowCount());
      long count = 0;
      for (Batch rows = first; rows != null; rows = rest.next()) {
        count += rows.rowCount();
        append(target, target.action.select(rows), types, out);
        if (out.byteSize() > Staging.PIECE_BYTES) {
          commit.add(writes(target, out, readAt));
          out = new BatchBuilder(target.types, out.rowCount() / 2);
        }
      }
      commit.commit(new Commit(writes(target, out, readAt), Commit.CLOCK));
      return count;
    }
  }

  private void append(Target target, Batch rows, List<DataType> sourceTypes, BatchBuilder out) {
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
  }

  private List<Write> writes(Target target, BatchBuilder rows, Snapshot readAt) {
    return rows.rowCount() == 0
        ? List.of()
        : List.of(new Write(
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
