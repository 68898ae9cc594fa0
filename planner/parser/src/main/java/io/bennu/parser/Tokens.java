package io.bennu.parser;

import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.COMMA;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.EOF;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.EXCEPT;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.HOOK;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.IDENTIFIER;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.INTERSECT;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.LBRACKET;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.LPAREN;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.QUOTED_IDENTIFIER;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.RBRACKET;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.RPAREN;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.UNION;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.WHEN;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.tokenImage;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.impl.Token;

/** A cursor over the tokens that a {@link TokenReader} makes of a statement. */
final class Tokens {
  private static final Map<String, Integer> KINDS = kindsByImage();

  private static final Set<String> OPERATORS = Set.of(
      "AND",
      "OR",
      "NOT",
      "IS",
      "IN",
      "LIKE",
      "BETWEEN",
      "=",
      "<>",
      "!=",
      "<",
      "<=",
      ">",
      ">=",
      "+",
      "-",
      "*",
      "/",
      "%",
      "||",
      "UNION",
      "INTERSECT",
      "EXCEPT",
      "JOIN");

  private static final int LONGEST_QUOTED = 40;

  private final SqlText text;
  private final List<Token> tokens;
  private final Hints hints;
  private final Placeholders parameters;
  private int position;
  private int furthest;
  private int marksTaken;
  private int longestRun = -1;

  Tokens(SqlText text) {

    TokenReader reader = new TokenReader(text);
    this.text = text;
    parameters = reader.respell();
    tokens = reader.tokens();
    hints = reader.hints();
  }

  /** The index of the next token. */
  int position() {
    return position;
  }

  /** Past the end there is always the last token, whose image is empty. */
  Token at(int index) {
    return tokens.get(Math.min(index, tokens.size() - 1));
  }

  /** As {@link #at}, and it counts for {@link #furthest}. */
  Token lookAt(int index) {
    furthest = Math.max(furthest, index);
    return at(index);
  }

  /** Takes the tokens before this index. */
  void advanceTo(int index) {
    for (; position < index; position++) {
      marksTaken += at(position).kind == HOOK ? 1 : 0;
    }
    lookAt(index - 1);
  }

  /** How many parameters lie before the next token. */
  int marksTaken() {
    return marksTaken;
  }

  /** The furthest token that a grammar has looked at, which is the one that it could not take. */
  Token furthest() {
    return at(furthest);
  }

  Hints hints() {
    return hints;
  }

  int parameterCount() {
    return parameters.count();
  }

  Placeholders parameters() {
    return parameters;
  }

  BennuException syntaxError(Token token, String advice) {
    int start = token.beginColumn - 1;
    String found = token.kind == EOF
        ? "the statement ends too early"
        : "did not expect "
            + text.sql().substring(start, Math.min(token.endColumn, start + LONGEST_QUOTED));
    String quoting = SoftKeywords.isReserved(token)
        ? " To use that word as a name, put it in double quotes."
        : "";
    return SqlError.SYNTAX.with(
        "Syntax error" + text.at(start) + ": " + found + "." + advice + quoting);
  }

  static int kindOfWord(String word) {
    return kindOf(word, IDENTIFIER);
  }

  static int kindOf(String image, int otherwise) {
    return KINDS.getOrDefault(image, otherwise);
  }

  /** What a name stands for, without any quotes. */
  static String name(Token name) {
    return name.kind == QUOTED_IDENTIFIER ? unquoted(name.image, "\"") : name.image;
  }

  /** What a string stands for. */
  static String string(Token string) {
    return unquoted(string.image, "'");
  }

  private static String unquoted(String image, String quote) {
    String inside = image.substring(1, image.length() - 1);
    return inside.contains(quote) ? inside.replace(quote.repeat(2), quote) : inside;
  }

  static SqlParserPos place(Token token) {
    return new SqlParserPos(1, token.beginColumn, 1, token.endColumn);
  }

  /** A token that was not written, at the position of one that was. */
  static Token inPlaceOf(Token written, int kind, String image) {
    return token(kind, image, written.beginColumn, written.endColumn);
  }

  /** The whole statement counts as line 1, so a column is a place in its text, from 1. */
  static Token token(int kind, String image, int beginColumn, int endColumn) {
    Token token = new Token();
    token.kind = kind;
    token.image = image;
    token.beginLine = 1;
    token.endLine = 1;
    token.beginColumn = beginColumn;
    token.endColumn = endColumn;
    return token;
  }

  /** The most operators in one run. It refuses more than Calcite's grammar arranges quickly. */
  int longestRun() {
    if (longestRun >= 0) {
      return longestRun;
    }
    int longest = 0;
    int setOperators = 0;
    int[] operators = new int[SqlLimits.PARENTHESES.most() + 1];
    int depth = 0;
    for (Token token : tokens) {
      if (token.kind == LPAREN || token.kind == LBRACKET) {
        SqlLimits.PARENTHESES.check(++depth);
        operators[depth] = 0;
      } else if (token.kind == RPAREN || token.kind == RBRACKET) {
        depth = Math.max(0, depth - 1);
      } else if (token.kind == COMMA || token.kind == WHEN) {
        operators[depth] = 0;
      } else if (OPERATORS.contains(token.image)) {
        longest = Math.max(longest, ++operators[depth]);
      } else if (token.kind == UNION || token.kind == INTERSECT || token.kind == EXCEPT) {
        longest = Math.max(longest, ++setOperators);
      }
    }
    SqlLimits.OPERATORS.check(longest);
    longestRun = longest;
    return longest;
  }

  private static Map<String, Integer> kindsByImage() {
    Map<String, Integer> kinds = new HashMap<>(2 * tokenImage.length);
    for (int kind = 0; kind < tokenImage.length; kind++) {
      String image = tokenImage[kind];
      if (image.length() > 2 && image.startsWith("\"")) {
        kinds.putIfAbsent(image.substring(1, image.length() - 1), kind);
      }
    }
    return kinds;
  }
}
