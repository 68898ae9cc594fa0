package io.bennu.jdbc.session;

import io.bennu.api.activity.Activity;
import io.bennu.parser.Secrets;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A statement's text for the SYSTEM views and the log. It is small, as a store keeps it after the
 * statement. Passwords are looked for only when it is shown, which any thread may ask for.
 */
final class ShownSql implements Supplier<String> {
  private final String start;
  private @Nullable String shown;

  ShownSql(String sql) {
    start = Activity.cut(sql, Activity.MAX_SQL_LENGTH);
  }

  @Override
  public String get() {
    String known = shown;
    if (known == null) {
      known = Secrets.hide(start);
      shown = known;
    }
    return known;
  }
}
