package io.bennu.planner.schema;

import io.bennu.api.catalog.AlterTable;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.SchemaRules;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.mapping.MappedTables;
import io.bennu.parser.Alteration;
import io.bennu.parser.Definition;
import io.bennu.parser.Options;
import io.bennu.planner.PlanningContext;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Plans one ALTER TABLE or ALTER VIEW. */
record AlterPlanner(ElementPlanner elements, Relation.Stored target)
    implements Alteration.Visitor<List<Ddl>> {
  static List<Ddl> plan(Definition.Alter alter, ElementPlanner elements) {
    PlanningContext context = elements.context();
    TableName name = alter.name();
    boolean isTable = context.tableToWrite(name).isPresent();
    boolean isView = !isTable && context.object(CatalogObject.Kind.VIEW, name).isPresent();
    if (alter.ifExists() && !isTable && !isView) {
      return List.of();
    } else if (alter.view()
        ? isTable && context.tableToWrite(name).filter(MappedTables::isView).isEmpty()
        : isView) {
      String kind = isTable ? "TABLE" : "VIEW";
      throw SqlError.INVALID_SQL.with(
          "%s is a %s. Change it with ALTER %s.".formatted(name, isTable ? "table" : "view", kind));
    } else if (isView && Relations.today(context, name).isEmpty()) {
      throw SqlError.UNSUPPORTED.with(
          "View " + name + " takes its columns from its query. Use CREATE OR REPLACE VIEW.");
    }
    return alter.alteration().accept(new AlterPlanner(elements, Relations.toChange(context, name)));
  }

  private boolean isView() {
    return !target.via().isEmpty();
  }

  private BennuException notForView() {
    return SqlError.UNSUPPORTED.with(
        "ALTER VIEW can only rename " + target.name()
            + ", and add and drop its columns. For anything else, use CREATE OR REPLACE VIEW or alter its table.");
  }

  @Override
  public List<Ddl> ready(Alteration.Ready ready) {
    if (isView()
        && !(ready.ddl() instanceof Ddl.DropColumns || ready.ddl() instanceof AlterTable.Rename)) {
      throw notForView();
    }
    return List.of(ready.ddl());
  }

  @Override
  public List<Ddl> add(Alteration.Add add) {
    if (isView() && add.elements().hasConstraints()) {
      throw notForView();
    }
    List<Ddl.ColumnDefinition> columns = add.elements().columns().stream()
        .map(column -> elements.column(column, column.type(), !isView()))
        .toList();
    Set<String> families = new LinkedHashSet<>(target.table().families());
    columns.forEach(column -> families.add(column.name().family()));
    families.remove("");
    return List.of(new Ddl.AddColumns(
        target.name(),
        add.ifNotExists(),
        columns,
        ElementPlanner.constraints(add.elements(), elements.rows(target, columns)),
        add.cascade(),
        options(add.options(), families).orElse(null)));
  }

  @Override
  public List<Ddl> setDefault(Alteration.SetDefault set) {
    if (isView()) {
      throw notForView();
    }
    Ddl.ColumnName name = set.column();
    Column column = target
        .find(name.family(), name.name())
        .orElseThrow(() -> SchemaRules.unknownColumn(target.name(), name.toString()));
    return List.of(new AlterTable.SetDefault(
        target.name(), name, elements.defaultText(name, column.type(), set.value())));
  }

  @Override
  public List<Ddl> setOptions(Alteration.SetOptions set) {
    return options(set.options(), Set.copyOf(target.table().families()))
        .map(List::<Ddl>of)
        .orElse(List.of());
  }

  private Optional<AlterTable.SetOptions> options(Options given, Set<String> families) {
    if (isView()) {
      given.requireTuning("a view");
      return Optional.empty();
    }
    given.requireFamilies(families);
    TableSchema table = target.table();
    TableOptions options = given.applyTo(table.options());
    return options.equals(table.options())
        ? Optional.empty()
        : Optional.of(new AlterTable.SetOptions(table.name(), table.version(), options));
  }
}
