package io.bennu.exec.expr;

import io.bennu.api.plan.Expr;
import io.bennu.api.type.DataType;
import io.bennu.functions.Library;
import java.util.List;
import java.util.function.Predicate;

/** Regular expressions outside any plan, with the limits on work that SQL's have. */
public final class TextPatterns {
  private TextPatterns() {}

  /** Tests whole texts, where a dot matches any character. For one thread. */
  public static Predicate<String> matching(String expression) {
    Expr flags = new Expr.Literal("s", DataType.VARCHAR);
    Expr.RowFunction like = Library.bind(new Expr.Function(
        "REGEXP_LIKE",
        List.of(
            new Expr.Field(0, DataType.VARCHAR),
            new Expr.Literal(expression, DataType.VARCHAR),
            flags),
        DataType.BOOLEAN));
    Predicate<String> test =
        text -> Boolean.TRUE.equals(like.apply(new Object[] {text, expression, "s"}));
    var unused = test.test(""); // Refuses a bad expression even if there is no text.
    return test;
  }

  /** Text that every whole match of the expression starts with. It may be empty. */
  public static String plainStart(String expression) {
    Expr.RowFunction prefix = Library.bind(new Expr.Function(
        "LIKE_PREFIX", List.of(new Expr.Field(0, DataType.VARCHAR)), DataType.VARCHAR));
    String like = String.valueOf(prefix.apply(new Object[] {expression}));
    return like.substring(0, like.length() - 1);
  }
}
