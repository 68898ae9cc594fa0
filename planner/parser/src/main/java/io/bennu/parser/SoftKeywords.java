package io.bennu.parser;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.sql.parser.impl.SqlParserImplConstants;
import org.apache.calcite.sql.parser.impl.Token;

/**
 * Turns Calcite's keywords into names, except for a few reserved ones and where the neighbours show
 * that the keyword is meant. So DATE, VALUE, YEAR and COUNT can name columns, as in Phoenix.
 */
final class SoftKeywords {
  /** The kind of an OFFSET that a row value follows. Calcite's grammar stops before it. */
  static final int KEY_OFFSET = SqlParserImplConstants.BEL;

  private static final Set<String> RESERVED = words("""
      ALL AND AS BETWEEN BY CASE CONSTRAINT CREATE CROSS CURRENT_DATE CURRENT_TIME
      CURRENT_TIMESTAMP CURRENT_USER DEFAULT DELETE DISTINCT DROP ELSE END ESCAPE EXCEPT EXISTS
      FALSE FETCH FOR FROM FULL GROUP HAVING IN INNER INSERT INTERSECT INTO IS JOIN LEFT LIKE LIMIT
      LOCALTIME LOCALTIMESTAMP NATURAL NOT NULL OFFSET ON OR ORDER OUTER RIGHT SELECT SESSION_USER
      SET TABLE THEN TO TRUE UNION UPDATE UPSERT USING VALUES WHEN WHERE WITH""");

  /** Keywords that Calcite's grammar also takes as names. */
  private static final Set<String> UNRESERVED = words("ASC DESC NULLS FIRST LAST ILIKE SETS");

  private static final Set<String> BEFORE_STRING = words("DATE TIME TIMESTAMP DECIMAL");

  /** Pairs of words in which both are keywords. */
  private static final Set<String> PHRASES = Set.of(
      "FETCH NEXT",
      "ROW ONLY",
      "ROWS ONLY",
      "BETWEEN SYMMETRIC",
      "BETWEEN ASYMMETRIC",
      "SIMILAR TO",
      "WITH RECURSIVE",
      "NEXT VALUE",
      "CURRENT VALUE",
      "FOR SYSTEM_TIME",
      "GROUPING SETS",
      "WITHIN GROUP",
      "WITH ORDINALITY",
      "LATERAL UNNEST",
      "IGNORE NULLS",
      "RESPECT NULLS",
      "ARRAY [");

  /** Such pairs in the definition of a window. */
  private static final Set<String> WINDOW_PHRASES = Set.of(
      "PARTITION BY",
      "CURRENT ROW",
      "UNBOUNDED PRECEDING",
      "UNBOUNDED FOLLOWING",
      "EXCLUDE CURRENT",
      "EXCLUDE GROUP",
      "EXCLUDE TIES",
      "EXCLUDE NO",
      "NO OTHERS");

  private static final Set<String> JSON_KINDS = words("VALUE OBJECT ARRAY SCALAR");
  private static final Set<String> FRAME_UNITS = words("ROWS RANGE GROUPS");
  private static final Set<String> FRAME_STARTS = words("BETWEEN UNBOUNDED CURRENT INTERVAL (");

  /** The keywords inside the parentheses that follow a word. */
  private static final Map<String, Set<String>> INSIDE = Map.of(
      "TRIM",
      words("BOTH LEADING TRAILING"),
      "OVERLAY",
      words("PLACING"),
      "GROUP_CONCAT",
      words("SEPARATOR"),
      "OVER",
      words("PRECEDING FOLLOWING"));

  private static final Set<String> UNIT_FIRST = words("EXTRACT TIMESTAMPADD TIMESTAMPDIFF");

  private final List<Token> tokens;
  private final Deque<String> openers = new ArrayDeque<>(List.of(""));
  private String closed = "";
  private int index;

  private SoftKeywords(List<Token> tokens) {
    this.tokens = tokens;
  }

  static void apply(List<Token> tokens) {
    new SoftKeywords(tokens).run();
  }

  static boolean isReserved(Token token) {
    return token.kind != SqlParserImplConstants.IDENTIFIER && RESERVED.contains(token.image);
  }

  static boolean isWord(Token token) {
    return token.kind == SqlParserImplConstants.IDENTIFIER
        || (SqlParserImplConstants.tokenImage[token.kind].startsWith("\"")
            && Character.isLetter(token.image.charAt(0)));
  }

  private void run() {
    for (; index < tokens.size(); index++) {
      Token token = tokens.get(index);
      if (token.kind == SqlParserImplConstants.LPAREN) {
        openers.push(definesWindow() ? "OVER" : image(-1));
      } else if (token.kind == SqlParserImplConstants.RPAREN && openers.size() > 1) {
        closed = openers.pop();
      } else if (startsFrame()) {
        // Calcite's grammar lacks GROUPS, so the binder tells it from ROWS by the text.
        token.kind = token.image.equals("RANGE") ? token.kind : SqlParserImplConstants.ROWS;
      } else if (token.kind != SqlParserImplConstants.IDENTIFIER && isWord(token)) {
        token.kind = kindOf(token);
      }
    }
  }

