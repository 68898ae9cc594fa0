package io.bennu.api.ddl;

import static java.util.Objects.requireNonNull;

import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.SchemaBuilder;
import io.bennu.api.catalog.TableView;
import io.bennu.api.error.SqlError;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Drops columns of tables and views, with what cannot do without them. */
final class ColumnDrops {
  private ColumnDrops() {}

  static void drop(Draft draft, Ddl.DropColumns ddl) {
    Target target = Target.named(draft, ddl.table()).requireOwn(draft);
    Set<Column> columns = new LinkedHashSet<>();
    for (Ddl.ColumnName name : ddl.columns()) {
      if (!ddl.ifExists() || target.find(name).isPresent()) {
        columns.add(target.column(name));
      }
    }
    if (columns.size() == target.visible().visibleColumns().size()
        && columns.stream().noneMatch(Column::isKey)) {
      throw SqlError.INVALID_SQL.with(
          "%s would have no columns left. Drop it instead.".formatted(target.name()));
    }
    for (Column column : columns) {
      if (column.isKey()) {
        throw SqlError.INVALID_SQL.with(
            "Column %s is part of the primary key of %s, and cannot be dropped."
                .formatted(column.name(), target.name()));
      }
      releaseReaders(draft, target, column, ddl.cascade());
      if (target.view() == null) {
        draft.alter(
            new SchemaBuilder(draft.table(target.id())).remove(column.id()).build());
      } else {
        ViewRules.dropColumn(draft, (TableView) requireNonNull(draft.object(target.id())), column);
      }
    }
  }

  private static void releaseReaders(Draft draft, Target target, Column column, boolean cascade) {
    String what = "column " + column.name() + " of " + target.name();
    for (TableView view : target.views()) {
      if (view.filter() != null && view.filter().columnIds().contains(column.id())) {
        throw SqlError.DEPENDENT_OBJECTS.with(
            "Cannot drop %s, because the WHERE clause of view %s uses it."
                .formatted(what, view.name()));
      }
    }
    for (CatalogObject found : readers(draft, target, column.id())) {
      CatalogObject reader = draft.object(found.id());
      if (reader instanceof Index index) {
        IndexRules.dropColumn(draft, index, column.id());
      } else if (reader != null) {
        Drops.dependent(draft, reader, what, cascade);
      }
    }
  }

  /** Other views may read the column of a view for themselves, so only its own family is asked. */
  private static List<CatalogObject> readers(Draft draft, Target target, int columnId) {
    TableView top = target.view();
    if (top == null) {
      return draft.follow(Reference.readers(target.id(), columnId)).toList();
    }
    Reference read = Reference.readers(top.tableId(), columnId);
    return Stream.concat(Stream.of(top), ViewRules.below(draft, top.id()).stream())
        .flatMap(view -> Stream.concat(
            Stream.concat(Stream.of(view), draft.follow(Reference.indexes(view.id())))
                .filter(object -> Reference.to(object).contains(read)),
            draft.follow(Reference.readers(view.id(), columnId))))
        .toList();
  }
}
