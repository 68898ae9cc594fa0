package io.bennu.parser;

import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.BY;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.COMMA;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.HOOK;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.IDENTIFIER;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.LPAREN;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.ORDER;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.RPAREN;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.UNSIGNED_INTEGER_LITERAL;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.parser.impl.Token;
import org.jspecify.annotations.Nullable;

/**
 * Calcite's grammar takes only a number or a parameter in LIMIT, OFFSET and FETCH, and no WITH
 * TIES. A query that has more gets these clauses as calls at the end of its ORDER BY.
 */
public final class RowCounts {
  /** The names of the calls. No bare name has a space. */
  public static final String SKIP = "SKIP ROWS";

  public static final String TAKE = "TAKE ROWS";
  public static final String TAKE_WITH_TIES = "TAKE TIES";

  private static final Set<String> STARTS = Set.of("LIMIT", "OFFSET", "FETCH");
  private static final Set<String> ENDS = Set.of(
      "",
      ";",
      ",",
      "=",
      "ROW",
      "ROWS",
      "FROM",
      "FOR",
      "ON",
      "RETURNING",
      "ALL",
      "UNION",
      "EXCEPT",
      "INTERSECT",
      "ORDER",
      "WITH");

  private record Clause(Token start, String call, List<Token> count) {
    boolean isPlain() {
      int kind = count.get(0).kind;
      return count.size() == 1
          && (kind == HOOK || kind == UNSIGNED_INTEGER_LITERAL)
          && !call.equals(TAKE_WITH_TIES);
    }
  }

  private final List<Token> written;
  private int index;

  private RowCounts(List<Token> written) {
    this.written = written;
  }

  static void apply(List<Token> tokens) {
    RowCounts counts = new RowCounts(new ArrayList<>(tokens));
    tokens.clear();
    counts.copyTo(tokens);
  }

  private void copyTo(List<Token> out) {
    BitSet sorted = new BitSet();
    int depth = 0;
    while (index < written.size()) {
      Token token = written.get(index);
      if (index > 0 && STARTS.contains(token.image) && !image(-1).equals(".")) {
        copyClauses(out, sorted.get(depth));
        continue;
      } else if (token.kind == LPAREN) {
        sorted.clear(++depth);
      } else if (token.kind == RPAREN) {
        depth = Math.max(0, depth - 1);
      } else if (token.kind == BY && image(-1).equals("ORDER")) {
        sorted.set(depth);
      }
      out.add(token);
      index++;
    }
  }

  private void copyClauses(List<Token> out, boolean sorted) {
    int start = index;
    List<Clause> clauses = new ArrayList<>();
    while (STARTS.contains(image(0))) {
      Clause clause = clause();
      if (clause == null) {
        clauses.clear(); // Another form, or a mistake, which is for the grammar to judge.
        break;
      }
      clauses.add(clause);
    }
    if (clauses.stream().allMatch(Clause::isPlain)) {
      out.addAll(written.subList(start, index));
      return;
    }
    for (Clause clause : clauses) {
      if (sorted || !clause.equals(clauses.get(0))) {
        out.add(Tokens.inPlaceOf(clause.start, COMMA, ","));
      } else {
        out.add(Tokens.inPlaceOf(clause.start, ORDER, "ORDER"));
        out.add(Tokens.inPlaceOf(clause.start, BY, "BY"));
      }
      out.add(Tokens.inPlaceOf(clause.start, IDENTIFIER, clause.call));
      out.add(Tokens.inPlaceOf(clause.start, LPAREN, "("));
      out.addAll(clause.count);
      out.add(Tokens.inPlaceOf(out.get(out.size() - 1), RPAREN, ")"));
    }
  }

  private @Nullable Clause clause() {
    Token start = written.get(index++);
    boolean fetches = start.image.equals("FETCH");
    if (fetches && !accept("FIRST") && !accept("NEXT")) {
      return null;
    }
    List<Token> count = count();
    if (count.isEmpty() || image(0).equals("=") || image(0).equals(",")) {
      return null;
    }
    boolean rows = accept("ROW") || accept("ROWS");
    if (!fetches) {
      return new Clause(start, start.image.equals("OFFSET") ? SKIP : TAKE, count);
    } else if (rows && accept("ONLY")) {
      return new Clause(start, TAKE, count);
    }
    return rows && accept("WITH") && accept("TIES")
        ? new Clause(start, TAKE_WITH_TIES, count)
        : null;
  }

  private List<Token> count() {
    int start = index;
    for (int depth = 0; !image(0).isEmpty(); index++) {
      depth += image(0).equals("(") ? 1 : image(0).equals(")") ? -1 : 0;
      if (depth < 0 || (depth == 0 && (ENDS.contains(image(0)) || STARTS.contains(image(0))))) {
        break;
      }
    }
    return written.subList(start, index);
  }

  private boolean accept(String word) {
    boolean found = image(0).equals(word);
    index += found ? 1 : 0;
    return found;
  }

  private String image(int distance) {
    return written.get(index + distance).image;
  }
}
