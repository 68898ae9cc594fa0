package io.bennu.api.ddl;

import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.ChangeCapture;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.QueryView;
import io.bennu.api.catalog.RowExpression;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableView;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;

/** Something that objects can be found by, without looking at the others. */
record Reference(Kind kind, long id, String detail) {
  enum Kind {
    USES,
    INDEXES,
    READS_COLUMN,
    HOLDS_COLUMN,
    ADDS_COLUMN_NAMED,
    RELATION_NAMED,
    IN_SCHEMA
  }

  /** The views that name a table or an object. */
  static Reference users(long id) {
    return new Reference(Kind.USES, id, "");
  }

  /** The indexes of a view, or of a table and all of its views. */
  static Reference indexes(long id) {
    return new Reference(Kind.INDEXES, id, "");
  }

  /** The views and indexes that read a column of a table; the query views, for one of a view. */
  static Reference readers(long id, int columnId) {
    return new Reference(Kind.READS_COLUMN, id, Integer.toString(columnId));
  }

  /** The views that keep an added column in this hidden one. */
  static Reference holders(long tableId, int columnId) {
    return new Reference(Kind.HOLDS_COLUMN, tableId, Integer.toString(columnId));
  }

  /** The views of a table that add a column of this name, in any family. */
  static Reference adders(long tableId, String columnName) {
    return new Reference(Kind.ADDS_COLUMN_NAMED, tableId, columnName);
  }

  /** The views and indexes of this name, of any tenant. */
  static Reference named(TableName name) {
    return new Reference(Kind.RELATION_NAMED, name.schema().length(), name.schema() + name.name());
  }

  static Reference members(String schema) {
    return new Reference(Kind.IN_SCHEMA, 0, schema);
  }

  /** Each reference that leads to the object. */
  static Set<Reference> to(CatalogObject object) {
    Set<Reference> all = new HashSet<>();
    if (!object.name().schema().isEmpty()) {
      all.add(members(object.name().schema()));
    }
    if (object.kind() == CatalogObject.Kind.VIEW || object.kind() == CatalogObject.Kind.INDEX) {
      all.add(named(object.name()));
    }
    if (object instanceof TableView view) {
      all.add(users(view.parentId()));
      addReads(all, view.tableId(), Stream.ofNullable(view.filter()));
      for (Column column : view.columns()) {
        all.add(holders(view.tableId(), column.id()));
        all.add(adders(view.tableId(), column.name()));
      }
    } else if (object instanceof ChangeCapture capture) {
      all.add(users(capture.parentId()));
    } else if (object instanceof QueryView view) {
      for (QueryView.Dependency dependency : view.dependencies()) {
        all.add(users(dependency.id()));
        dependency.columnIds().forEach(columnId -> all.add(readers(dependency.id(), columnId)));
      }
    } else if (object instanceof Index index) {
      all.add(indexes(index.tableId()));
      if (index.viewId() != Index.NO_VIEW) {
        all.add(indexes(index.viewId()));
      }
      addReads(
          all,
          index.tableId(),
          Stream.concat(index.expressions().stream(), Stream.ofNullable(index.filter())));
    }
    return all;
  }

  private static void addReads(
      Set<Reference> all, long tableId, Stream<RowExpression> expressions) {
    expressions
        .flatMap(expression -> expression.columnIds().stream())
        .forEach(columnId -> all.add(readers(tableId, columnId)));
  }
}
