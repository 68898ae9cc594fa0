package io.bennu.planner.changes;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.ObjectVersion;
import io.bennu.api.plan.ChangeColumns;
import io.bennu.api.plan.ChangeColumns.Image;
import io.bennu.api.plan.ChangeColumns.Operation;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Extent;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.schema.Relation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The changes of a table, or of a view of one, with the values to {@link #select} from them. A row
 * that enters a view is inserted, and one that leaves it is deleted.
 */
final class ChangeRows {
  private final Relation.Stored relation;
  private final List<Column> scanned = new ArrayList<>(ChangeColumns.FIXED);
  private final Map<Integer, Integer> places = new HashMap<>();
  private final Plan rows;

  /** Whether there is a row before the change and after it, and the view shows it. */
  private final Expr wasThere;

  private final Expr isThere;

  /** {@code via} lists what the rows are read through, besides the views of the relation. */
  ChangeRows(Relation.Stored relation, Extent.Changes extent, List<ObjectVersion> via) {
    this.relation = relation;
    Expr filter = relation.filter();
    ChangeColumns.FIXED.forEach(column -> places.put(column.id(), places.size()));
    relation.columns().forEach(this::scanImages);
    if (filter != null) {
      Exprs.usedFields(filter).stream().forEach(id -> scanImages(stored(id)));
    }
    Plan scan = new Plan.Scan(
        relation.table(),
        List.copyOf(scanned),
        null,
        Plan.Direction.FORWARD,
        Stream.concat(via.stream(), relation.via().stream()).toList(),
        extent);
    List<Expr> fields = new ArrayList<>(Exprs.fields(scan.types()));
    fields.add(shows(Image.BEFORE, Operation.DELETE));
    fields.add(shows(Image.AFTER, Operation.INSERT));
    wasThere = new Expr.Field(scanned.size(), DataType.BOOLEAN);
    isThere = new Expr.Field(scanned.size() + 1, DataType.BOOLEAN);
    Plan all = new Plan.Project(scan, fields);
    rows = filter == null
        ? all
        : new Plan.Filter(all, Exprs.or(List.of(wasThere, isThere, is(Operation.TRUNCATE))));
  }

  private Column stored(int id) {
    return relation.table().column(id).orElseThrow();
  }

  private void scanImages(Column column) {
    for (Image image : Image.values()) {
      Column shown = image.of(column);
      if (places.putIfAbsent(shown.id(), scanned.size()) == null) {
        scanned.add(shown);
      }
    }
  }

  private Expr shows(Image image, Operation besidesUpdate) {
    Expr exists = Exprs.or(List.of(is(Operation.UPDATE), is(besidesUpdate)));
    Expr filter = relation.filter();
    return filter == null
        ? exists
        : Exprs.call(
            Operator.CASE,
            DataType.BOOLEAN,
            exists,
            Exprs.mapFields(filter, read -> field(image.of(stored(read.index())))),
            Exprs.FALSE);
  }

  private Expr is(Operation operation) {
    return Exprs.predicate(Operator.EQUAL, field(ChangeColumns.OPERATION), name(operation));
  }

  private static Expr name(Operation operation) {
    return new Expr.Literal(operation.name(), DataType.VARCHAR);
  }

  /** One of {@link ChangeColumns#FIXED}, as the table has it. */
  Expr field(Column column) {
    return new Expr.Field(Objects.requireNonNull(places.get(column.id())), column.type());
  }

  Expr operation() {
    return relation.filter() == null
        ? field(ChangeColumns.OPERATION)
        : Exprs.call(
            Operator.CASE,
            DataType.VARCHAR,
            Exprs.and(List.of(wasThere, isThere)),
            name(Operation.UPDATE),
            isThere,
            name(Operation.INSERT),
            wasThere,
            name(Operation.DELETE),
            name(Operation.TRUNCATE));
  }

  /** A key column has its value in the image after any change of a row. */
  Expr value(Image image, Column column) {
    Expr value = field(image.of(column));
    return relation.filter() == null || column.isKey()
        ? value
        : Exprs.call(
            Operator.CASE,
            value.type(),
            image == Image.BEFORE ? wasThere : isThere,
            value,
            new Expr.Literal(null, value.type()));
  }

  Plan select(List<Expr> values) {
    return new Plan.Project(rows, values);
  }
}
