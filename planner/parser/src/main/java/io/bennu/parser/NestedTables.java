package io.bennu.parser;

import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.AS;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.FROM;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.IDENTIFIER;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.JOIN;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.LPAREN;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.QUOTED_IDENTIFIER;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.RPAREN;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.SELECT;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.STAR;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import org.apache.calcite.sql.parser.impl.Token;

/** Calcite's grammar takes no alias for a join in parentheses, so that becomes a subquery. */
final class NestedTables {
  private NestedTables() {}

  static void apply(List<Token> tokens) {
    BitSet starts = aliasedJoins(tokens);
    if (starts.isEmpty()) {
      return;
    }
    List<Token> written = new ArrayList<>(tokens);
    tokens.clear();
    for (int i = 0; i < written.size(); i++) {
      Token token = written.get(i);
      tokens.add(token);
      if (starts.get(i)) {
        tokens.add(Tokens.inPlaceOf(token, SELECT, "SELECT"));
        tokens.add(Tokens.inPlaceOf(token, STAR, "*"));
        tokens.add(Tokens.inPlaceOf(token, FROM, "FROM"));
      }
    }
  }

  /** The places of their opening parentheses. */
  private static BitSet aliasedJoins(List<Token> tokens) {
    BitSet found = new BitSet();
    BitSet joins = new BitSet();
    BitSet queries = new BitSet();
    Deque<Integer> open = new ArrayDeque<>();
    for (int i = 0; i < tokens.size(); i++) {
      int kind = tokens.get(i).kind;
      if (kind == LPAREN) {
        open.push(i);
      } else if ((kind == JOIN || kind == SELECT) && !open.isEmpty()) {
        (kind == JOIN ? joins : queries).set(open.getFirst());
      } else if (kind == RPAREN && !open.isEmpty()) {
        int start = open.pop();
        int next = tokens.get(i + 1).kind;
        boolean aliased = next == AS || next == IDENTIFIER || next == QUOTED_IDENTIFIER;
        if (aliased && joins.get(start) && !queries.get(start)) {
          found.set(start);
        }
      }
    }
    return found;
  }
}
