package io.bennu.cli.files;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tables are named as in SQL: with a schema if they have one, and in quotes to keep their case. */
public final class TableNames {
  private static final String NAME = "(?:[\\p{L}_][\\p{L}\\p{N}_$]*+|(?:\"[^\"]++\")++)";
  private static final Pattern TABLE = Pattern.compile("(" + NAME + "\\.)?" + NAME);

  private TableNames() {}

  public static boolean isName(String text) {
    return TABLE.matcher(text).matches();
  }

  /** Another table's name in the schema of one that {@link #isName}. */
  public static String beside(String table, String other) {
    Matcher name = TABLE.matcher(table);
    return name.matches() && name.group(1) != null ? name.group(1) + other : other;
  }
}
