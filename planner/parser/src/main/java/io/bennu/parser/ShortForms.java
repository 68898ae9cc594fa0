package io.bennu.parser;

import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.AS;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.CAST;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.LPAREN;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.QUOTED_STRING;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.RPAREN;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.sql.parser.impl.Token;

/**
 * Spells out {@code x::type} and {@code JSON_VALUE(… RETURNING type)} as casts, and {@code INTERVAL
 * '2 days'} as the standard has it.
 */
final class ShortForms {
  private static final Pattern AMOUNT_AND_UNIT = Pattern.compile(
      "'\\s*([+-]?\\d+(?:\\.\\d+)?)\\s*(year|month|week|day|hour|minute|second)s?\\s*'",
      Pattern.CASE_INSENSITIVE);
  private static final Set<String> BEFORE_STRING = Set.of("DATE", "TIME", "TIMESTAMP");
  private static final Set<String> AFTER_TYPE = Set.of("PRECISION", "VARYING", "ARRAY");
  private static final Set<String> RESERVED_FUNCTIONS = Set.of("LEFT", "RIGHT", "EXISTS");

  private final List<Token> written;
  private final List<Token> out;
  private int index;
  private long looksBack;

  private ShortForms(List<Token> tokens) {
    written = new ArrayList<>(tokens);
    out = tokens;
    out.clear();
  }

  /** Returns whether it added any token. */
  static boolean apply(List<Token> tokens) {
    ShortForms forms = new ShortForms(tokens);
    while (forms.index < forms.written.size()) {
      forms.step();
    }
    return tokens.size() > forms.written.size();
  }

  private void step() {
    Token token = written.get(index);
    if (token.image.equals(":") && ahead(1).equals(":") && out.size() > 1 && isType(2)) {
      index += 2;
      castToType(operandStart(out.size() - 1), token);
      return;
    }
    if (token.image.equals("RETURNING") && isType(1) && endsJsonValue()) {
      index++;
      out.add(Tokens.inPlaceOf(token, RPAREN, ")"));
      castToType(operandStart(out.size() - 1), token);
      if (ahead(0).equals(")")) {
        out.get(out.size() - 1).endColumn = written.get(index++).endColumn;
      } else {
        out.remove(out.size() - 1);
      }
      return;
    }
    Matcher interval = token.kind == QUOTED_STRING && behind(out.size() - 1).equals("INTERVAL")
        ? AMOUNT_AND_UNIT.matcher(token.image)
        : null;
    if (interval != null && interval.matches()) {
      String unit = interval.group(2).toUpperCase(Locale.ROOT);
      out.add(Tokens.inPlaceOf(token, QUOTED_STRING, "'" + interval.group(1) + "'"));
      out.add(Tokens.inPlaceOf(token, Tokens.kindOfWord(unit), unit));
    } else {
      out.add(token);
    }
    index++;
  }

  private boolean isType(int distance) {
    return !ahead(distance).isEmpty() && SoftKeywords.isWord(written.get(index + distance));
  }

  /** Whether {@code JSON_VALUE(value, path} came last. */
  private boolean endsJsonValue() {
    int last = out.size() - 1;
    if (!behind(last - 1).equals(",")) {
      return false;
    }
    return behind(opening(last + 1, "(", ")") - 1).equals("JSON_VALUE");
  }

  /** Wraps the tokens from {@code start} on in a CAST to the type that comes next. */
  private void castToType(int start, Token place) {
    Token first = out.get(start);
    out.addAll(
        start,
        List.of(Tokens.inPlaceOf(first, CAST, "CAST"), Tokens.inPlaceOf(first, LPAREN, "(")));
    out.add(Tokens.inPlaceOf(place, AS, "AS"));
    out.add(written.get(index++));
    for (boolean inside = false; !ahead(0).isEmpty(); out.add(written.get(index++))) {
      String next = ahead(0);
      if (next.equals("(") || next.equals("[")) {
        inside = true;
      } else if (inside) {
        inside = !next.equals(")") && !next.equals("]");
      } else if (!AFTER_TYPE.contains(next)) {
        break;
      }
    }
    out.add(Tokens.inPlaceOf(written.get(index - 1), RPAREN, ")"));
  }

  /** Where the name, literal, call or parenthesis that ends here starts. */
  private int operandStart(int end) {
    int start = end;
    while (start > 0) {
      int before = start - 1;
      switch (behind(start)) {
        case "]" -> before = Math.max(0, opening(start, "[", "]") - 1);
        case "END" -> {
          return opening(start, "CASE", "END");
        }
        case ")" -> {
          int open = opening(start, "(", ")");
          if (open > 1 && Set.of("OVER", "FILTER").contains(behind(open - 1))) {
            before = open - 2;
          } else if (open > 2 && behind(open - 2).equals("WITHIN")) {
            before = open - 3;
          } else if (open > 0 && namesFunction(out.get(open - 1))) {
            before = open - 1;
          } else {
            return open;
          }
        }
        default -> {
          if (start > 1 && behind(before).equals(".")) {
            before--;
          } else if (!behind(start).startsWith("'") || !BEFORE_STRING.contains(behind(before))) {
            return start;
          }
        }
      }
      start = before;
    }
    return start;
  }

  private static boolean namesFunction(Token token) {
    return token.image.startsWith("\"")
        || RESERVED_FUNCTIONS.contains(token.image)
        || (SoftKeywords.isWord(token) && !SoftKeywords.isReserved(token));
  }

  /** The place of the bracket that one at {@code end} closes; {@code end} if none. */
  private int opening(int end, String open, String close) {
    int at = end;
    int depth = 1;
    while (depth > 0 && at > 0) {
      String image = behind(--at);
      depth += image.equals(close) ? 1 : image.equals(open) ? -1 : 0;
    }
    return depth == 0 ? at : end;
  }

  private String behind(int at) {
    // Each level of nesting looks at a token again.
    SqlLimits.PARENTHESES.check(++looksBack / (2L * written.size()));
    return at < 0 ? "" : out.get(at).image;
  }

  private String ahead(int distance) {
    return written.get(Math.min(index + distance, written.size() - 1)).image;
  }
}
