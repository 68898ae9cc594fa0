package io.bennu.parser;

import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.IDENTIFIER;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.apache.calcite.sql.parser.impl.SqlParserImplConstants;
import org.apache.calcite.sql.parser.impl.Token;

/** Respells the types and calls that Calcite's grammar lacks as ones that it has. */
public final class ValueSyntax {
  /** {@code NEXT n VALUES FOR s} is a call of this name on n and s. No bare name has a space. */
  public static final String NEXT_VALUES = "NEXT VALUES";

  /** Functions that take plain arguments, although Calcite has a syntax for them. */
  private static final Set<String> PLAIN_CALLS = Set.of(
      "LEFT",
      "RIGHT",
      "DAY",
      "UUID",
      "DATE_TRUNC",
      "JSON_VALUE",
      "JSON_QUERY",
      "JSON_EXISTS",
      "CURRENT_USER",
      "SESSION_USER",
      "USER");

  /** These are plain too, unless a TO names their unit. */
  private static final Set<String> ROUNDING = Set.of("FLOOR", "CEIL", "CEILING");

  private static final Set<String> LITERAL_TYPES =
      Set.of("UUID", "JSON", "UNSIGNED_DATE", "UNSIGNED_TIME", "UNSIGNED_TIMESTAMP");

  private static final Pattern BITS = Pattern.compile("'[01 ]*'");

  private final List<Token> written;
  private final List<Token> out;

  /** The token before each parenthesis that is open. */
  private final Deque<Token> openers = new ArrayDeque<>();

  private int index;

  private ValueSyntax(List<Token> tokens) {
    written = new ArrayList<>(tokens);
    out = tokens;
    out.clear();
  }

  /** The type of a CAST becomes one name, whose text {@link TypeNames#parse} reads. */
  static void apply(List<Token> tokens) {
    ValueSyntax syntax = new ValueSyntax(tokens);
    while (syntax.index < syntax.written.size()) {
      syntax.step();
    }
  }

  private void step() {
    Token token = ahead(0);
    String opener = openers.isEmpty() ? "" : openers.getFirst().image;
    if (token.image.equals("NEXT")
        && ahead(2).image.equals("VALUES")
        && ahead(3).image.equals("FOR")) {
      nextValues();
      return;
    } else if (LITERAL_TYPES.contains(token.image) && ahead(1).image.startsWith("'")) {
      typedLiteral();
      return;
    } else if (token.image.equals("B")
        && ahead(1).beginColumn == token.endColumn + 1
        && BITS.matcher(ahead(1).image).matches()) {
      bits();
      return;
    } else if (token.image.equals("(")) {
      open(ahead(-1));
    } else if (token.image.equals(")")) {
      openers.poll();
    } else if (token.image.equals(",") && ROUNDING.contains(opener)) {
      openers.getFirst().kind = IDENTIFIER;
    }
    out.add(token);
    index++;
    if (token.image.equals("AS") && opener.equals("CAST")) {
      castType();
    }
  }

  private void open(Token before) {
    openers.push(before);
    boolean unitOfInterval = ahead(-2).image.startsWith("'");
    if (PLAIN_CALLS.contains(before.image) && !unitOfInterval) {
      before.kind = IDENTIFIER;
    }
  }

  private void castType() {
    Token first = ahead(0);
    StringJoiner type = new StringJoiner(" ");
    for (int depth = 0; !ahead(0).image.isEmpty(); index++) {
      depth += ahead(0).image.equals("(") ? 1 : ahead(0).image.equals(")") ? -1 : 0;
      if (depth < 0) {
        break;
      }
      type.add(ahead(0).image);
    }
    if (type.length() > 0) {
      out.add(Tokens.token(IDENTIFIER, type.toString(), first.beginColumn, ahead(-1).endColumn));
    }
  }

  private void typedLiteral() {
    Token type = ahead(0);
    Token value = ahead(1);
    type.kind = IDENTIFIER;
    add(SqlParserImplConstants.CAST, "CAST", type);
    add(SqlParserImplConstants.LPAREN, "(", type);
    out.add(value);
    add(SqlParserImplConstants.AS, "AS", value);
    out.add(type);
    add(SqlParserImplConstants.RPAREN, ")", value);
    index += 2;
  }

  /** {@code B'01100001'} becomes {@code X'61'}. Half a byte is reported as it is for that. */
  private void bits() {
    String bits = ahead(1).image.replaceAll("[' ]", "");
    StringBuilder hex = new StringBuilder();
    for (int at = 0; at + 4 <= bits.length(); at += 4) {
      hex.append(Integer.toHexString(Integer.parseInt(bits, at, at + 4, 2)));
    }
    out.add(Tokens.token(
        SqlParserImplConstants.BINARY_STRING_LITERAL,
        "X'" + (bits.length() % Byte.SIZE == 0 ? hex : "0") + "'",
        ahead(0).beginColumn,
        ahead(1).endColumn));
    index += 2;
  }

  private void nextValues() {
    add(IDENTIFIER, NEXT_VALUES, ahead(0));
    add(SqlParserImplConstants.LPAREN, "(", ahead(0));
    out.add(ahead(1));
    add(SqlParserImplConstants.COMMA, ",", ahead(3));
    index += 4;
    for (int left = ahead(1).image.equals(".") ? 3 : 1;
        left > 0 && !ahead(0).image.isEmpty();
        left--) {
      out.add(written.get(index++));
    }
    add(SqlParserImplConstants.RPAREN, ")", ahead(-1));
  }

  private void add(int kind, String image, Token place) {
    out.add(Tokens.token(kind, image, place.beginColumn, place.endColumn));
  }

  /** Outside the statement there is its last token, whose image is empty. */
  private Token ahead(int distance) {
    int at = index + distance;
    return written.get(at < 0 || at >= written.size() ? written.size() - 1 : at);
  }
}
