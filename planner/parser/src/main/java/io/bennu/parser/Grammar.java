package io.bennu.parser;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.impl.ParseException;
import org.apache.calcite.sql.parser.impl.SqlParserImpl;
import org.apache.calcite.sql.parser.impl.Token;
import org.apache.calcite.sql.validate.SqlConformanceEnum;

/** Calcite's grammar, with the steps that Bennu's own productions are written in. */
final class Grammar extends SqlParserImpl {
  private static final Set<Integer> PLAIN_VALUES = Set.of(
      QUOTED_STRING, UNSIGNED_INTEGER_LITERAL, DECIMAL_NUMERIC_LITERAL, APPROX_NUMERIC_LITERAL);

  private final SqlText text;
  private final Tokens tokens;

  private interface Production {
    SqlNode parse() throws ParseException;
  }

  Grammar(SqlText text, Tokens tokens) {
    super(tokens);
    this.text = text;
    this.tokens = tokens;
    setUnquotedCasing(Casing.UNCHANGED);
    setQuotedCasing(Casing.UNCHANGED);
    setIdentifierMaxLength(Integer.MAX_VALUE);
    setConformance(SqlConformanceEnum.LENIENT);
  }

  /** The next token: a word in capitals, a symbol, or a literal or name with its quotes. */
  String peek() {
    return getToken(1).image;
  }

  /** Where the next token starts in the text. */
  int offset() {
    return getToken(1).beginColumn - 1;
  }

  /** The text from an {@link #offset} to the end of the last token taken. */
  String textFrom(int offset) {
    return text.sql().substring(offset, token.endColumn);
  }

  /** Whether these words or symbols come next. */
  boolean at(String... images) {
    for (int i = 0; i < images.length; i++) {
      if (!getToken(i + 1).image.equals(images[i])) {
        return false;
      }
    }
    return true;
  }

  boolean atName() {
    Token next = getToken(1);
    return next.kind == QUOTED_IDENTIFIER
        || (SoftKeywords.isWord(next) && !SoftKeywords.isReserved(next));
  }

  boolean atEnd() {
    return getToken(1).kind == EOF || at(";");
  }

  /** Moves past these words or symbols if they come next. */
  boolean accept(String... images) {
    if (!at(images)) {
      return false;
    }
    for (int i = 0; i < images.length; i++) {
      getNextToken();
    }
    return true;
  }

  void expect(String... images) {
    for (String image : images) {
      if (!accept(image)) {
        throw expected(image);
      }
    }
  }

  void expectEnd() {
    boolean ended = accept(";");
    if (getToken(1).kind != EOF) {
      throw ended
          ? tokens.syntaxError(getToken(1), " Send one statement at a time.")
          : tokens.syntaxError(tokens.furthest(), "");
    }
  }

  BennuException expected(String what) {
    return tokens.syntaxError(getToken(1), " Expected " + what + ".");
  }

  /** Refuses the feature that starts at the next token. */
  BennuException unsupported(String feature) {
    return SqlError.UNSUPPORTED.with(feature + text.at(offset()) + " is not supported.");
  }

  void refuse(String feature, String... images) {
    if (at(images)) {
      throw unsupported(feature);
    }
  }

  <T> List<T> commaList(Supplier<T> item) {
    List<T> items = new ArrayList<>();
    do {
      items.add(item.get());
    } while (accept(","));
    return List.copyOf(items);
  }

  <T> List<T> parenthesized(Supplier<T> item) {
    expect("(");
    List<T> items = commaList(item);
    expect(")");
    return items;
  }

  String name() {
    if (!atName()) {
      throw expected("a name");
    }
    String image = getNextToken().image;
    return image.startsWith("\"")
        ? image.substring(1, image.length() - 1).replace("\"\"", "\"")
        : image;
  }

  /** One name, or up to {@code most} with dots between them. */
  SqlIdentifier qualifiedName(int most) {
    int start = getToken(1).beginColumn;
    List<String> names = new ArrayList<>();
    do {
      names.add(name());
    } while (names.size() < most && accept("."));
    return new SqlIdentifier(names, new SqlParserPos(1, start, 1, token.endColumn));
  }

