package io.bennu.parser;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.sql.parser.impl.SqlParserImplTokenManager;
import org.apache.calcite.sql.parser.impl.Token;

/** Feeds Calcite's grammar from the {@link Lexer}, and unwraps JDBC's escapes on the way. */
final class Tokens extends SqlParserImplTokenManager {
  private static final Map<String, Integer> KINDS = kindsByImage();
  private static final Map<String, String> ESCAPES = Map.of(
      "D", "DATE", "T", "TIME", "TS", "TIMESTAMP", "ESCAPE", "ESCAPE", "LIMIT", "LIMIT", "OJ", "");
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
  private final Lexer lexer;
  private final List<Token> tokens = new ArrayList<>();
  private final Deque<Boolean> bracesKept = new ArrayDeque<>();
  private final List<Hints.Hint> hints = new ArrayList<>();
  private final Placeholders parameters;
  private int fetched;

  Tokens(SqlText text) {
    super(null);
    SqlLimits.LENGTH.check(text.sql().length());
    this.text = text;
    this.lexer = new Lexer(text.sql(), text.phoenixMode(), hint -> hints.addAll(Hints.parse(hint)));
    do {
      lexer.next();
      read();
    } while (lexer.kind() != Lexer.Kind.END);
    EscapedFunctions.apply(tokens);
    checkNesting();
    if (ShortForms.apply(tokens)) {
      checkNesting();
    }
    parameters = new Placeholders(tokens, text);
    RowCounts.apply(tokens);
    TableForms.apply(tokens, text);
    SoftKeywords.apply(tokens);
    ValueSyntax.apply(tokens);
    NestedTables.apply(tokens);
    MissingFrom.supply(tokens);
  }

  @Override
  public Token getNextToken() {
    return tokens.get(Math.min(fetched++, tokens.size() - 1));
  }

  /** The furthest token that the grammar has looked at, which is the one that it could not take. */
  Token furthest() {
    return tokens.get(Math.min(fetched, tokens.size()) - 1);
  }

  Hints hints() {
    return new Hints(List.copyOf(hints));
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
    SqlLimits.NAME_LENGTH.check(lexer.end() - lexer.start());
    return lexer.text();
  }

  private void word(String word) {
    int count = tokens.size();
    boolean countless = word.startsWith("ROW") && count > 1 && tokens.get(count - 2).kind == FETCH;
    if (countless) {
      add(UNSIGNED_INTEGER_LITERAL, "1"); // FETCH FIRST ROW ONLY.
    }
    add(kindOfWord(word), word);
  }

  static int kindOfWord(String word) {
    return KINDS.getOrDefault(word, IDENTIFIER);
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
      case "||" -> AMPERSAND; // See StatementParser.CONCAT.
      case "&" -> QUOTE;
      default -> KINDS.getOrDefault(symbol, QUOTE);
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
    int begin = lexer.start() + 1;
    Token token = token(kind, image, begin, Math.max(lexer.end(), begin));
    tokens.add(token);
    return token;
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

  private void checkNesting() {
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
        SqlLimits.OPERATORS.check(++operators[depth]);
      }
    }
  }

  private static Map<String, Integer> kindsByImage() {
    Map<String, Integer> kinds = new HashMap<>();
    for (int kind = 0; kind < tokenImage.length; kind++) {
      String image = tokenImage[kind];
      if (image.length() > 2 && image.startsWith("\"")) {
        kinds.putIfAbsent(image.substring(1, image.length() - 1), kind);
      }
    }
    return kinds;
  }
}