  /** Whether this parenthesis follows {@code WINDOW name AS}, or a later name in that list. */
  private boolean definesWindow() {
    return image(-1).equals("AS")
        && (image(-3).equals("WINDOW") || (image(-3).equals(",") && closed.equals("OVER")));
  }

  private boolean startsFrame() {
    return FRAME_UNITS.contains(image(0))
        && openers.getFirst().equals("OVER")
        && (isValue(1) || FRAME_STARTS.contains(image(1)));
  }

  private boolean startsReturning() {
    return image(0).equals("RETURNING")
        && openers.size() == 1
        && !Set.of("SELECT", "WITH", "CREATE", "ALTER").contains(tokens.get(0).image)
        && !Set.of(".", ",", "AS", "INTO", "FROM", "UPDATE").contains(image(-1))
        && (isName(1) || isValue(1) || Set.of("*", "(", "CASE", "NULL").contains(image(1)));
  }

  private int kindOf(Token word) {
    if (startsReturning()
        || (image(0).equals("FOR") && Set.of("UPDATE", "READ").contains(image(1)))) {
      return SqlParserImplConstants.UPSERT; // Calcite's grammar ends a query before this kind.
    }
    if (image(-1).equals(".") || image(1).equals(".") || !isKeyword(word.image)) {
      return SqlParserImplConstants.IDENTIFIER;
    }
    return word.image.equals("OFFSET") && image(1).equals("(") ? KEY_OFFSET : word.kind;
  }

  private boolean isKeyword(String word) {
    String opener = openers.getFirst();
    if (RESERVED.contains(word)
        || UNRESERVED.contains(word)
        || isIn(PHRASES)
        || (opener.equals("OVER") && isIn(WINDOW_PHRASES))
        || INSIDE.getOrDefault(opener, Set.of()).contains(word)) {
      return true;
    }
    if (image(-1).equals("JSON") && followsIs(-1) && JSON_KINDS.contains(word)) {
      return true;
    } else if (word.equals("INTERVAL")) {
      return startsInterval(0);
    } else if (word.equals("OF") && image(-2).equals("SYSTEM_TIME")) {
      return true;
    }
    if (image(1).equals("(")) {
      // Unless it names a table or a WITH query, before the names of its columns.
      return !image(-1).equals("AS") && !namesWithQuery();
    }
    return switch (word) {
      case "OVER" -> (image(-1).equals(")") || image(-1).equals("NULLS")) && isName(1);
      case "WINDOW" -> isName(1) && image(2).equals("AS") && image(3).equals("(");
      case "TABLESAMPLE" -> Set.of("BERNOULLI", "SYSTEM").contains(image(1));
      case "ROW", "ROWS" -> Set.of("OFFSET", "FIRST", "NEXT").contains(image(-2)) && isValue(-1);
      case "UNKNOWN", "JSON" -> followsIs(0);
      default ->
        (BEFORE_STRING.contains(word) && image(1).startsWith("'"))
            || (opener.equals("CONVERT") && word.startsWith("SQL_"))
            || (UNIT_FIRST.contains(opener) && image(-1).equals("("))
            || image(-1).equals("TO")
            || (startsInterval(-2) && isValue(-1))
            || (startsInterval(-3) && isSign(-2));
    };
  }

  private boolean followsIs(int distance) {
    return image(distance - (image(distance - 1).equals("NOT") ? 2 : 1)).equals("IS");
  }

  private boolean isIn(Set<String> phrases) {
    return phrases.contains(image(-1) + " " + image(0))
        || phrases.contains(image(0) + " " + image(1));
  }

  /** Whether {@code (names) AS (} follows. */
  private boolean namesWithQuery() {
    int distance = 2;
    while (isName(distance) && image(distance + 1).equals(",")) {
      distance += 2;
    }
    return image(distance + 1).equals(")")
        && image(distance + 2).equals("AS")
        && image(distance + 3).equals("(");
  }

  private boolean isName(int distance) {
    String image = image(distance);
    return image.startsWith("\"")
        || (!image.isEmpty() && isWord(tokens.get(index + distance)) && !RESERVED.contains(image));
  }

  private boolean startsInterval(int distance) {
    return image(distance).equals("INTERVAL")
        && (isValue(distance + 1)
            || (isSign(distance + 1) && image(distance + 2).startsWith("'")));
  }

  private boolean isSign(int distance) {
    return image(distance).equals("-") || image(distance).equals("+");
  }

  private boolean isValue(int distance) {
    String image = image(distance);
    return !image.isEmpty() && "'?:0123456789".indexOf(image.charAt(0)) >= 0;
  }

  private String image(int distance) {
    int at = index + distance;
    return at < 0 || at >= tokens.size() ? "" : tokens.get(at).image;
  }

  private static Set<String> words(String list) {
    return Set.of(list.replace('\n', ' ').split(" ", -1));
  }
}
