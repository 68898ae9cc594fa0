package io.bennu.parser;

import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.APPROX_NUMERIC_LITERAL;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.DATE;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.DECIMAL_NUMERIC_LITERAL;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.DOT;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.FALSE;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.IDENTIFIER;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.NULL;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.QUOTED_IDENTIFIER;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.QUOTED_STRING;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.STAR;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.TIME;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.TIMESTAMP;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.TRUE;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.UNSIGNED_INTEGER_LITERAL;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.impl.Token;

/** The productions of {@link CommonQueries} for names and literals, and its place in the tokens. */
abstract class CommonValues {
  /** Ends an attempt. It is caught at once, so it needs no stack trace. */
  static final class Uncommon extends RuntimeException {
    Uncommon() {
      super(null, null, false, false);
    }
  }

  private final Tokens tokens;
  private int next;
  private int marks;

  CommonValues(Tokens tokens) {
    this.tokens = tokens;
    this.next = tokens.position();
    this.marks = tokens.marksTaken();
  }

  /** Moves the statement's cursor past what has been read. */
  final void keep() {
    tokens.advanceTo(next);
  }

  final int kind(int distance) {
    return tokens.at(next + distance).kind;
  }

  final Token peek() {
    return tokens.at(next);
  }

  final Token take() {
    return tokens.at(next++);
  }

  final boolean accept(int kind) {
    boolean found = kind(0) == kind;
    next += found ? 1 : 0;
    return found;
  }

  final void expect(int kind) {
    require(accept(kind));
  }

  static void require(boolean common) {
    if (!common) {
      throw new Uncommon();
    }
  }

  /** The place of the last token taken. */
  final SqlParserPos last() {
    return Tokens.place(tokens.at(next - 1));
  }

  /** The place from a token to the last one taken. */
  final SqlParserPos from(Token first) {
    return new SqlParserPos(1, first.beginColumn, 1, tokens.at(next - 1).endColumn);
  }

  final boolean atName() {
    return kind(0) == IDENTIFIER || kind(0) == QUOTED_IDENTIFIER;
  }

  /** Up to {@code most} names with dots between them, of which the last may be a star. */
  final SqlIdentifier name(int most) {
    Token first = peek();
    List<String> names = new ArrayList<>(2);
    List<SqlParserPos> places = new ArrayList<>(2);
    boolean star;
    do {
      star = kind(0) == STAR;
      require(atName() || (star && !names.isEmpty()));
      Token name = take();
      names.add(star ? "" : Tokens.name(name));
      places.add(last().withQuoting(name.kind == QUOTED_IDENTIFIER));
    } while (!star && names.size() < most && accept(DOT));
    return new SqlIdentifier(names, null, names.size() == 1 ? places.get(0) : from(first), places);
  }

  final SqlNode star() {
    expect(STAR);
    return new SqlIdentifier(List.of(""), null, last(), List.of(last()));
  }

  final SqlNode parameter() {
    return new SqlDynamicParam(tokens.parameters().index(take().beginColumn, marks++), last());
  }

  final SqlNode literal() {
    Token token = take();
    return switch (token.kind) {
      case UNSIGNED_INTEGER_LITERAL, DECIMAL_NUMERIC_LITERAL ->
        new Numeral(token.image, true, last());
      case APPROX_NUMERIC_LITERAL -> new Numeral(token.image, false, last());
      case QUOTED_STRING -> SqlLiteral.createCharString(Tokens.string(token), last());
      case TRUE, FALSE -> SqlLiteral.createBoolean(token.kind == TRUE, last());
      case NULL -> SqlLiteral.createNull(last());
      case DATE, TIME, TIMESTAMP -> {
        require(kind(0) == QUOTED_STRING);
        yield SqlLiteral.createUnknown(token.image, Tokens.string(take()), from(token));
      }
      default -> throw new Uncommon();
    };
  }

  /** Calcite's own way to make one starts its logging. */
  private static final class Numeral extends SqlNumericLiteral {
    Numeral(String digits, boolean exact, SqlParserPos place) {
      this(value(digits), exact, place);
    }

    private Numeral(BigDecimal value, boolean exact, SqlParserPos place) {
      super(value, exact ? value.precision() : null, exact ? value.scale() : null, exact, place);
    }

    private static BigDecimal value(String digits) {
      try {
        return new BigDecimal(digits);
      } catch (NumberFormatException e) {
        throw new Uncommon();
      }
    }
  }
}
