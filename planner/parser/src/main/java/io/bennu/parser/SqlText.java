package io.bennu.parser;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.util.Locale;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * The text of a statement. In the trees made from it, a position's column is the offset plus one,
 * and its line means nothing.
 *
 * @param phoenixMode whether {@code ''} is NULL and a backslash in a string starts an escape
 */
public record SqlText(String sql, boolean phoenixMode) {
  private static final int LONGEST_LABEL = 128;

  /** The phrase " at line 1, column 8" for an offset, or nothing for a negative one. */
  public String at(int offset) {
    if (offset < 0) {
      return "";
    }
    int lineStart = sql.lastIndexOf('\n', offset - 1) + 1;
    long line = 1 + sql.chars().limit(lineStart).filter(c -> c == '\n').count();
    return " at line " + line + ", column " + (offset - lineStart + 1);
  }

  public String at(SqlNode node) {
    return at(node.getParserPosition().getColumnNum() - 1);
  }

  public BennuException unsupported(String feature, SqlNode node) {
    return SqlError.UNSUPPORTED.with(feature + at(node) + " is not supported.");
  }

  /** An expression as it was written, with its words in capitals and without comments. */
  public String label(SqlNode node) {
    SqlParserPos position = node.getParserPosition();
    Lexer lexer = new Lexer(sql, phoenixMode);
    int previousEnd = Math.max(0, position.getColumnNum() - 1);
    lexer.resumeAt(previousEnd);
    StringBuilder label = new StringBuilder();
    while (lexer.next() != Lexer.Kind.END
        && lexer.start() < position.getEndColumnNum()
        && label.length() < LONGEST_LABEL) {
      label.append(lexer.start() > previousEnd ? " " : "");
      label.append(
          lexer.kind() == Lexer.Kind.WORD ? lexer.text().toUpperCase(Locale.ROOT) : lexer.text());
      previousEnd = lexer.end();
    }
    return label.length() > LONGEST_LABEL ? label.substring(0, LONGEST_LABEL) : label.toString();
  }
}
