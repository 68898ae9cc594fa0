package io.bennu.functions;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Respells a regular expression so that its matcher cannot work for long without looking at the
 * text, which is where {@link Regex} counts steps. {@code (|)(|)(|)} or {@code (){9999}} would not
 * look. So an empty lookahead, which asks for the text's length, goes wherever nothing need be
 * read.
 */
final class MeteredPattern {
  private static final String TICK = "(?=)";

  /** An escape, what opens a group, a count, or one character. */
  private static final Pattern ITEM = Pattern.compile(
      "(?s)\\\\(?:[pPxN]\\{[^}]*}|b\\{g}|k<\\w*>|[pPc].|x..|u[dD][89abAB]..\\\\u[dD][c-fC-F]..|u.{4}|0[0-7]{1,3}|.)"
          + "|\\((?:\\?(?:<[=!]|<\\w*>|[=!>]|[a-zA-Z-]*[:)]))?|\\{\\d+(?:,\\d*)?}|.");

  private static final Pattern MAY_READ_NOTHING = Pattern.compile("[$^]|\\\\[AbBGZzk1-9].*");
  private static final Pattern REFERENCE = Pattern.compile("\\\\[1-9]\\d+");
  private static final Pattern QUOTED = Pattern.compile("(?s)\\\\Q(.*?)(?:\\\\E|\\z)|\\\\.");

  private final String source;
  private final Matcher item;
  private final List<String> items = new ArrayList<>();
  private int at;
  private int groups;
  private int longestClass;

  /** Whether white space and comments count for nothing, as after {@code (?x)}. */
  private boolean spaced;

  MeteredPattern(String expression) {
    source = withoutQuotes(expression);
    item = ITEM.matcher(source);
    Deque<Boolean> spacedOutside = new ArrayDeque<>();
    while (skipSpace()) {
      String next = source.charAt(at) == '[' ? characterClass() : take();
      items.add(next);
      if (opensGroup(next)) {
        spacedOutside.push(spaced);
        groups += next.equals("(") || (next.startsWith("(?<") && next.endsWith(">")) ? 1 : 0;
      } else if (next.equals(")") && !spacedOutside.isEmpty()) {
        spaced = spacedOutside.pop();
      }
      int flag = next.startsWith("(?") && !next.startsWith("(?<") ? next.lastIndexOf('x') : -1;
      spaced = flag < 0 ? spaced : next.lastIndexOf('-', flag) < 0;
    }
  }

  private static String withoutQuotes(String expression) {
    return QUOTED.matcher(expression).replaceAll(found -> {
      StringBuilder plain = new StringBuilder(found.group(1) == null ? found.group() : "");
      if (found.group(1) != null) {
        found.group(1).codePoints().forEach(code -> plain.append("\\x{%x}".formatted(code)));
      }
      return Matcher.quoteReplacement(plain.toString());
    });
  }

  /** Returns false at the end. */
  private boolean skipSpace() {
    boolean inComment = false;
    for (; spaced && at < source.length(); at++) {
      char next = source.charAt(at);
      inComment = next == '#' || (inComment && next != '\n' && next != '\r');
      if (!inComment && " \t\n\013\f\r".indexOf(next) < 0) {
        break;
      }
    }
    return at < source.length();
  }

  private String take() {
    item.region(at, source.length()).lookingAt();
    int start = at;
    at = item.end();
    // A reference takes as many digits as still name a group that has been opened.
    while (at < source.length()
        && REFERENCE.matcher(source).region(start, at + 1).matches()
        && Integer.parseInt(source, start + 1, at + 1, 10) <= groups) {
      at++;
    }
    return source.substring(start, at);
  }

  /** A bracket that comes first in a class stands for itself. */
  private String characterClass() {
    StringBuilder whole = new StringBuilder();
    int depth = 0;
    int members = 0;
    boolean first = false;
    do {
      String next = source.charAt(at) == '\\' ? take() : String.valueOf(source.charAt(at++));
      depth += next.equals("[") ? 1 : next.equals("]") && !first ? -1 : 0;
      first = next.equals("[") || (first && next.equals("^") && source.charAt(at - 2) == '[');
      whole.append(next);
      members++;
    } while (depth > 0 && skipSpace());
    longestClass = Math.max(longestClass, members);
    return whole.toString();
  }

  /** The matcher may try that many members for one character. */
  int longestClass() {
    return longestClass;
  }

  /** The same expression, with the same groups. */
  String respelt() {
    StringBuilder result = new StringBuilder();
    for (int i = 0; i < items.size(); i++) {
      String next = items.get(i);
      boolean empty = next.startsWith("{") && (i == 0 || !takesCount(items.get(i - 1)));
      if (empty) {
        result.append("(?:" + TICK + ")").append(next);
      } else if (isQuantifier(i + 1) && MAY_READ_NOTHING.matcher(next).matches()) {
        result.append("(?:" + TICK).append(next).append(')');
      } else {
        result.append(next);
      }
      if ((opensGroup(next) || next.equals("|")) && !mustRead(i + 1) && !isMisplaced(i + 1)) {
        result.append(TICK);
      }
    }
    return result.toString();
  }

  private static boolean opensGroup(String item) {
    return item.startsWith("(") && !item.endsWith(")");
  }

  private static boolean takesCount(String item) {
    return "(|?*+{".indexOf(item.charAt(0)) < 0;
  }

  private boolean isQuantifier(int index) {
    return index < items.size() && "?*+{".indexOf(items.get(index).charAt(0)) >= 0;
  }

  /** A quantifier of nothing must stay the mistake that it is. */
  private boolean isMisplaced(int index) {
    return isQuantifier(index) && !items.get(index).startsWith("{");
  }

  private boolean mustRead(int index) {
    return index < items.size()
        && takesCount(items.get(index))
        && !items.get(index).equals(")")
        && !MAY_READ_NOTHING.matcher(items.get(index)).matches()
        && (!isQuantifier(index + 1) || items.get(index + 1).matches("\\+|\\{[1-9].*"));
  }
}