  int wholeNumber() {
    if (getToken(1).kind != UNSIGNED_INTEGER_LITERAL || peek().length() > 9) {
      throw expected("a whole number of up to 9 digits");
    }
    return Integer.parseInt(getNextToken().image);
  }

  /** The value of an option as text: a string, a number, a word or a quoted name. */
  String optionValue() {
    Token value = getToken(1);
    if (value.kind == QUOTED_IDENTIFIER) {
      return name();
    }
    if (!PLAIN_VALUES.contains(value.kind) && !SoftKeywords.isWord(value)) {
      throw expected("a string, a number or a word");
    }
    String image = getNextToken().image;
    return value.kind == QUOTED_STRING
        ? image.substring(1, image.length() - 1).replace("''", "'")
        : image;
  }

  SqlNode expression() {
    return run(() -> Expression(ExprContext.ACCEPT_SUB_QUERY));
  }

  /** An expression or DEFAULT. A lone value skips the lookahead that an expression costs. */
  SqlNode writtenValue() {
    int kind = getToken(1).kind;
    if (kind == DEFAULT_) {
      return run(this::Default);
    }
    boolean alone = getToken(2).kind == COMMA || getToken(2).kind == RPAREN;
    if (alone && kind == HOOK) {
      return run(this::DynamicParam);
    }
    if (alone && PLAIN_VALUES.contains(kind)) {
      return run(kind == QUOTED_STRING ? this::StringLiteral : this::UnsignedNumericLiteral);
    }
    return expression();
  }

  /** {@code TABLE(function(...))}. */
  SqlNode tableFunction() {
    return run(this::TableFunctionCall);
  }

  /** A query. A key OFFSET becomes the offset of a {@link SqlOrderBy}, as an expression. */
  SqlNode query() {
    SqlNode query = run(() -> OrderedQueryOrExpr(ExprContext.ACCEPT_QUERY));
    SqlOrderBy ordered = asOrdered(query);
    if (getToken(1).kind != SoftKeywords.KEY_OFFSET || ordered.offset != null) {
      return query;
    }
    getNextToken();
    SqlNode key = expression();
    SqlNode fetch = ordered.fetch;
    if (fetch == null && (at("LIMIT") || at("FETCH"))) {
      SqlOrderBy limited = asOrdered(orderAndLimit(ordered.query));
      if (limited.offset != null) {
        throw text.unsupported("A second OFFSET", limited.offset);
      }
      fetch = limited.fetch;
    }
    return new SqlOrderBy(query.getParserPosition(), ordered.query, ordered.orderList, key, fetch);
  }

  /** Adds the ORDER BY, LIMIT and OFFSET that follow, if any. */
  SqlNode orderAndLimit(SqlNode query) {
    return run(() -> OrderByLimitOpt(query));
  }

  private static SqlOrderBy asOrdered(SqlNode query) {
    return query instanceof SqlOrderBy ordered
        ? ordered
        : new SqlOrderBy(query.getParserPosition(), query, SqlNodeList.EMPTY, null, null);
  }

  private static String reworded(String complaint) {
    if (complaint.startsWith("Non-query")) {
      return "expected a query, such as SELECT";
    } else if (complaint.startsWith("Query expression")) {
      return "a query here must stand in its own parentheses";
    } else if (complaint.startsWith("Join expression")) {
      return "a join cannot stand here; write it as a subquery";
    }
    return complaint.contains("literal")
        ? "the literal is malformed or out of range"
        : "this form is not part of Bennu's SQL";
  }

  private SqlNode run(Production production) {
    try {
      return tokens.parameters().renumber(production.parse());
    } catch (CalciteContextException e) {
      String reason = String.valueOf((e.getCause() == null ? e : e.getCause()).getMessage());
      throw SqlError.SYNTAX.with(
          "Syntax error" + text.at(e.getPosColumn() - 1) + ": " + reworded(reason) + ".");
    } catch (ParseException e) {
      throw tokens.syntaxError(tokens.furthest(), "");
    } catch (RuntimeException | AssertionError e) {
      // Calcite's grammar takes some runs of operators that it then cannot arrange.
      throw tokens.syntaxError(token, "");
    }
  }
}
