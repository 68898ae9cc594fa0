package io.bennu.api.guard;

import io.bennu.api.Lists;
import io.bennu.api.Snapshot;
import io.bennu.api.Write;
import io.bennu.api.access.Privilege;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.SchemaRules;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.TableView;
import io.bennu.api.catalog.WriteRules;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A write through a {@link LentView}, which must neither touch nor make a row outside the view. */
final class ViewWrite {
  private final Write write;
  private final LentView view;
  private final TableSchema table;

  ViewWrite(Write write, LentView view, Sight sight) {
    this.write = write;
    this.view = view;
    this.table = view.table();
    if (write.tableId() != table.id()) {
      throw SchemaRules.staleObject();
    } else if (!write.dynamic().isEmpty() || !Lists.all(write.columnIds(), view::shows)) {
      throw sight.refusal(Privilege.UPSERT, table, view);
    } else if (!view.isWritable() && write.kind() != Write.Kind.LOCK) {
      throw SqlError.NOT_WRITABLE.with("View " + view.name() + " is read-only.");
    }
    try {
      WriteRules.check(
          table, write.kind(), Lists.map(write.columnIds(), this::column), write.rows());
    } catch (BennuException e) {
      throw Refusals.discreet(e, true);
    }
  }

  private Column column(int id) {
    return table.column(id).orElseThrow(SchemaRules::staleObject);
  }

  /** With the values that the view fixes. Refuses any others. */
  Write completed(@Nullable Snapshot readAt) {
    Batch rows = write.rows();
    List<Integer> ids = new ArrayList<>(write.columnIds());
    List<Vector> vectors = new ArrayList<>();
    for (int i = 0; i < rows.width(); i++) {
      vectors.add(rows.column(i));
    }
    for (TableView.FixedValue fixed : view.fixed()) {
      DataType type = column(fixed.columnId()).type();
      VectorBuilder values = VectorBuilder.of(type, rows.size());
      for (int row = 0; row < rows.size(); row++) {
        values.appendValue(type, fixed.value());
      }
      int place = ids.indexOf(fixed.columnId());
      if (place >= 0) {
        requireSame(rows.column(place), values.vector(), type);
      } else if (!write.kind().keyOnly()) {
        ids.add(fixed.columnId());
        vectors.add(values.vector());
      }
    }
    return new Write(
        write.tableId(),
        write.tableVersion(),
        write.kind(),
        ids,
        new Batch(vectors.toArray(Vector[]::new), rows.size()),
        readAt,
        write.via());
  }

  private void requireSame(Vector given, Vector fixed, DataType type) {
    for (int row = 0; row < write.rows().size(); row++) {
      if (!Objects.deepEquals(given.box(type, row), fixed.box(type, row))) {
        throw SqlError.OUTSIDE_VIEW.with(
            "View " + view.name() + " would not show one of the rows that it was given.");
      }
    }
  }
}
