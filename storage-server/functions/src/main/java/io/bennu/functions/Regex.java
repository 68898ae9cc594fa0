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
final class Regex {
  private static final String SPECIAL = "\\^$.?*+()[]{}";
  private static final int MAX_LENGTH = 100_000;

  /** Passing over this much of a pattern is one step. */
  private static final int CHARACTERS_PER_STEP = 16;

  /** Trying a class is one step, and one more for every other member beyond these. */
  private static final int FREE_MEMBERS = 64;

  private static final int STEPS_PER_CANCEL_CHECK = 1 << 16;

  /** Java searches for plain text by a table that takes quadratic time to make. */
  private static final int LONGEST_PLAIN = 256;

  private final String expression;
  private final Pattern pattern;
  private final int stepsPerRead;
  private final int stepsPerTick;

  private Regex(String expression, int flags) {
    MeteredPattern metered = new MeteredPattern(expression);
    boolean startsPlain =
        expression.length() > LONGEST_PLAIN && "?*+".indexOf(expression.charAt(0)) < 0;
    this.expression = expression;
    this.pattern = Pattern.compile((startsPlain ? "(?:)" : "") + metered.respelt(), flags);
    this.stepsPerRead = 1 + Math.max(0, metered.longestClass() - FREE_MEMBERS) / 2;
    this.stepsPerTick = 1 + expression.length() / CHARACTERS_PER_STEP;
  }

  static Regex compile(String expression, int flags) {
    checkLength(expression);
    return ofAnyLength(expression, flags);
  }

  static void checkLength(String pattern) {
    if (pattern.length() > MAX_LENGTH) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "A pattern has more than " + MAX_LENGTH + " characters. Split it up, or use IN.");
    }
  }

  static Regex ofAnyLength(String expression, int flags) {
    try {
      return new Regex(expression, flags);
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
  <T extends @Nullable Object> T on(String text, Arguments call, Function<Matcher, T> work) {
    try {
      // With transparent bounds, a lookahead asks for the length, and so counts as a step.
      return work.apply(pattern.matcher(new Metered(text, call)).useTransparentBounds(true));
    } catch (StackOverflowError e) {
      throw tooHard(text);
    }
  }

  private BennuException tooHard(String text) {
    return SqlError.LIMIT_EXCEEDED.with("The pattern " + Values.toSql(expression)
        + " takes too many steps on " + Values.toSql(text)
        + ". Avoid a repetition inside another, and prefer [ab]* to (a|b)*.");
  }

  /** Text that counts how often the matcher looks at it. */
  private final class Metered implements CharSequence {
    private final String text;
    private final Arguments call;
    private long stepsLeft;
    private int stepsToCheck = STEPS_PER_CANCEL_CHECK;

    Metered(String text, Arguments call) {
      this.text = text;
      this.call = call;
      this.stepsLeft = Steps.allowedFor(text.length());
    }

    private void take(int steps) {
      stepsToCheck -= steps;
      if (stepsToCheck < 0) {
        check();
      }
    }

    private void check() {
      stepsLeft -= STEPS_PER_CANCEL_CHECK - stepsToCheck;
      stepsToCheck = STEPS_PER_CANCEL_CHECK;
      if (stepsLeft < 0) {
        throw tooHard(text);
      }
      call.checkCancelled();
    }

    @Override
    public int length() {
      take(stepsPerTick);
      return text.length();
    }

    @Override
    public char charAt(int index) {
      take(stepsPerRead);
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
