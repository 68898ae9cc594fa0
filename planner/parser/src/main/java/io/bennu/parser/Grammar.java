package io.bennu.parser;

import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.APPROX_NUMERIC_LITERAL;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.DECIMAL_NUMERIC_LITERAL;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.DEFAULT_;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.EOF;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.QUOTED_IDENTIFIER;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.QUOTED_STRING;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.UNSIGNED_INTEGER_LITERAL;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.impl.Token;

/** The steps that Bennu's productions are written in, and those for expressions and queries. */
final class Grammar {
  private static final Set<Integer> PLAIN_VALUES = Set.of(
      QUOTED_STRING, UNSIGNED_INTEGER_LITERAL, DECIMAL_NUMERIC_LITERAL, APPROX_NUMERIC_LITERAL);

  private final SqlText text;
  private final Tokens tokens;

  Grammar(SqlText text, Tokens tokens) {
    this.text = text;
    this.tokens = tokens;
  }

  /** A later token. The next one is at 1. */
  Token getToken(int distance) {
    return tokens.lookAt(tokens.position() + distance - 1);
  }

  private Token getNextToken() {
    tokens.advanceTo(tokens.position() + 1);
    return getToken(0);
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
    return text.sql().substring(offset, getToken(0).endColumn);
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
    return Tokens.name(getNextToken());
  }

  /** One name, or up to {@code most} with dots between them. */
  SqlIdentifier qualifiedName(int most) {
    int start = getToken(1).beginColumn;
    List<String> names = new ArrayList<>();
    do {
      names.add(name());
    } while (names.size() < most && accept("."));
    return new SqlIdentifier(names, new SqlParserPos(1, start, 1, getToken(0).endColumn));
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
    return value.kind == QUOTED_STRING ? Tokens.string(value) : image;
  }

  SqlNode expression() {
    SqlNode common = CommonQueries.expression(tokens);
    return common != null ? common : CalciteGrammar.expression(text, tokens);
  }

  /** An expression or DEFAULT. */
  SqlNode writtenValue() {
    return getToken(1).kind == DEFAULT_
        ? PlainOperator.DEFAULT.createCall(Tokens.place(getNextToken()))
        : expression();
  }

  /** {@code TABLE(function(...))}. */
  SqlNode tableFunction() {
    return CalciteGrammar.tableFunction(text, tokens);
  }

  /** A query. A key OFFSET becomes the offset of a {@link SqlOrderBy}, as an expression. */
  SqlNode query() {
    SqlNode common = CommonQueries.query(tokens);
    if (common != null) {
      return common;
    }
    SqlNode query = CalciteGrammar.query(text, tokens);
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
    SqlNode common = CommonQueries.orderAndLimit(tokens, query);
    return common != null ? common : CalciteGrammar.orderAndLimit(text, tokens, query);
  }

  private static SqlOrderBy asOrdered(SqlNode query) {
    return query instanceof SqlOrderBy ordered
        ? ordered
        : new SqlOrderBy(query.getParserPosition(), query, SqlNodeList.EMPTY, null, null);
  }
}
