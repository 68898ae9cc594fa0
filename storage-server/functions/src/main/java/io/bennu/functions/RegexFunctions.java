package io.bennu.functions;

import static io.bennu.functions.Parameter.TEXT;
import static io.bennu.functions.Parameter.WHOLE;

import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.type.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The functions on regular expressions, and SIMILAR TO. */
final class RegexFunctions {
  private static final Pattern CHARACTER_CLASS =
      Pattern.compile("(?i)\\[:(ALPHA|UPPER|LOWER|DIGIT|ALNUM|SPACE|WHITESPACE):]");

  private RegexFunctions() {}

  static void define() {
    Library.add("REGEXP_LIKE", TEXT, TEXT)
        .optional(TEXT)
        .returns(
            DataType.BOOLEAN,
            a -> a.prepared(1, 3, () -> Regex.compile(a.text(1), flags(a.text(2, ""))))
                .on(a.text(0), a, Matcher::matches));
    Library.addInternal("LIKE_PREFIX", TEXT)
        .returns(DataType.VARCHAR, a -> Regex.plainStart(a.text(0)) + "%");
    Library.add("REGEXP_SUBSTR", TEXT, TEXT)
        .optional(WHOLE)
        .returns(DataType.VARCHAR, RegexFunctions::firstMatch);
    Library.add("REGEXP_REPLACE", TEXT, TEXT)
        .optional(TEXT)
        .returns(
            DataType.VARCHAR,
            a -> regex(a).on(a.text(0), a, each -> replace(a, each, a.text(2, ""))));
    Library.add("REGEXP_SPLIT", TEXT, TEXT)
        .returns(
            DataType.arrayOf(DataType.VARCHAR),
            a -> regex(a).on(a.text(0), a, separators -> split(a, separators, a.text(0))));
    Library.addInternal("SIMILAR", TEXT, TEXT)
        .optional(TEXT)
        .returns(
            DataType.BOOLEAN,
            a -> a.prepared(
                    1,
                    3,
                    () -> Regex.ofAnyLength(fromSimilar(a.text(1), a.text(2, "")), Pattern.DOTALL))
                .on((String) a.value(0), a, Matcher::matches));
  }

  private static Regex regex(Arguments a) {
    return a.prepared(1, 2, () -> Regex.compile(a.text(1), 0));
  }

  private static int flags(String letters) {
    int ignoreCase = Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE;
    int flags = 0;
    for (int i = 0; i < letters.length(); i++) {
      flags = switch (letters.charAt(i)) {
        case 'i' -> flags | ignoreCase;
        case 'c' -> flags & ~ignoreCase;
        case 'm' -> flags | Pattern.MULTILINE;
        case 's' -> flags | Pattern.DOTALL;
        default ->
          throw SqlError.BAD_ARGUMENT.with(
              "The flags " + Values.toSql(letters) + " can hold only i, c, m and s.");
      };
    }
    return flags;
  }

  private static @Nullable String firstMatch(Arguments a) {
    String text = a.text(0);
    long from = a.has(2) ? Substrings.SUBSTR.from(Characters.count(text), a.whole(2), 1) : 0;
    return regex(a)
        .on(
            text,
            a,
            match -> from != Substrings.NULL && match.find(Characters.offset(text, from))
                ? match.group()
                : null);
  }

  private static String replace(Arguments a, Matcher matches, String replacement) {
    int references = replacement.length() - replacement.replace("$", "").length();
    StringBuilder result = new StringBuilder();
    try {
      while (matches.find()) {
        a.makeRoom(result.length() + (double) references * (matches.end() - matches.start()));
        matches.appendReplacement(result, replacement);
      }
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw SqlError.BAD_ARGUMENT.with(
          "The replacement " + Values.toSql(replacement)
              + " names no group of the pattern. Write \\$ for a dollar sign and \\\\ for a backslash.",
          e);
    }
    return matches.appendTail(result).toString();
  }

  private static List<String> split(Arguments a, Matcher separators, String text) {
    List<String> parts = new ArrayList<>();
    int from = 0;
    while (separators.find()) {
      boolean atAnEdge = separators.end() == from || separators.start() == text.length();
      if (!atAnEdge) {
        a.makeRoomForElements(parts.size());
        parts.add(text.substring(from, separators.start()));
        from = separators.end();
      }
    }
    parts.add(text.substring(from));
    return parts;
  }

  /** The regular expression for a pattern of SIMILAR TO. */
  private static String fromSimilar(String pattern, String escape) {
    Regex.checkLength(pattern);
    if (Characters.count(escape) > 1) {
      throw SqlError.BAD_ARGUMENT.with(
          "The escape " + Values.toSql(escape) + " is too long. Give one character.");
    }
    StringBuilder regex = new StringBuilder();
    Matcher named = CHARACTER_CLASS.matcher(pattern);
    boolean inSet = false;
    boolean escaped = false;
    int at = 0;
    while (at < pattern.length()) {
      int next = pattern.offsetByCodePoints(at, 1);
      String character = pattern.substring(at, next);
      if (!escaped && character.equals(escape)) {
        escaped = true;
      } else if (!escaped && inSet && named.region(at, pattern.length()).lookingAt()) {
        String name = named.group(1).toUpperCase(Locale.ROOT).replace("WHITE", "");
        regex.append("\\p{").append(name.charAt(0));
        regex.append(name.substring(1).toLowerCase(Locale.ROOT)).append('}');
        next = named.end();
      } else if (!escaped && !inSet && "%_".contains(character)) {
        regex.append(character.equals("%") ? ".*" : ".");
      } else if (!escaped && (inSet ? "^-]" : "|*+?{,}()[0123456789").contains(character)) {
        regex.append(character);
        inSet = character.equals("[") || (inSet && !character.equals("]"));
      } else {
        regex.append(Pattern.quote(character));
        escaped = false;
      }
      at = next;
    }
    if (escaped) {
      throw SqlError.BAD_ARGUMENT.with(
          "The pattern " + Values.toSql(pattern) + " ends with its escape character.");
    }
    return regex.toString();
  }
}
