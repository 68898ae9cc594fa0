package io.bennu.jdbc.session;

import static java.util.stream.Collectors.joining;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Generator;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.RowExpression;
import io.bennu.api.catalog.SchemaRules;
import io.bennu.api.error.SqlError;
import io.bennu.parser.Lexer;
import io.bennu.planner.PlannedStatement;
import io.bennu.planner.PlannedStatement.Verb;
import io.bennu.planner.schema.Relation;
import java.util.List;
import java.util.stream.Stream;

/**
 * The columns that a caller wants back from a write, by name or by position from 1. With neither,
 * those of an insert are its identity columns, or else its primary key.
 */
public record GeneratedKeys(List<String> names, List<Integer> positions) {
  public static final GeneratedKeys AUTOMATIC = new GeneratedKeys(List.of(), List.of());

  /** The statement with a RETURNING of those columns, or as it is if there are none. */
  String rewrite(String sql, boolean phoenixMode, PlannedStatement.Modify modify) {
    List<Column> columns = columns(modify);
    if (columns.isEmpty()) {
      return sql;
    }
    Lexer lexer = new Lexer(sql, phoenixMode);
    int end = 0;
    while (lexer.next() != Lexer.Kind.END && !lexer.is(";")) {
      end = lexer.end();
    }
    String table = RowExpression.quoted(modify.alias()) + ".";
    return columns.stream()
        .map(c -> table
            + (c.isKey() ? "" : RowExpression.quoted(c.family()) + ".")
            + RowExpression.quoted(c.name()))
        .collect(joining(", ", sql.substring(0, end) + " RETURNING ", ""));
  }

  private List<Column> columns(PlannedStatement.Modify modify) {
    Relation.Stored target = modify.target();
    if (!equals(AUTOMATIC)) {
      return Stream.concat(
              names.stream().map(name -> named(target, name)),
              positions.stream().map(position -> at(target, position)))
          .toList();
    } else if (modify.verb() == Verb.UPDATE || modify.verb() == Verb.DELETE) {
      return List.of();
    }
    List<Column> identities = target.columns().stream()
        .filter(column -> column.generator() instanceof Generator.Identity)
        .toList();
    return identities.isEmpty() ? target.key().stream().map(KeyPart::column).toList() : identities;
  }

  private static Column named(Relation.Stored target, String name) {
    return target
        .find("", name)
        .or(() -> target.columns().stream()
            .filter(column -> column.name().equalsIgnoreCase(name)
                || RowExpression.quoted(column.name()).equals(name))
            .findFirst())
        .orElseThrow(() -> SchemaRules.unknownColumn(target.name(), name));
  }

  private static Column at(Relation.Stored target, int position) {
    if (position < 1 || position > target.columns().size()) {
      throw SqlError.BAD_INDEX.with("%s has no column %d. There are %d, counted from 1."
          .formatted(target.name(), position, target.columns().size()));
    }
    return target.columns().get(position - 1);
  }
}
