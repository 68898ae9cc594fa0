package io.bennu.cli.load;

import static java.util.Objects.requireNonNullElse;

import java.util.EnumSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The two ways to write a number: 1,234.5 and 1.234,5. */
enum DecimalMark {
  POINT('.', ','),
  COMMA(',', '.');

  private static final Pattern ACCOUNTING = Pattern.compile("\\(([^-+]+)\\)|([^-+]+)-");
  private static final Pattern GROUP_MARKS = Pattern.compile("[^-+\\d]");

  final char symbol;
  private final Pattern number;

  DecimalMark(char symbol, char thousands) {
    this.symbol = symbol;
    number = Pattern.compile(
        "([-+]?(?:[1-9]\\d{0,2}(?:([%c '’])\\d{3}(?:\\2\\d{3}){0,20})|\\d*+))(?:[%c](\\d*+))?([eE][-+]?\\d++)?"
            .formatted(thousands, symbol));
  }

  /** The number as SQL spells it, or null if the text is none with this mark. */
  @Nullable
  String read(String text) {
    Matcher parts = number.matcher(tidy(text));
    if (!parts.matches()) {
      return null;
    }
    String whole = GROUP_MARKS.matcher(parts.group(1)).replaceAll("");
    String fraction = parts.group(3) == null ? "" : "." + parts.group(3);
    return (whole + fraction).chars().noneMatch(Character::isDigit)
        ? null
        : whole + fraction + requireNonNullElse(parts.group(4), "");
  }

  /** The marks with which the text is a number. */
  static Set<DecimalMark> fitting(String text) {
    Set<DecimalMark> marks = EnumSet.allOf(DecimalMark.class);
    marks.removeIf(mark -> mark.read(text) == null);
    return marks;
  }

  /** Undoes typography, such as no-break spaces and wide digits, and accountants' negatives. */
  private static String tidy(String text) {
    StringBuilder plain = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (Character.isDigit(c)) {
        plain.append(Character.digit(c, 10));
      } else {
        plain.append(
            switch (c) {
              case '−', '–', '－' -> '-';
              case '．' -> '.';
              default -> Character.isSpaceChar(c) ? ' ' : c;
            });
      }
    }
    String stripped = plain.toString().strip();
    Matcher negative = ACCOUNTING.matcher(stripped);
    return negative.matches()
        ? "-" + requireNonNullElse(negative.group(1), negative.group(2))
        : stripped;
  }
}
