package io.bennu.planner.schema;

import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.ExpressionDefinition;
import io.bennu.api.catalog.ObjectDdl;
import io.bennu.api.catalog.QueryView;
import io.bennu.api.error.SqlError;
import io.bennu.parser.Definition;
import io.bennu.parser.Definition.NewColumn;
import io.bennu.parser.Fragment;
import io.bennu.parser.SqlText;
import io.bennu.planner.PlanningContext;
import io.bennu.planner.bind.Binder;
import java.util.List;
import java.util.Optional;

/** Plans one CREATE VIEW: as a view of one table where it can be, and otherwise of its query. */
record ViewPlanner(ElementPlanner elements, SqlText text, Definition.CreateView create) {
  Ddl plan() {
    List<NewColumn> columns = create.columns();
    boolean adds = columns.stream().anyMatch(column -> column.type() != null);
    Definition.Selection selection = create.selection();
    Optional<Ddl> ofTable =
        selection != null && (adds || columns.isEmpty()) ? ofTable(selection) : Optional.empty();
    if (ofTable.isPresent()) {
      return ofTable.get();
    }
    ViewDraft draft = new ViewDraft(elements.context(), create.name());
    Binder.Bound bound = new Binder(text, 0, draft).query(create.query().tree());
    if (adds) {
      throw SqlError.UNSUPPORTED.with("View " + create.name() + " can add columns only to SELECT *"
          + " of one table that is not raw, with a WHERE that depends on the row alone. To name the columns of"
          + " another query, list them without types.");
    }
    return ofQuery(draft, columnNames(bound.labels()));
  }

  private Optional<Ddl> ofTable(Definition.Selection selection) {
    PlanningContext context = new ViewDraft(elements.context(), create.name());
    Relation.Stored parent = Relations.today(context, selection.parent()).orElse(null);
    if (parent == null || parent.table().options().raw()) {
      return Optional.empty();
    }
    ViewContext.requireDepth(parent.via().size() + 1);
    List<Ddl.ColumnDefinition> columns = elements.columns(create.columns());
    Fragment written = selection.filter();
    ExpressionDefinition filter = null;
    FixedValues fixed = FixedValues.NONE;
    if (written != null) {
      RowBinder rows = elements.rows(parent, columns);
      filter = rows.bind(written).map(e -> RowBinder.asCondition(e, "WHERE")).orElse(null);
      if (filter == null) {
        return Optional.empty();
      }
      fixed = FixedValues.of(filter, rows, parent);
    }
    return Optional.of(new ObjectDdl.CreateTableView(
        create.name(),
        create.ifNotExists(),
        create.orReplace(),
        parent.name(),
        columns,
        filter,
        fixed.columns(),
        fixed.writable()));
  }

  private List<String> columnNames(List<String> labels) {
    List<NewColumn> listed = create.columns();
    if (listed.stream()
        .anyMatch(c -> !c.name().family().isEmpty() || c.notNull() || c.defaultValue() != null)) {
      throw SqlError.INVALID_SQL.with(
          "View " + create.name() + " can only give names to its query's columns.");
    } else if (!listed.isEmpty() && listed.size() != labels.size()) {
      throw SqlError.INVALID_SQL.with("View %s lists %d columns, but its query selects %d."
          .formatted(create.name(), listed.size(), labels.size()));
    }
    List<String> names = listed.isEmpty()
        ? labels
        : listed.stream().map(column -> column.name().name()).toList();
    TablePlanner.requireDistinct(names, "View " + create.name());
    return names;
  }

  private Ddl ofQuery(ViewDraft draft, List<String> names) {
    PlanningContext context = elements.context();
    String sql = new KeptSql(create.query(), context, draft.unqualified()).sql();
    List<QueryView.Dependency> dependencies =
        draft.dependencies(new ColumnUse(sql, context.defaultSchema()));
    return new ObjectDdl.CreateQueryView(
        create.name(),
        create.ifNotExists(),
        create.orReplace(),
        sql,
        context.defaultSchema(),
        names,
        dependencies);
  }
}
