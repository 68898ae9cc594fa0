package io.bennu.parser;

import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.AND;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.AS;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.BETWEEN;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.EXTEND;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.IDENTIFIER;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.NOT;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.OF;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.OR;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.QUOTED_IDENTIFIER;

import io.bennu.api.error.SqlError;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.impl.Token;

/**
 * Respells what may follow a table's name in FROM. A dynamic column becomes one name, which
 * {@link DynamicColumn#of} reads. {@code FOR SYSTEM_TIME ALL} and {@code BETWEEN} become an
 * {@code AS OF}, with {@link #EVERY_TIME} as its value or as the left side of the BETWEEN.
 * {@code FROM a TO b} becomes a NOT BETWEEN. A table function that has a time becomes the table
 * {@link #TIMED_CALL}, as of {@code call OR time}.
 */
public final class TableForms {
  /** No bare name has a space. */
  public static final String EVERY_TIME = "EVERY TIME";

  public static final String TIMED_CALL = "TIMED CALL";

  private static final Set<String> AFTER_FROM = Set.of(
      "WHERE",
      "GROUP",
      "HAVING",
      "ORDER",
      "UNION",
      "INTERSECT",
      "EXCEPT",
      "VALUES",
      "WITH",
      "UPDATE",
      "UPDATE_ONLY",
      "RETURNING");

  /** What follows the TO of an interval's units. */
  private static final Set<String> LAST_UNITS = Set.of("MONTH", "HOUR", "MINUTE", "SECOND");

  /** Where the tokens at one depth of parentheses have got to. */
  private enum Place {
    ELSEWHERE,
    SELECT_LIST,
    BEFORE_TABLE,
    TABLE_NAME,
    AFTER_TABLE,
    JOIN_CONDITION;

    boolean inFrom() {
      return this != ELSEWHERE && this != SELECT_LIST;
    }
  }

  private final SqlText text;
  private final List<Token> written;
  private final List<Token> out;
  private final Deque<Place> enclosing = new ArrayDeque<>();
  private Place place = Place.ELSEWHERE;
  private int index;

  private TableForms(List<Token> tokens, SqlText text) {
    this.text = text;
    written = new ArrayList<>(tokens);
    out = tokens;
    out.clear();
  }

  static void apply(List<Token> tokens, SqlText text) {
    TableForms forms = new TableForms(tokens, text);
    while (forms.index < forms.written.size()) {
      forms.step();
    }
  }

  /** Whether a node is one of the names that this class puts in. */
  public static boolean is(String name, SqlNode node) {
    return node instanceof SqlIdentifier written
        && written.names.equals(List.of(name))
        && !written.isComponentQuoted(0);
  }

  private void step() {
    if ((place == Place.TABLE_NAME || place == Place.AFTER_TABLE) && atDynamicColumns()) {
      dynamicColumns();
    } else if (place.inFrom() && image(0).equals("FOR") && image(1).equals("SYSTEM_TIME")) {
      systemTime();
    } else if (image(0).equals("FOR") && image(1).equals("SYSTEM_TIME") && afterMergeSource()) {
      place = Place.TABLE_NAME;
      systemTime();
      place = Place.ELSEWHERE;
    } else {
      place = next(image(0));
      out.add(written.get(index++));
    }
  }

  private boolean afterMergeSource() {
    return image(image(-2).equals(".") ? -4 : -2).equals("USING");
  }

  private Place next(String image) {
    if (image.equals("(") || image.equals("[")) {
      enclosing.push(
          place == Place.BEFORE_TABLE || place == Place.TABLE_NAME ? Place.AFTER_TABLE : place);
      return place == Place.BEFORE_TABLE ? place : Place.ELSEWHERE;
    } else if (image.equals(")") || image.equals("]")) {
      return enclosing.isEmpty() ? Place.ELSEWHERE : enclosing.pop();
    } else if (image.equals(".") || image(-1).equals(".")) {
      return place;
    } else if (image.equals("SELECT")) {
      return Place.SELECT_LIST;
    } else if (!place.inFrom()) {
      return place == Place.SELECT_LIST && image.equals("FROM") && !image(-1).equals("DISTINCT")
          ? Place.BEFORE_TABLE
          : place;
    } else if (AFTER_FROM.contains(image) && !image(1).equals("ORDINALITY")) {
      return Place.ELSEWHERE;
    }
    return switch (image) {
      case ",", "JOIN" -> Place.BEFORE_TABLE;
      case "ON" -> Place.JOIN_CONDITION;
      default ->
        place == Place.JOIN_CONDITION
            ? place
            : place == Place.BEFORE_TABLE && isName(0) ? Place.TABLE_NAME : Place.AFTER_TABLE;
    };
  }

  /** Whether a name came last, and a parenthesis, a column and a word come next. */
  private boolean atDynamicColumns() {
    return image(0).equals("(") && isName(-1) && isName(1) && isName(image(2).equals(".") ? 4 : 2);
  }

