package io.bennu.functions;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.Values;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** A Java regular expression whose work on one value is bounded, so that no query hangs on it. */
record Regex(Pattern pattern) {
  private static final String SPECIAL = "\\^$.?*+()[]{}";
  private static final long STEPS = 50_000_000;
  private static final long STEPS_PER_CHARACTER = 100;

  static Regex compile(String expression, int flags) {
    try {
      return new Regex(Pattern.compile(expression, flags));
    } catch (PatternSyntaxException e) {
      throw SqlError.BAD_REGULAR_EXPRESSION.with(
          Values.toSql(expression) + " is not a regular expression: " + e.getDescription() + ".",
          e);
    }
  }

  /** Text that every whole match of the expression starts with. It may be empty. */
  static String plainStart(String expression) {
    if (expression.contains("|") || expression.contains("\\Q")) {
      return "";
    }
    StringBuilder start = new StringBuilder();
    int at = expression.startsWith("^") ? 1 : 0;
    for (; at < expression.length(); at++) {
      boolean escaped = expression.charAt(at) == '\\'
          && at + 1 < expression.length()
          && SPECIAL.indexOf(expression.charAt(at + 1)) >= 0;
      char next = expression.charAt(escaped ? ++at : at);
      if (!escaped && (SPECIAL.indexOf(next) >= 0 || Character.isSurrogate(next))) {
        break;
      }
      start.append(next);
    }
    boolean lastIsOptional = at < expression.length() && "?*{".indexOf(expression.charAt(at)) >= 0;
    return start.substring(0, Math.max(0, start.length() - (lastIsOptional ? 1 : 0)));
  }

  /** What the work makes of a matcher over the text. */
  <T extends @Nullable Object> T on(String text, Function<Matcher, T> work) {
    try {
      // With transparent bounds, a lookahead asks for the length, and so counts as a step.
      return work.apply(pattern.matcher(new Metered(text)).useTransparentBounds(true));
    } catch (StackOverflowError e) {
      throw tooHard(text);
    }
  }

  private BennuException tooHard(String text) {
    return SqlError.LIMIT_EXCEEDED.with("The pattern " + Values.toSql(pattern.pattern())
        + " takes too many steps on " + Values.toSql(text)
        + ". Avoid a repetition inside another, and prefer [ab]* to (a|b)*.");
  }

  /** Text that counts how often the matcher looks at it. */
  private final class Metered implements CharSequence {
    private final String text;
    private long stepsLeft;

    Metered(String text) {
      this.text = text;
      this.stepsLeft = STEPS + STEPS_PER_CHARACTER * text.length();
    }

    private void step() {
      if (--stepsLeft < 0) {
        throw tooHard(text);
      }
    }

    @Override
    public int length() {
      step();
      return text.length();
    }

    @Override
    public char charAt(int index) {
      step();
      return text.charAt(index);
    }

    @Override
    public CharSequence subSequence(int from, int to) {
      return text.substring(from, to);
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
