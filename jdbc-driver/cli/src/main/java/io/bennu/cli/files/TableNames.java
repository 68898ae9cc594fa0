package io.bennu.cli.files;

import io.bennu.api.catalog.TableName;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tables are named as in SQL: with a schema if they have one, and in quotes to keep their case. */
public final class TableNames {
  private static final String NAME = "(?:[\\p{L}_][\\p{L}\\p{N}_$]*+|(?:\"[^\"]++\")++)";
  private static final Pattern TABLE = Pattern.compile("(" + NAME + "\\.)?(" + NAME + ")");

  private TableNames() {}

  public static boolean isName(String text) {
    return TABLE.matcher(text).matches();
  }

  /** Another table's name in the schema of one that {@link #isName}. */
  public static String beside(String table, String other) {
    Matcher name = TABLE.matcher(table);
    return name.matches() && name.group(1) != null ? name.group(1) + other : other;
  }

  /** Refuses text that is not a name. */
  public static TableName parse(String text) {
    Matcher name = TABLE.matcher(text);
    if (!name.matches()) {
      throw notAName(text);
    }
    String schema = name.group(1) == null ? "." : name.group(1);
    return new TableName(folded(schema.substring(0, schema.length() - 1)), folded(name.group(2)));
  }

  /** Likewise for a schema, where empty text stands for none. */
  public static String parseSchema(String text) {
    if (!text.isEmpty() && !text.matches(NAME)) {
      throw notAName(text);
    }
    return folded(text);
  }

  private static BennuException notAName(String text) {
    return SqlError.BAD_ARGUMENT.with(
        text + " is not a name. Write it as in SQL, in double quotes if it needs them.");
  }

  private static String folded(String identifier) {
    return identifier.startsWith("\"")
        ? identifier.substring(1, identifier.length() - 1).replace("\"\"", "\"")
        : identifier.toUpperCase(Locale.ROOT);
  }
}
