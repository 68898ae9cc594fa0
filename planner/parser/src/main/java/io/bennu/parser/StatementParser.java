package io.bennu.parser;

import io.bennu.api.catalog.TableName;
import io.bennu.api.error.SqlError;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.jspecify.annotations.Nullable;

/** Parses one statement. Use it once. */
public final class StatementParser {

  static final Set<String> QUERY_STARTS = Set.of("SELECT", "WITH", "VALUES", "(");
  private static final Set<String> UNSUPPORTED_STATEMENTS = Set.of("DESCRIBE", "CALL", "SET");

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
    String first = grammar.peek();
    Statement statement =
        QUERY_STARTS.contains(first) || first.equals("UPSERT") || first.equals("INSERT")
            ? queryOrWrite()
            : anyStatement(constants);
    grammar.expectEnd();
    return statement;
  }

  private Statement anyStatement(Constants constants) {
    return new DdlGrammar(grammar, defaultSchema, constants)
        .parse()
        .<Statement>map(Statement.Define::new)
        .or(new SessionGrammar(grammar)::parse)
        .orElseGet(() -> grammar.accept("EXPLAIN") ? explain() : queryOrWrite());
  }

  /** Parses the text as one expression instead. */
  public SqlNode expression() {
    SqlNode expression = grammar.expression();
    grammar.expectEnd();
    return expression;
  }

  private Statement explain() {
    boolean analyze = grammar.accept("ANALYZE") || grammar.accept("(", "ANALYZE", ")");
    boolean withRegions = !grammar.at("WITH", "REGIONS", "AS") && grammar.accept("WITH", "REGIONS");
    grammar.accept("PLAN", "FOR");
    return new Statement.Explain(queryOrWrite(), withRegions, analyze);
  }

  private Statement queryOrWrite() {
    String first = grammar.peek();
    if (QUERY_STARTS.contains(first)) {
      return query();
    }
    return new WriteGrammar(grammar)
        .parse()
        .orElseThrow(() -> UNSUPPORTED_STATEMENTS.contains(first)
            ? grammar.unsupported(first)
            : grammar.expected("a statement, such as SELECT, UPSERT or DELETE"));
  }

  private Statement query() {
    SqlNode query = grammar.query();
    if (!grammar.accept("FOR", "UPDATE")) {
      grammar.accept("FOR", "READ", "ONLY");
      return new Statement.Query(query);
    }
    List<SqlIdentifier> names =
        grammar.accept("OF") ? grammar.commaList(() -> grammar.qualifiedName(3)) : List.of();
    grammar.refuse("SKIP LOCKED", "SKIP", "LOCKED");
    grammar.accept("NOWAIT"); // It never waits.
    return new Statement.Lock(query, names);
  }
}
