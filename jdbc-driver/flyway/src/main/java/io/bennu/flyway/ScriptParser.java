package io.bennu.flyway;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.flywaydb.core.api.configuration.Configuration;
import org.flywaydb.core.internal.exception.FlywaySqlException;
import org.flywaydb.core.internal.jdbc.JdbcTemplate;
import org.flywaydb.core.internal.jdbc.Results;
import org.flywaydb.core.internal.parser.Parser;
import org.flywaydb.core.internal.parser.ParserContext;
import org.flywaydb.core.internal.parser.ParsingContext;
import org.flywaydb.core.internal.parser.PeekingReader;
import org.flywaydb.core.internal.parser.Recorder;
import org.flywaydb.core.internal.parser.StatementType;
import org.flywaydb.core.internal.parser.Token;
import org.flywaydb.core.internal.parser.TokenType;
import org.flywaydb.core.internal.sqlscript.Delimiter;
import org.flywaydb.core.internal.sqlscript.ParsedSqlStatement;
import org.flywaydb.core.internal.sqlscript.SqlScriptExecutor;

/** Cuts a script into statements, by Bennu's rules for comments and literals. */
final class ScriptParser extends Parser {
  private static final Set<String> DDL = Set.of("CREATE", "ALTER", "DROP", "TRUNCATE");

  ScriptParser(Configuration configuration, ParsingContext context) {
    super(configuration, context, 2);
  }

  @Override
  protected boolean isSingleLineComment(String peek, ParserContext context, int column) {
    return peek.startsWith("--") || peek.startsWith("//");
  }

  /** A literal in which a backslash starts an escape. */
  @Override
  protected boolean isAlternativeStringLiteral(String peek) {
    return peek.equalsIgnoreCase("E'")
        || (peek.startsWith("'")
            && parsingContext.getDatabase() instanceof BennuDatabase database
            && database.phoenixMode());
  }

  @Override
  protected Token handleAlternativeStringLiteral(
      PeekingReader reader, ParserContext context, int position, int line, int column)
      throws IOException {
    reader.swallow(reader.peek('\'') ? 1 : 2);
    reader.swallowUntilIncludingWithEscape('\'', true, '\\');
    return new Token(
        TokenType.STRING, position, line, column, null, null, context.getParensDepth());
  }

  /**
   * DDL commits the script's writes so far. It cannot see uncommitted rows, and a migration often
   * fills a column and then constrains it or drops the old one.
   */
  @Override
  protected ParsedSqlStatement createStatement(
      PeekingReader reader,
      Recorder recorder,
      int position,
      int line,
      int column,
      int codePosition,
      int codeLine,
      int codeColumn,
      StatementType type,
      boolean inTransaction,
      Delimiter delimiter,
      String sql,
      List<Token> tokens,
      boolean batchable) {
    boolean isDdl = tokens.stream()
        .filter(token -> token.getType() == TokenType.KEYWORD)
        .limit(1)
        .anyMatch(first -> DDL.contains(first.getText()));
    return new ParsedSqlStatement(
        position, line, column, sql, delimiter, inTransaction, batchable && !isDdl) {
      @Override
      public Results execute(
          JdbcTemplate jdbc, SqlScriptExecutor executor, Configuration settings) {
        if (isDdl) {
          commit(jdbc.getConnection());
        }
        return super.execute(jdbc, executor, settings);
      }
    };
  }

  private static void commit(Connection connection) {
    try {
      if (!connection.getAutoCommit()) {
        connection.commit();
      }
    } catch (SQLException e) {
      throw new FlywaySqlException("Unable to commit the writes before a DDL statement", e);
    }
  }
}