  /** After an alias they pass for the names of its columns, and before it for an EXTEND. */
  private void dynamicColumns() {
    Token name = ahead(-1);
    name.kind = name.kind == QUOTED_IDENTIFIER ? name.kind : IDENTIFIER;
    boolean extend = place == Place.TABLE_NAME;
    if (extend) {
      out.add(Tokens.inPlaceOf(ahead(0), EXTEND, "EXTEND"));
    }
    while (image(0).equals("(") || image(0).equals(",")) {
      out.add(written.get(index++));
      Token column = definition();
      out.add(column);
      if (extend) {
        out.add(Tokens.inPlaceOf(column, IDENTIFIER, "TYPE"));
      }
    }
    if (image(0).equals(")")) {
      out.add(written.get(index++));
    }
    place = Place.AFTER_TABLE;
  }

  private Token definition() {
    Token first = ahead(0);
    StringJoiner words = new StringJoiner(" ", " ", "");
    for (int depth = 0; !image(0).isEmpty(); index++) {
      depth += image(0).equals("(") ? 1 : image(0).equals(")") ? -1 : 0;
      if (depth < 0 || (depth == 0 && image(0).equals(","))) {
        break;
      }
      words.add(image(0));
    }
    return Tokens.token(
        IDENTIFIER,
        words.toString(),
        first.beginColumn,
        Math.max(first.beginColumn, ahead(-1).endColumn));
  }

  private void systemTime() {
    Token start = ahead(0);
    boolean extended = image(-1).equals(")") && out.get(out.size() - 2).image.equals("TYPE");
    List<Token> call = takeTableCall();
    if (place != Place.TABLE_NAME && !extended && call.isEmpty()) {
      throw invalid(start, "FOR SYSTEM_TIME goes straight after a table's name, before its alias");
    }
    out.add(written.get(index++));
    out.add(written.get(index++));
    Token form = ahead(0);
    out.add(Tokens.inPlaceOf(form, AS, "AS"));
    out.add(Tokens.inPlaceOf(form, OF, "OF"));
    if (!call.isEmpty()) {
      out.addAll(call);
      out.add(Tokens.inPlaceOf(form, OR, "OR"));
    }
    if (form.image.equals("AS") && image(1).equals("OF")) {
      index += 2;
      if (image(0).equals("(") && image(1).equals("SELECT")) {
        throw SqlError.UNSUPPORTED.with("The time" + text.at(ahead(0).beginColumn - 1)
            + " cannot be a subquery. Work it out first, and bind it to a ?.");
      }
    } else if (Set.of("ALL", "BETWEEN", "FROM").contains(form.image)) {
      out.add(Tokens.inPlaceOf(form, IDENTIFIER, EVERY_TIME));
      index += form.image.equals("ALL") ? 1 : 0;
      if (form.image.equals("FROM")) {
        halfOpenPeriod();
      }
    } else {
      throw invalid(form, "FOR SYSTEM_TIME takes AS OF a, BETWEEN a AND b, FROM a TO b, or ALL");
    }
    place = Place.AFTER_TABLE;
  }

  /** If {@code TABLE(call)} came last, leaves a name in its place and returns {@code (call)}. */
  private List<Token> takeTableCall() {
    int open = out.size() - 1;
    for (int depth = 0; open > 0; open--) {
      String image = out.get(open).image;
      depth += image.equals(")") ? 1 : image.equals("(") ? -1 : 0;
      if (depth <= 0) {
        break;
      }
    }
    if (open == 0 || open == out.size() - 1 || !out.get(open - 1).image.equals("TABLE")) {
      return List.of();
    }
    List<Token> call = List.copyOf(out.subList(open, out.size()));
    out.subList(open, out.size()).clear();
    out.set(open - 1, Tokens.inPlaceOf(out.get(open - 1), IDENTIFIER, TIMED_CALL));
    return call;
  }

  /** Respells the FROM that comes next, and its TO. */
  private void halfOpenPeriod() {
    Token from = ahead(0);
    out.add(Tokens.inPlaceOf(from, NOT, "NOT"));
    written.set(index, Tokens.inPlaceOf(from, BETWEEN, "BETWEEN"));
    for (int distance = 1, depth = 0; !image(distance).isEmpty() && depth >= 0; distance++) {
      depth += image(distance).equals("(") ? 1 : image(distance).equals(")") ? -1 : 0;
      boolean inInterval =
          LAST_UNITS.contains(image(distance + 1)) && !image(distance + 2).equals("(");
      if (depth == 0 && image(distance).equals("TO") && !inInterval) {
        written.set(index + distance, Tokens.inPlaceOf(ahead(distance), AND, "AND"));
        return;
      }
    }
    throw invalid(from, "FOR SYSTEM_TIME FROM a time needs TO a time");
  }

  private RuntimeException invalid(Token token, String rule) {
    return SqlError.SYNTAX.with(
        "Syntax error" + text.at(token.beginColumn - 1) + ": " + rule + ".");
  }

  private boolean isName(int distance) {
    Token token = ahead(distance);
    return token.kind == QUOTED_IDENTIFIER
        || (!token.image.isEmpty()
            && SoftKeywords.isWord(token)
            && !SoftKeywords.isReserved(token));
  }

  private String image(int distance) {
    return ahead(distance).image;
  }

  /** Outside the statement there is its last token, whose image is empty. */
  private Token ahead(int distance) {
    int at = index + distance;
    return written.get(at < 0 || at >= written.size() ? written.size() - 1 : at);
  }
}
