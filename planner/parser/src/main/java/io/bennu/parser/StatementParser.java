package io.bennu.parser;

import io.bennu.api.catalog.TableName;
import io.bennu.api.error.SqlError;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Parses one statement, and holds the productions for writes. Use it once. */
public final class StatementParser {
  /**
   * What {@code ||} is parsed as. It must bind between {@code *} and {@code +}, as this operator
   * does and Calcite's own {@code ||} does not.
   */
  public static final SqlOperator CONCAT = SqlStdOperatorTable.BITAND_OPERATOR;

  private static final Set<String> QUERY_STARTS = Set.of("SELECT", "WITH", "VALUES", "(");
  private static final Set<String> UNSUPPORTED_STATEMENTS = Set.of(
      "MERGE",
      "TRUNCATE",
      "USE",
      "SHOW",
      "DESCRIBE",
      "GRANT",
      "REVOKE",
      "BEGIN",
      "START",
      "COMMIT",
      "ROLLBACK",
      "SAVEPOINT",
      "DECLARE",
      "OPEN",
      "FETCH",
      "CLOSE",
      "CALL",
      "SET",
      "TRACE");

  private final Tokens tokens;
  private final Grammar grammar;
  private final String defaultSchema;

  /** Works out a constant expression of DDL. */
  public interface Constants {
    @Nullable
    Object valueOf(SqlNode expression);
  }

  public StatementParser(SqlText text, String defaultSchema) {
    this.tokens = new Tokens(text);
    this.grammar = new Grammar(text, tokens);
    this.defaultSchema = defaultSchema;
  }

  /** The table that a name of one or two parts stands for. */
  public static TableName tableName(SqlIdentifier name, String defaultSchema) {
    List<String> parts = name.names;
    if (parts.size() > 2) {
      throw SqlError.UNKNOWN_TABLE.with(
          "Table " + String.join(".", parts) + " does not exist. Name a table as SCHEMA.TABLE.");
    }
    return new TableName(
        parts.size() == 2 ? parts.get(0) : defaultSchema, parts.get(parts.size() - 1));
  }

  /** A SELECT with no other clauses. */
  public static SqlSelect select(
      SqlNodeList items, @Nullable SqlNode from, @Nullable SqlNode where) {
    return new SqlSelect(
        items.getParserPosition(),
        null,
        items,
        from,
        where,
        null,
        null,
        null,
        null,
        null,
        null,
        null,
        null);
  }

  public int parameterCount() {
    return tokens.parameterCount();
  }

  public Hints hints() {
    return tokens.hints();
  }

  public Statement parse(Constants constants) {
    Statement statement = new DdlGrammar(grammar, defaultSchema, constants)
        .parse()
        .<Statement>map(Statement.Define::new)
        .orElseGet(() -> grammar.accept("EXPLAIN") ? explain() : queryOrWrite());
    grammar.refuse("RETURNING", "RETURNING");
    grammar.refuse("FOR UPDATE", "FOR", "UPDATE");
    grammar.expectEnd();
    return statement;
  }

  private Statement explain() {
    grammar.refuse("EXPLAIN ANALYZE", "ANALYZE");
    grammar.accept("PLAN", "FOR");
    return new Statement.Explain(queryOrWrite());
  }

  private Statement queryOrWrite() {
    String first = grammar.peek();
    if (QUERY_STARTS.contains(first)) {
      return new Statement.Query(grammar.query());
    } else if (grammar.accept("UPSERT") || grammar.accept("INSERT")) {
      return insert(first.equals("UPSERT"));
    } else if (grammar.accept("UPDATE")) {
      return change(true);
    } else if (grammar.accept("DELETE")) {
      grammar.expect("FROM");
      return change(false);
    }
    throw UNSUPPORTED_STATEMENTS.contains(first)
        ? grammar.unsupported(first)
        : grammar.expected("a statement, such as SELECT, UPSERT or DELETE");
  }

  private Statement insert(boolean upsert) {
    grammar.expect("INTO");
    TableName table = tableName(grammar.qualifiedName(2), defaultSchema);
    boolean listed = grammar.at("(") && QUERY_STARTS.stream().noneMatch(s -> grammar.at("(", s));
    List<SqlIdentifier> columns = listed ? grammar.parenthesized(this::writtenColumn) : List.of();
    List<List<SqlNode>> rows = List.of();
    SqlNode query = null;
    if (grammar.accept("VALUES")) {
      rows = grammar.commaList(() -> grammar.parenthesized(grammar::writtenValue));
    } else if (QUERY_STARTS.contains(grammar.peek())) {
      query = grammar.query();
    } else {
      throw grammar.expected("VALUES or SELECT");
    }
    grammar.refuse("ON DUPLICATE KEY", "ON", "DUPLICATE");
    grammar.refuse("ON CONFLICT", "ON", "CONFLICT");
    return new Statement.Insert(upsert, table, columns, rows, query);
  }

  private SqlIdentifier writtenColumn() {
    SqlIdentifier column = grammar.qualifiedName(2);
    if (grammar.atName() && TypeNames.isKnown(grammar.peek())) {
      throw grammar.unsupported("A dynamic column");
    }
    return column;
  }

  private Statement change(boolean update) {
    SqlIdentifier name = grammar.qualifiedName(2);
    TableName table = tableName(name, defaultSchema);
    SqlParserPos position = name.getParserPosition();
    SqlNode from = name;
    String alias = table.name();
    if (grammar.accept("AS") || (grammar.atName() && !grammar.at("RETURNING"))) {
      alias = grammar.name();
      from = SqlStdOperatorTable.AS.createCall(position, name, new SqlIdentifier(alias, position));
    }
    List<Statement.Assignment> assignments = List.of();
    if (update) {
      grammar.expect("SET");
      assignments = grammar.commaList(this::assignment);
    }
    SqlNode where = grammar.accept("WHERE") ? grammar.expression() : null;
    SqlSelect rows = select(new SqlNodeList(position), from, where);
    return new Statement.Change(table, alias, assignments, grammar.orderAndLimit(rows));
  }

  private Statement.Assignment assignment() {
    SqlIdentifier column = grammar.qualifiedName(3);
    grammar.expect("=");
    return new Statement.Assignment(column, grammar.writtenValue());
  }
}
