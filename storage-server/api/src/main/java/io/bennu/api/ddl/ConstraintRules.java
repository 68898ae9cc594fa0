package io.bennu.api.ddl;

import io.bennu.api.catalog.AlterTable;
import io.bennu.api.catalog.Check;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Constraint;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.ExpressionDefinition;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.IndexDdl;
import io.bennu.api.catalog.RowExpression;
import io.bennu.api.catalog.SchemaBuilder;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Adds and drops CHECK and UNIQUE constraints, whose names are distinct within a table. */
final class ConstraintRules {
  private final Draft draft;
  private final Target target;

  /** The names of the key and of the checks, and all that the statement has given out. */
  private final Set<String> names = new HashSet<>();

  /** How many names have been tried that start like this. */
  private final Map<String, Integer> tried = new HashMap<>();

  private ConstraintRules(Draft draft, TableSchema table) {
    this.draft = draft;
    this.target = Target.of(table);
    names.add(table.keyName());
    table.checks().forEach(check -> names.add(check.name()));
  }

  static void add(Draft draft, long tableId, List<Constraint> constraints) {
    new ConstraintRules(draft, draft.table(tableId)).add(constraints);
  }

  private void add(List<Constraint> constraints) {
    TableSchema table = target.table();
    for (Constraint constraint : constraints) {
      if (!constraint.name().isEmpty() && !take(constraint.name())) {
        throw SqlError.CONSTRAINT_EXISTS.with(
            "Table %s already has a constraint %s. Choose another name."
                .formatted(table.name(), constraint.name()));
      }
    }
    List<Check> checks = new ArrayList<>(table.checks());
    for (Constraint constraint : constraints) {
      String name = constraint.name().isEmpty() ? madeUpName(constraint) : constraint.name();
      if (constraint instanceof Constraint.Condition condition) {
        checks.add(new Check(name, target.resolveCondition(condition.condition())));
      } else {
        addIndex(name, (Constraint.Unique) constraint);
      }
    }
    if (checks.size() > table.checks().size()) {
      draft.alter(new SchemaBuilder(table).checks(List.copyOf(checks)).build());
      draft.validate(target.id());
    }
  }

  private void addIndex(String name, Constraint.Unique unique) {
    List<IndexDdl.Part> parts = unique.columns().stream().map(this::part).toList();
    IndexRules.create(
        draft,
        target,
        new IndexDdl.Create(
            target.name(), name, false, Index.Type.GLOBAL, true, parts, List.of(), null));
  }

  private IndexDdl.Part part(Ddl.ColumnName name) {
    Column column = target.column(name);
    String sql = RowExpression.of(target.table(), column).sql();
    return new IndexDdl.Part(ExpressionDefinition.of(name, column.type(), sql), false);
  }

  private boolean take(String name) {
    return unique(draft, target, name).isEmpty() && names.add(name);
  }

  /** Such as T_A_B_KEY or T_CHECK, and then T_CHECK2. */
  private String madeUpName(Constraint constraint) {
    String stem = target.name().name() + "_"
        + (constraint instanceof Constraint.Unique unique
            ? unique.columns().stream()
                .map(Ddl.ColumnName::name)
                .collect(Collectors.joining("_", "", "_KEY"))
            : "CHECK");
    while (true) {
      int number = tried.merge(stem, 1, Integer::sum);
      String name = number == 1 ? stem : stem + number;
      if (Names.claimRelation(draft, new TableName(target.name().schema(), name), true)
          && take(name)) {
        return name;
      }
    }
  }

  private static Optional<Index> unique(Draft draft, Target target, String name) {
    return IndexRules.find(draft, target, name).filter(Index::unique);
  }

  static void drop(Draft draft, AlterTable.DropConstraint ddl) {
    Target target = Target.ownTable(draft, ddl.table());
    TableSchema table = target.table();
    List<Check> others = table.checks().stream()
        .filter(check -> !check.name().equals(ddl.name()))
        .toList();
    Optional<Index> unique = unique(draft, target, ddl.name());
    if (others.size() < table.checks().size()) {
      draft.alter(new SchemaBuilder(table).checks(others).build());
    } else if (unique.isPresent()) {
      IndexRules.remove(draft, unique.get());
    } else if (ddl.name().equals(table.keyName())) {
      throw SqlError.UNSUPPORTED.with("%s is the primary key of %s, and cannot be dropped."
          .formatted(ddl.name(), table.name()));
    } else if (!ddl.ifExists()) {
      throw SqlError.UNKNOWN_CONSTRAINT.with(
          "Table " + table.name() + " has no constraint " + ddl.name() + ".");
    }
  }
}
