package io.bennu.parser;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.impl.SqlParserImplConstants;
import org.apache.calcite.sql.parser.impl.Token;

/**
 * Calcite's grammar takes most clauses only after FROM, so a SELECT without one gets a stand-in.
 */
public final class MissingFrom {
  /** No statement holds this name without quotes, since those names are folded to capitals. */
  private static final String STAND_IN = "nothing";

  private MissingFrom() {}

  public static boolean isStandIn(SqlNode from) {
    return from instanceof SqlIdentifier name
        && name.isSimple()
        && !name.isComponentQuoted(0)
        && name.getSimple().equals(STAND_IN);
  }

  static void supply(List<Token> tokens) {
    List<Token> written = new ArrayList<>(tokens);
    tokens.clear();
    BitSet inSelectList = new BitSet();
    int depth = 0;
    for (Token token : written) {
      switch (token.kind) {
        case SqlParserImplConstants.LPAREN -> inSelectList.clear(++depth);
        case SqlParserImplConstants.RPAREN -> depth = Math.max(0, depth - 1);
        case SqlParserImplConstants.SELECT -> inSelectList.set(depth);
        case SqlParserImplConstants.FROM -> {
          if (inSelectList.get(depth)
              && tokens.get(tokens.size() - 1).kind != SqlParserImplConstants.DISTINCT) {
            inSelectList.clear(depth);
          }
        }
        case SqlParserImplConstants.WHERE,
            SqlParserImplConstants.GROUP,
            SqlParserImplConstants.HAVING,
            SqlParserImplConstants.WINDOW -> {
          if (inSelectList.get(depth)
              && tokens.get(tokens.size() - 1).kind != SqlParserImplConstants.WITHIN) {
            tokens.add(Tokens.inPlaceOf(token, SqlParserImplConstants.FROM, token.image));
            tokens.add(Tokens.inPlaceOf(token, SqlParserImplConstants.IDENTIFIER, STAND_IN));
            inSelectList.clear(depth);
          }
        }
        default -> {}
      }
      tokens.add(token);
    }
  }
}
