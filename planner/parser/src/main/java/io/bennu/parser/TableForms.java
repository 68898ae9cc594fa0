package io.bennu.parser;

import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.AS;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.EXTEND;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.IDENTIFIER;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.OF;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.QUOTED_IDENTIFIER;

import io.bennu.api.error.SqlError;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.apache.calcite.sql.parser.impl.Token;

/**
 * Respells what may follow a table's name in FROM. A dynamic column becomes one name, which
 * {@link DynamicColumn#of} reads. {@code FOR SYSTEM_TIME ALL} and {@code BETWEEN} become an {@code
 * AS OF}, with {@link #EVERY_TIME} as its value or as the left side of the BETWEEN.
 */
public final class TableForms {
  /** No bare name has a space. */
  public static final String EVERY_TIME = "EVERY TIME";

  private static final Set<String> AFTER_FROM =
      Set.of("WHERE", "GROUP", "HAVING", "ORDER", "UNION", "INTERSECT", "EXCEPT", "VALUES", "WITH");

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

  private void step() {
    if ((place == Place.TABLE_NAME || place == Place.AFTER_TABLE) && atDynamicColumns()) {
      dynamicColumns();
    } else if (place.inFrom() && image(0).equals("FOR") && image(1).equals("SYSTEM_TIME")) {
      systemTime();
    } else {
      place = next(image(0));
      out.add(written.get(index++));
    }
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
    return image(0).equals("(")
        && isName(-1)
        && isName(1)
        && isName(image(2).equals(".") ? 4 : 2);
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
    if (place != Place.TABLE_NAME && !extended) {
      throw invalid(start, "FOR SYSTEM_TIME goes straight after a table's name, before its alias");
    }
    out.add(written.get(index++));
    out.add(written.get(index++));
    Token form = ahead(0);
    if (form.image.equals("ALL") || form.image.equals("BETWEEN")) {
      out.add(Tokens.inPlaceOf(form, AS, "AS"));
      out.add(Tokens.inPlaceOf(form, OF, "OF"));
      out.add(Tokens.inPlaceOf(form, IDENTIFIER, EVERY_TIME));
      index += form.image.equals("ALL") ? 1 : 0;
    } else if (!form.image.equals("AS")) {
      throw invalid(form, "FOR SYSTEM_TIME takes AS OF a time, BETWEEN a time AND a time, or ALL");
    }
    place = Place.AFTER_TABLE;
  }

  private RuntimeException invalid(Token token, String rule) {
    return SqlError.SYNTAX.with("Syntax error" + text.at(token.beginColumn - 1) + ": " + rule + ".");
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
