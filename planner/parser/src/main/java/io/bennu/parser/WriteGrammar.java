package io.bennu.parser;

import io.bennu.api.Lists;
import io.bennu.parser.Statement.Assignment;
import io.bennu.parser.Statement.Reaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSnapshot;
import org.apache.calcite.sql.parser.SqlParserPos;

/** The productions for the statements that write rows. */
final class WriteGrammar {
  private final Grammar grammar;
  private final List<DynamicColumn> dynamic = new ArrayList<>();

  WriteGrammar(Grammar grammar) {
    this.grammar = grammar;
  }

  /** Empty if the statement is of another kind. */
  Optional<Statement> parse() {
    boolean upsert = grammar.accept("UPSERT");
    if (upsert || grammar.accept("INSERT")) {
      return Optional.of(insert(upsert));
    } else if (grammar.accept("UPDATE")) {
      return Optional.of(change(true));
    } else if (grammar.accept("DELETE")) {
      grammar.expect("FROM");
      return Optional.of(change(false));
    }
    return grammar.accept("MERGE") ? Optional.of(merge()) : Optional.empty();
  }

  private Statement insert(boolean upsert) {
    grammar.expect("INTO");
    SqlIdentifier name = grammar.qualifiedName(2);
    String alias = grammar.accept("AS") ? grammar.name() : Lists.last(name.names);
    Statement.NewRows rows = newRows(true);
    Statement.OnDuplicate onDuplicate = grammar.accept("ON", "DUPLICATE")
        ? onDuplicate()
        : grammar.accept("ON", "CONFLICT") ? onConflict() : null;
    return new Statement.Insert(upsert, target(name, alias), rows, onDuplicate);
  }

  private Statement.NewRows newRows(boolean many) {
    boolean listed = grammar.at("(")
        && StatementParser.QUERY_STARTS.stream().noneMatch(start -> grammar.at("(", start));
    List<SqlIdentifier> columns = listed ? grammar.parenthesized(this::writtenColumn) : List.of();
    boolean overriding = grammar.accept("OVERRIDING", "SYSTEM", "VALUE");
    if (!listed && grammar.accept("DEFAULT", "VALUES")) {
      return new Statement.NewRows(columns, overriding, List.of(List.of()), null);
    } else if (grammar.accept("VALUES")) {
      return new Statement.NewRows(
          columns, overriding, many ? grammar.commaList(this::row) : List.of(row()), null);
    } else if (many && StatementParser.QUERY_STARTS.contains(grammar.peek())) {
      return new Statement.NewRows(columns, overriding, List.of(), grammar.query());
    }
    throw grammar.expected(many ? "VALUES or SELECT" : "VALUES");
  }

  private List<SqlNode> row() {
    return grammar.parenthesized(grammar::writtenValue);
  }

  private SqlIdentifier writtenColumn() {
    SqlIdentifier column = grammar.qualifiedName(2);
    if (grammar.atName()) {
      dynamic.add(new DynamicColumn(column, TypeNames.read(grammar)));
    }
    return column;
  }

  /** Reads the alias of the table that is changed, and any dynamic columns before or after it. */
  private String targetAlias(SqlIdentifier table) {
    dynamicColumns();
    String alias = alias().orElse(Lists.last(table.names));
    dynamicColumns();
    return alias;
  }

  private void dynamicColumns() {
    if (grammar.at("(")) {
      dynamic.addAll(grammar.parenthesized(
          () -> new DynamicColumn(grammar.qualifiedName(2), TypeNames.read(grammar))));
    }
  }

  private Statement.OnDuplicate onDuplicate() {
    grammar.expect("KEY");
    if (grammar.accept("IGNORE")) {
      return new Statement.OnDuplicate(true, List.of(), List.of());
    }
    boolean inserts = grammar.accept("UPDATE");
    if (!inserts && !grammar.accept("UPDATE_ONLY")) {
      throw grammar.expected("IGNORE, UPDATE or UPDATE_ONLY");
    }
    return new Statement.OnDuplicate(inserts, assignments(), List.of());
  }

  /** PostgreSQL's spelling, which names the key. */
  private Statement.OnDuplicate onConflict() {
    grammar.refuse("ON CONFLICT ON CONSTRAINT (name the key's columns)", "ON", "CONSTRAINT");
    List<SqlIdentifier> key =
        grammar.at("(") ? grammar.parenthesized(() -> grammar.qualifiedName(2)) : List.of();
    grammar.expect("DO");
    if (grammar.accept("NOTHING")) {
      return new Statement.OnDuplicate(true, List.of(), key);
    } else if (!grammar.accept("UPDATE", "SET")) {
      throw grammar.expected("NOTHING or UPDATE SET");
    }
    List<Assignment> assignments = assignments();
    grammar.refuse("ON CONFLICT with WHERE (write MERGE)", "WHERE");
    return new Statement.OnDuplicate(true, assignments, key);
  }

