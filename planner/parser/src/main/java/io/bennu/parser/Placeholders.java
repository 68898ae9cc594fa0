package io.bennu.parser;

import io.bennu.api.error.SqlError;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.impl.SqlParserImplConstants;
import org.apache.calcite.sql.parser.impl.Token;
import org.apache.calcite.sql.util.SqlShuttle;

/**
 * The parameters of a statement: either question marks, or Phoenix's {@code :1} and {@code :2},
 * which may come in any order and more than once.
 */
final class Placeholders extends SqlShuttle {
  private static final int MOST_DIGITS = 5;

  private final Map<Integer, Integer> indexByColumn = new HashMap<>();
  private int count;

  Placeholders(List<Token> tokens, SqlText text) {
    boolean marks = false;
    for (Token token : tokens) {
      if (token.kind != SqlParserImplConstants.HOOK) {
        continue;
      } else if (token.image.equals("?")) {
        marks = true;
        count++;
      } else {
        int number = number(token, text);
        indexByColumn.put(token.beginColumn, number - 1);
        count = Math.max(count, number);
      }
      if (marks && !indexByColumn.isEmpty()) {
        throw invalid(token, text, "use either ? or numbered parameters, but not both");
      }
    }
  }

  int count() {
    return count;
  }

  /** The index of the parameter at a token, which so many others precede. */
  int index(int column, int earlier) {
    return indexByColumn.getOrDefault(column, earlier);
  }

  /** Calcite numbers parameters as it meets them. This gives them their written numbers. */
  SqlNode renumber(SqlNode tree) {
    return indexByColumn.isEmpty() ? tree : Objects.requireNonNull(tree.accept(this));
  }

  @Override
  public SqlNode visit(SqlDynamicParam parameter) {
    int index = index(parameter.getParserPosition().getColumnNum(), parameter.getIndex());
    return new SqlDynamicParam(index, parameter.getParserPosition());
  }

  private static int number(Token token, SqlText text) {
    String digits = token.image.substring(1);
    int number = digits.length() > MOST_DIGITS ? 0 : Integer.parseInt(digits);
    if (number == 0) {
      throw invalid(token, text, "parameters are numbered from :1 to :99999");
    }
    return number;
  }

  private static RuntimeException invalid(Token token, SqlText text, String advice) {
    return SqlError.SYNTAX.with(
        "Syntax error" + text.at(token.beginColumn - 1) + ": " + advice + ".");
  }
}
