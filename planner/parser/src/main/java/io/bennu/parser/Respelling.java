package io.bennu.parser;

import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.ARRAY;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.BERNOULLI;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.COMMA;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.DOT;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.FOR;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.IDENTIFIER;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.LBRACKET;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.LPAREN;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.NEXT;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.RBRACKET;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.RPAREN;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.TABLESAMPLE;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.UNSIGNED_INTEGER_LITERAL;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.VALUE;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.VALUES;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.apache.calcite.sql.parser.impl.Token;

/** Spells the phrases of Phoenix that Calcite's grammar lacks in tokens that it takes. */
public final class Respelling {
  /**
   * {@code NEXT n VALUES FOR s} is parsed as a call of this function, with the operands {@code n}
   * and {@code NEXT VALUE FOR s}.
   */
  public static final String NEXT_VALUES = "NEXT VALUES";

  private final List<Token> written;
  private final List<Token> tokens;
  private final BitSet inCast = new BitSet();
  private final BitSet inCastType = new BitSet();
  private int depth;
  private int index;

  private Respelling(List<Token> tokens) {
    this.written = new ArrayList<>(tokens);
    this.tokens = tokens;
    tokens.clear();
  }

  static void apply(List<Token> tokens) {
    Respelling respelling = new Respelling(tokens);
    while (respelling.index < respelling.written.size()) {
      respelling.step();
    }
  }

  private void step() {
    Token token = at(0);
    if (token.image.equals("NEXT") && at(2).kind == VALUES && at(3).kind == FOR) {
      nextValues();
    } else if (token.kind == LBRACKET && inCastType.get(depth)) {
      arrayType();
    } else if (token.kind == TABLESAMPLE && at(1).kind == LPAREN) {
      copy();
      add(token, BERNOULLI, "BERNOULLI");
    } else {
      if (token.kind == LPAREN) {
        inCast.set(++depth, at(-1).image.equals("CAST"));
        inCastType.clear(depth);
      } else if (token.kind == RPAREN) {
        depth = Math.max(0, depth - 1);
      } else if (token.image.equals("AS") && inCast.get(depth)) {
        inCastType.set(depth);
      }
      copy();
    }
  }

  private void nextValues() {
    Token next = at(0);
    add(next, IDENTIFIER, NEXT_VALUES);
    add(next, LPAREN, "(");
    index++;
    copy();
    add(next, COMMA, ",");
    add(next, NEXT, "NEXT");
    add(next, VALUE, "VALUE");
    index++;
    copy();
    copy();
    while (at(0).kind == DOT) {
      copy();
      copy();
    }
    add(at(-1), RPAREN, ")");
  }

  /** {@code INTEGER[]} and {@code INTEGER ARRAY[3]} become {@code INTEGER ARRAY}. */
  private void arrayType() {
    int close = at(1).kind == UNSIGNED_INTEGER_LITERAL ? 2 : 1;
    if (at(close).kind != RBRACKET) {
      copy();
      return;
    }
    if (at(-1).kind != ARRAY) {
      add(at(0), ARRAY, "ARRAY");
    }
    index += close + 1;
  }

  private void copy() {
    tokens.add(at(0));
    index++;
  }

  private void add(Token place, int kind, String image) {
    tokens.add(Tokens.inPlaceOf(place, kind, image));
  }

  private Token at(int distance) {
    return written.get(Math.max(0, Math.min(index + distance, written.size() - 1)));
  }
}
