package io.bennu.parser;

import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.AMPERSAND;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.APPROX_NUMERIC_LITERAL;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.BERNOULLI;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.BINARY_STRING_LITERAL;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.COLON;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.DECIMAL_NUMERIC_LITERAL;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.DOUBLE_QUOTE;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.END;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.EOF;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.FETCH;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.FOR;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.HOOK;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.INTERVAL;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.JOIN;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.LBRACE_FN;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.LBRACKET;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.LIMIT;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.LPAREN;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.NUMBER;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.OFFSET;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.QUOTE;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.QUOTED_IDENTIFIER;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.QUOTED_STRING;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.RBRACKET;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.RETURNING;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.RPAREN;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.SYSTEM_TIME;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.UNSIGNED_INTEGER_LITERAL;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.tokenImage;

import io.bennu.api.error.SqlError;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.calcite.sql.parser.impl.Token;

/**
 * Makes the {@link Lexer}'s tokens into those that Calcite's grammar wants, without JDBC's escapes.
 */
final class TokenReader {
  private static final Map<String, String> ESCAPES = Map.of(
      "D", "DATE", "T", "TIME", "TS", "TIMESTAMP", "ESCAPE", "ESCAPE", "LIMIT", "LIMIT", "OJ", "");

  private final SqlText text;
  private final Lexer lexer;
  private final List<Token> tokens = new ArrayList<>();
  private final Deque<Boolean> bracesKept = new ArrayDeque<>();
  private final List<Hints.Hint> hints = new ArrayList<>();
  private final BitSet writtenKinds = new BitSet(tokenImage.length);

  TokenReader(SqlText text) {
    SqlLimits.LENGTH.check(text.sql().length());
    this.text = text;
    this.lexer = new Lexer(text.sql(), text.phoenixMode(), hint -> hints.addAll(Hints.parse(hint)));
    do {
      lexer.next();
      read();
    } while (lexer.kind() != Lexer.Kind.END);
  }

  List<Token> tokens() {
    return tokens;
  }

  Hints hints() {
    return new Hints(List.copyOf(hints));
  }

  /** Most statements need few of these passes. */
  Placeholders respell() {
    if (has(LBRACE_FN)) {
      EscapedFunctions.apply(tokens);
    }
    checkParentheses();
    boolean lengthened =
        (has(COLON) || has(RETURNING) || has(INTERVAL)) && ShortForms.apply(tokens);
    if (lengthened) {
      checkParentheses();
    }
    Placeholders marks = new Placeholders(tokens, text);
    if (has(LIMIT) || has(OFFSET) || has(FETCH)) {
      RowCounts.apply(tokens);
    }
    boolean nests = has(LPAREN) || lengthened;
    if (nests || has(SYSTEM_TIME)) {
      TableForms.apply(tokens, text);
    }
    SoftKeywords.apply(tokens);
    if (nests || has(QUOTED_STRING) || has(FOR)) {
      ValueSyntax.apply(tokens);
    }
    if (nests && has(JOIN)) {
      NestedTables.apply(tokens);
    }
    MissingFrom.supply(tokens);
    return marks;
  }

  private boolean has(int kind) {
    return writtenKinds.get(kind);
  }

  private void read() {
    switch (lexer.kind()) {
      case WORD -> word(boundedText().toUpperCase(Locale.ROOT));
      case QUOTED_NAME -> add(lexer.is("\"\"") ? DOUBLE_QUOTE : QUOTED_IDENTIFIER, boundedText());
      case STRING -> add(QUOTED_STRING, "'" + lexer.stringValue().replace("'", "''") + "'");
      case BINARY_STRING -> add(BINARY_STRING_LITERAL, lexer.text());
      case NUMBER -> number(boundedText());
      case SYMBOL -> symbol(lexer.text());
      case END -> add(EOF, "");
      case UNCLOSED ->
        throw SqlError.SYNTAX.with("Syntax error" + text.at(lexer.start()) + ": the "
            + (lexer.first() == '/' ? "comment" : "quote") + " is never closed.");
    }
  }

  private String boundedText() {
    int quotes = lexer.kind() == Lexer.Kind.QUOTED_NAME ? 2 : 0;
    SqlLimits.NAME_LENGTH.check(lexer.end() - lexer.start() - quotes);
    return lexer.text();
  }

  private void word(String word) {
    int count = tokens.size();
    boolean countless = word.startsWith("ROW") && count > 1 && tokens.get(count - 2).kind == FETCH;
    if (countless) {
      add(UNSIGNED_INTEGER_LITERAL, "1"); // FETCH FIRST ROW ONLY.
    }
    add(Tokens.kindOfWord(word), word);
  }

  private void number(String digits) {
    if (digits.indexOf('E') >= 0 || digits.indexOf('e') >= 0) {
      add(APPROX_NUMERIC_LITERAL, digits);
    } else {
      add(digits.indexOf('.') >= 0 ? DECIMAL_NUMERIC_LITERAL : UNSIGNED_INTEGER_LITERAL, digits);
    }
  }

  private void symbol(String symbol) {
    if (symbol.equals("{")) {
      escape();
    } else if (symbol.equals("(") && previous().equals("TABLESAMPLE")) {
      add(BERNOULLI, "BERNOULLI"); // Phoenix names no method.
      add(LPAREN, symbol);
    } else if (symbol.startsWith(":") && symbol.length() > 1) {
      add(HOOK, symbol);
    } else if (!symbol.equals("}") || bracesKept.isEmpty() || bracesKept.pop()) {
      add(kindOf(symbol), symbol);
    }
  }

  private String previous() {
    return tokens.isEmpty() ? "" : tokens.get(tokens.size() - 1).image;
  }

  /** The grammar takes no QUOTE, so that kind makes a symbol a syntax error. */
  private static int kindOf(String symbol) {
    return switch (symbol) {
      case "||" -> AMPERSAND; // See PlainOperator.CONCAT.
      case "&" -> QUOTE;
      default -> Tokens.kindOf(symbol, QUOTE);
    };
  }

  private void escape() {
    int brace = lexer.start();
    lexer.next();
    String replacement = ESCAPES.get(lexer.text().toUpperCase(Locale.ROOT));
    bracesKept.push(lexer.is("FN"));
    if (lexer.is("FN")) {
      add(LBRACE_FN, "{").beginColumn = brace + 1;
    } else if (replacement == null) {
      throw SqlError.SYNTAX.with(
          "Syntax error" + text.at(brace) + ": { starts no known JDBC escape.");
    } else if (!replacement.isEmpty()) {
      word(replacement);
    }
  }

  private Token add(int kind, String image) {
    SqlLimits.TOKENS.check(tokens.size());
    StatementSize.addToken();
    int begin = lexer.start() + 1;
    Token token = Tokens.token(kind, image, begin, Math.max(lexer.end(), begin));
    tokens.add(token);
    writtenKinds.set(kind);
    return token;
  }

  private void checkParentheses() {
    int depth = 0;
    for (Token token : tokens) {
      if (token.kind == LPAREN || token.kind == LBRACKET) {
        SqlLimits.PARENTHESES.check(++depth);
      } else if (token.kind == RPAREN || token.kind == RBRACKET) {
        depth = Math.max(0, depth - 1);
      }
    }
  }
}
