package io.bennu.cli.files;

import java.util.regex.Pattern;

/** Keeps a spreadsheet from running text as a formula, in a way that can be undone. */
public final class Formulas {
  /** Text that is guarded already gets another apostrophe, so that none is lost on the way back. */
  private static final Pattern RISKY = Pattern.compile("'*+(?:[\\t\\r\\n]|[\\h\\v]*+[-+=@－＋＝＠])");

  private Formulas() {}

  public static String guard(String text) {
    return RISKY.matcher(text).lookingAt() ? "'" + text : text;
  }

  public static boolean isGuarded(String text) {
    return text.startsWith("'") && RISKY.matcher(text).lookingAt();
  }

  public static String unguard(String text) {
    return isGuarded(text) ? text.substring(1) : text;
  }
}
