package io.bennu.planner.function;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Stands for the name of the session's user, until the driver puts its session's code in this
 * place. So no plan, view or default holds the name of whoever made it.
 */
public record CurrentUser() implements Expr.RowFunction {
  static final String NAME = "CURRENT_USER";

  /** Whether the word, written without parentheses, is this function. */
  public static boolean isKeyword(String word) {
    return word.equals(NAME) || word.equals("SESSION_USER");
  }

  public static Expr call() {
    return new Expr.External(NAME, new CurrentUser(), List.of(), DataType.VARCHAR);
  }

  @Override
  public Object apply(@Nullable Object[] arguments) {
    throw SqlError.UNSUPPORTED.with(NAME + " cannot be used here. Use it in a query or a write.");
  }
}
