package io.bennu.planner.schema;

import io.bennu.api.type.DataType;
import io.bennu.api.type.Values;
import io.bennu.parser.Lexer;
import io.bennu.parser.SqlNames;
import io.bennu.parser.SqlText;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The catalog keeps values and text, not question marks. So DDL with parameters, as in {@code SPLIT
 * ON (?, ?)}, is planned only once their values are written into it as literals.
 */
public final class DdlParameters {
  private DdlParameters() {}

  /** Whether a statement's parameters are treated in this way. */
  public static boolean areInlined(SqlText text) {
    Lexer lexer = new Lexer(text.sql(), text.phoenixMode());
    lexer.next();
    return lexer.is("CREATE")
        || lexer.is("ALTER")
        || lexer.is("FLASHBACK")
        || lexer.is("CANCEL")
        || lexer.is("KILL");
  }

  /** The statement with a literal for each {@link Values canonical value}, counted from 0. */
  public static String inline(SqlText text, IntFunction<@Nullable Object> values) {
    Lexer lexer = new Lexer(text.sql(), text.phoenixMode());
    StringBuilder sql = new StringBuilder();
    int copied = 0;
    int index = 0;
    while (lexer.next() != Lexer.Kind.END) {
      if (lexer.is("?")) {
        sql.append(text.sql(), copied, lexer.start());
        sql.append(' ').append(literal(values.apply(index++))).append(' ');
        copied = lexer.end();
      }
    }
    return sql.append(text.sql(), copied, text.sql().length()).toString();
  }

  private static String literal(@Nullable Object value) {
    if (value == null) {
      return "NULL";
    } else if (value instanceof List<?> array) {
      return array.stream()
          .map(DdlParameters::literal)
          .collect(Collectors.joining(", ", "ARRAY[", "]"));
    }
    String text = Values.toText(value);
    if (value instanceof byte[]) {
      return "X'" + text + "'";
    } else if (value instanceof Double) {
      return cast(text, DataType.DOUBLE);
    } else if (value instanceof Instant) {
      return cast(text, DataType.TIMESTAMP);
    } else if (value instanceof UUID) {
      return cast(text, DataType.UUID);
    }
    return value instanceof String ? SqlNames.text(text) : text;
  }

  private static String cast(String text, DataType type) {
    return "CAST(" + SqlNames.text(text) + " AS " + type + ")";
  }
}