  private Statement change(boolean update) {
    SqlIdentifier name = grammar.qualifiedName(2);
    String alias = targetAlias(name);
    List<Assignment> assignments = List.of();
    if (update) {
      grammar.expect("SET");
      assignments = assignments();
      grammar.refuse("UPDATE with FROM (write MERGE)", "FROM");
    }
    SqlNode where = grammar.accept("WHERE") ? grammar.expression() : null;
    SqlNode rows = grammar.orderAndLimit(
        StatementParser.select(new SqlNodeList(name.getParserPosition()), null, where));
    return new Statement.Change(target(name, alias), assignments, rows);
  }

  private List<Assignment> assignments() {
    return grammar.commaList(this::assignment).stream().flatMap(List::stream).toList();
  }

  private List<Assignment> assignment() {
    if (!grammar.at("(")) {
      SqlIdentifier column = grammar.qualifiedName(3);
      grammar.expect("=");
      return List.of(new Assignment(column, grammar.writtenValue()));
    }
    List<Assignment> assignments = new ArrayList<>();
    List<SqlIdentifier> columns = grammar.parenthesized(() -> grammar.qualifiedName(3));
    grammar.expect("=");
    grammar.refuse("Setting several columns from one subquery", "(", "SELECT");
    for (SqlIdentifier column : columns) {
      grammar.expect(assignments.isEmpty() ? "(" : ",");
      assignments.add(new Assignment(column, grammar.writtenValue()));
    }
    grammar.expect(")");
    return assignments;
  }

  private Statement merge() {
    grammar.expect("INTO");
    SqlIdentifier name = grammar.qualifiedName(2);
    String alias = targetAlias(name);
    grammar.expect("USING");
    SqlNode rows = grammar.at("(")
        ? subquery()
        : grammar.at("TABLE", "(") ? grammar.tableFunction() : grammar.qualifiedName(2);
    SqlNode source = grammar.accept("FOR", "SYSTEM_TIME", "AS", "OF")
        ? new SqlSnapshot(rows.getParserPosition(), rows, grammar.expression())
        : rows;
    String sourceAlias = alias()
        .orElseGet(() -> rows instanceof SqlIdentifier table ? Lists.last(table.names) : "source");
    SqlParserPos position = source.getParserPosition();
    List<SqlNode> named =
        new ArrayList<>(List.of(source, new SqlIdentifier(sourceAlias, position)));
    if (grammar.at("(")) {
      named.addAll(grammar.parenthesized(() -> grammar.qualifiedName(1)));
    }
    grammar.expect("ON");
    SqlNode on = grammar.expression();
    List<Statement.When> clauses = new ArrayList<>();
    do {
      clauses.add(when());
    } while (grammar.at("WHEN"));
    return new Statement.Merge(
        target(name, alias),
        PlainOperator.AS.createCall(position, named),
        sourceAlias,
        on,
        List.copyOf(clauses));
  }

  private SqlNode subquery() {
    grammar.expect("(");
    SqlNode query = grammar.query();
    grammar.expect(")");
    return query;
  }

  private Statement.When when() {
    grammar.expect("WHEN");
    boolean matched = !grammar.accept("NOT");
    grammar.expect("MATCHED");
    grammar.refuse("WHEN NOT MATCHED BY SOURCE", "BY", "SOURCE");
    if (!matched) {
      grammar.accept("BY", "TARGET");
    }
    SqlNode condition = grammar.accept("AND") ? grammar.expression() : null;
    grammar.expect("THEN");
    if (grammar.accept("DO", "NOTHING")) {
      return new Statement.When(matched, condition, Reaction.NOTHING, List.of(), null);
    } else if (!matched) {
      grammar.expect("INSERT");
      return new Statement.When(false, condition, Reaction.INSERT, List.of(), newRows(false));
    } else if (grammar.accept("DELETE")) {
      return new Statement.When(true, condition, Reaction.DELETE, List.of(), null);
    } else if (grammar.accept("UPDATE", "SET")) {
      return new Statement.When(true, condition, Reaction.UPDATE, assignments(), null);
    }
    throw grammar.expected("UPDATE SET, DELETE or DO NOTHING");
  }

  /** Reads the RETURNING that ends the statement, if any. */
  private Statement.Target target(SqlIdentifier name, String alias) {
    return new Statement.Target(
        ExtendedName.of(name, dynamic),
        alias,
        grammar.accept("RETURNING") ? grammar.commaList(this::selectItem) : List.of());
  }

  private SqlNode selectItem() {
    SqlParserPos position = new SqlParserPos(1, grammar.offset() + 1);
    if (grammar.accept("*")) {
      return SqlIdentifier.star(position);
    }
    SqlNode value = grammar.expression();
    return alias()
        .<SqlNode>map(alias ->
            PlainOperator.AS.createCall(position, value, new SqlIdentifier(alias, position)))
        .orElse(value);
  }

  private Optional<String> alias() {
    return grammar.accept("AS") || (grammar.atName() && !grammar.at("RETURNING"))
        ? Optional.of(grammar.name())
        : Optional.empty();
  }
}
