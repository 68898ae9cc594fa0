package io.bennu.api.ddl;

import io.bennu.api.catalog.AlterTable;
import io.bennu.api.catalog.Check;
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
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Adds and drops CHECK and UNIQUE constraints, whose names are distinct within a table. */
final class ConstraintRules {
  private ConstraintRules() {}

  static void add(Draft draft, long tableId, List<Constraint> constraints) {
    for (Constraint constraint : constraints) {
      Target target = Target.of(draft.table(tableId));
      TableSchema table = target.table();
      String name = name(draft, target, constraint, constraints);
      if (constraint instanceof Constraint.Condition condition) {
        Check check = new Check(name, target.resolveCondition(condition.condition()));
        draft.alter(new SchemaBuilder(table)
            .checks(Stream.concat(table.checks().stream(), Stream.of(check)).toList())
            .build());
        draft.validate(tableId);
      } else {
        List<IndexDdl.Part> parts = ((Constraint.Unique) constraint)
            .columns().stream().map(column -> part(target, column)).toList();
        IndexRules.create(
            draft,
            target,
            new IndexDdl.Create(
                table.name(), name, false, Index.Type.GLOBAL, true, parts, List.of(), null));
      }
    }
  }

  private static IndexDdl.Part part(Target target, Ddl.ColumnName name) {
    RowExpression column = RowExpression.of(target.visible(), target.column(name));
    return new IndexDdl.Part(
        ExpressionDefinition.of(name, column.expr().type(), column.sql()), false);
  }

  private static String name(
      Draft draft, Target target, Constraint constraint, List<Constraint> all) {
    TableSchema table = target.table();
    Predicate<String> taken = name -> name.equals(table.keyName())
        || table.checks().stream().anyMatch(check -> check.name().equals(name))
        || unique(draft, target, name).isPresent();
    if (!constraint.name().isEmpty()) {
      if (taken.test(constraint.name())) {
        throw SqlError.CONSTRAINT_EXISTS.with(
            "Table %s already has a constraint %s. Choose another name."
                .formatted(table.name(), constraint.name()));
      }
      return constraint.name();
    }
    String suffix = constraint instanceof Constraint.Unique unique
        ? unique.columns().stream().map(Ddl.ColumnName::name).collect(Collectors.joining("_"))
            + "_KEY"
        : "CHECK";
    return Names.unused(
        table.name().name() + "_" + suffix,
        name -> taken.test(name)
            || all.stream().anyMatch(other -> other.name().equals(name))
            || !Names.claimRelation(draft, new TableName(table.name().schema(), name), true));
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
